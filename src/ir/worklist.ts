/**
 * What one pass has yet to look at: all of a module at first, and then what the editor has logged
 * since that pass's last turn. To miss a change must cost no more than a chance to optimize.
 */
import type { Editor } from './edit.ts';
import type { Instruction } from './instruction.ts';
import type { Module } from './module.ts';
import type { Region } from './region.ts';
import type { Value } from './value.ts';

/** The instructions that a pass looks at. */
export interface Interest {
  /** By op code. */
  readonly ops: readonly boolean[];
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

  /** Whether the instruction itself has been placed, been given other operands or lost a use. */
  hasEdited(inst: Instruction): boolean {
    return inst.loggedAt > this.start.time;
  }

  /** Whether the region has changed, and may have a construct. */
  hasConstructsToSee(region: Region): boolean {
    return region.holds !== 0 && this.hasChanged(region);
  }

  /** The constructs that stand in a region that has changed, each after those that it holds. */
  constructsIn(region: Region, found: Instruction[] = []): Instruction[] {
    if (!this.hasConstructsToSee(region)) return found;
    for (let inst = region.first; inst !== undefined; inst = inst.next) {
      if (!inst.op.isConstruct) continue;
      for (let i = 0; i < inst.regions.length; i++) this.constructsIn(inst.regions[i], found);
      found.push(inst);
    }
    return found;
  }

  /** The functions' instructions of interest, each once. They are in program order only in the first turn. */
  instructions(interest: Interest): Instruction[] {
    const found: Instruction[] = [];
    this.enqueue(interest, found);
    for (let i = 0; i < found.length; i++) found[i].isQueued = false;
    return found;
  }

  /** Appends those that are not `isQueued` yet, and makes them so. */
  enqueue({ ops, reach }: Interest, queue: Instruction[]): void {
    const { start, end, editor } = this;
    if (start.time === 0) {
      for (const { body } of this.module.functions) enqueueAll(body, ops, queue);
      return;
    }
    for (let i = start.edits; i < end.edits; i++) {
      const inst = editor.edits[i];
      if (this.add(inst, ops, queue) || (!inst.isQueued && inst.region !== undefined))
        this.addUsers(inst, reach, ops, queue);
    }
    for (let i = start.releases; i < end.releases; i++) this.add(editor.releases[i], ops, queue);
  }

  private add(inst: Instruction, ops: readonly boolean[], queue: Instruction[]): boolean {
    const { region } = inst;
    if (region === undefined || inst.isQueued || !ops[inst.op.code] || region === this.module.globals) return false;
    inst.isQueued = true;
    queue.push(inst);
    return true;
  }

  private addUsers(value: Value, reach: number, ops: readonly boolean[], queue: Instruction[]): void {
    if (reach === 0) return;
    for (let use = value.firstUse; use !== undefined; use = use.next) {
      if (this.add(use.user, ops, queue)) this.addUsers(use.user, reach - 1, ops, queue);
    }
  }
}

function enqueueAll(region: Region, ops: readonly boolean[], queue: Instruction[]): void {
  for (let inst = region.first; inst !== undefined; inst = inst.next) {
    const { op } = inst;
    if (ops[op.code]) {
      inst.isQueued = true;
      queue.push(inst);
    }
    if (op.isConstruct) for (let i = 0; i < inst.regions.length; i++) enqueueAll(inst.regions[i], ops, queue);
  }
}
