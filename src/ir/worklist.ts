/**
 * What one pass has yet to look at: all of a module at first, and then what the editor has logged
 * since that pass's last turn. To miss a change must cost no more than a chance to optimize.
 */

import type { Editor } from './edit.ts';
import type { Instruction } from './instruction.ts';
import type { Log } from './instruction-lists.ts';
import type { Module } from './module.ts';
import type { Region } from './region.ts';

/** By op code. */
type Ops = readonly boolean[];

/** The instructions that a pass looks at, or through. */
export interface Interest {
  readonly ops: Ops;
  /** How far past an instruction's own operands it looks, and so how many users deep an edit matters. */
  readonly reach: number;
}

/** A place in the editor's log. */
class Bookmark {
  time = 0;
  edits = 0;
  releases = 0;
}

export class Worklist {
  private readonly module: Module;
  private readonly editor: Editor;
  private start = new Bookmark();
  private end = new Bookmark();

  constructor(module: Module) {
    this.module = module;
    this.editor = module.editor;
  }

  /** For one run of a pass that must see everything. */
  static whole(module: Module): Worklist {
    module.editor.attach();
    return new Worklist(module).advance();
  }

  /** Starts a turn, which has what was logged since the last one started. */
  advance(): this {
    const { editor, start: end } = this;
    this.start = this.end;
    this.end = end;
    end.time = editor.now();
    end.edits = editor.edits.length;
    end.releases = editor.releases.length;
    return this;
  }

  /** Whether anything has been logged since this turn started. */
  get isBehind(): boolean {
    return this.end.edits < this.editor.edits.length || this.end.releases < this.editor.releases.length;
  }

  /** Whether anything in the region, at any depth, is new to the pass. Its own edits in this turn count. */
  hasChanged(region: Region): boolean {
    return region.changedAt > this.start.time;
  }

  /** Whether a construct, or anything in it, is new to the pass. */
  hasChangedWithin(construct: Instruction): boolean {
    const { edits, releases } = this.start;
    return (
      construct.editIndex >= edits ||
      construct.releaseIndex >= releases ||
      construct.regions.some(this.hasChanged, this)
    );
  }

  /** Whether the region has changed, and may have a construct. */
  hasConstructsToSee(region: Region): boolean {
    return region.firstLandmark !== undefined && this.hasChanged(region);
  }

  /** The constructs that stand in a region that has changed, each after those that it holds. */
  constructsIn(region: Region, found: Instruction[] = []): Instruction[] {
    if (!this.hasConstructsToSee(region)) return found;
    for (let inst = region.firstLandmark; inst !== undefined; inst = inst.nextLandmark) {
      if (!inst.op.isConstruct) continue;
      for (let i = 0; i < inst.regions.length; i++) this.constructsIn(inst.regions[i], found);
      found.push(inst);
    }
    return found;
  }

  /** Visits the functions' instructions of interest, each once: and roughly in program order. */
  forEach(interest: Interest, visit: (inst: Instruction) => unknown): void {
    const { queue } = this.editor;
    this.enqueue(interest);
    for (let inst = queue.take(); inst !== undefined; inst = queue.take()) {
      inst.isQueued = false;
      if (inst.region !== undefined) visit(inst);
    }
  }

  /** Adds them to the editor's queue. */
  enqueue({ ops, reach }: Interest): void {
    const { start, end, editor } = this;
    if (start.time === 0) {
      const { roster, editsSince } = editor.roll();
      this.addLogged(roster, 0, roster.length, ops, 0);
      this.addLogged(editor.edits, editsSince, editor.edits.length, ops, 0);
    } else {
      this.addLogged(editor.edits, start.edits, end.edits, ops, reach);
      this.addLogged(editor.releases, start.releases, end.releases, ops, 0);
    }
  }

  private addLogged({ entries, codes }: Log, from: number, until: number, ops: Ops, reach: number): void {
    for (let i = from; i < until; i++) {
      const inst = entries[i];
      if (inst !== undefined && ops[codes[i]]) this.add(inst, ops, reach);
    }
  }

  private add(inst: Instruction, ops: Ops, reach: number): void {
    const { region } = inst;
    if (region === undefined || inst.isQueued || !ops[inst.op.code] || region === this.module.globals) return;
    this.editor.queue.add(inst);
    if (reach > 0) for (let use = inst.firstUse; use !== undefined; use = use.next) this.add(use.user, ops, reach - 1);
  }
}
