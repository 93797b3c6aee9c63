/**
 * Every edit of a module's code comes by here: instructions and regions report to their editor as
 * they are linked and unlinked. It logs what changed, for each pass's `Worklist`, and erases what died.
 *
 * The log has each instruction once, at its latest edit, and drops it when it dies. A pass's first turn starts from the
 * roster instead: all instructions, roughly in program order. Readers run with no editor attached, and pay nothing for
 * it.
 */

import { noteDropped } from './debug/info.ts';
import { groupBy } from './groups.ts';
import type { Instruction } from './instruction.ts';
import { Log, Queue, UNLOGGED } from './instruction-lists.ts';
import type { Module } from './module.ts';
import * as Op from './ops/index.ts';
import { Effect } from './ops/op.ts';
import { bodyOf, type Region } from './region.ts';
import { hasSideEffects } from './side-effects.ts';
import { VOID } from './types.ts';
import { Flag, type Value } from './value.ts';
import { walk } from './walk.ts';

/** The kinds of change that can give a pass something to do. */
export const Wake = {
  Anything: 1 << 0,
  /** A function or private variable, or an access to one. */
  Locals: 1 << 1,
  /** Any variable, an access to memory that can be written, or an op with an effect. */
  Memory: 1 << 2,
  Calls: 1 << 3,
  /** Anything in or beside such a construct. */
  Ifs: 1 << 4,
  Switches: 1 << 5,
  Loops: 1 << 6,
} as const;

export const CONSTRUCTS = Wake.Ifs | Wake.Switches | Wake.Loops;

/** All the instructions of a module's functions: those that it had at some time, in program order, and the edits since. */
export interface Roll {
  readonly roster: Log;
  editsSince: number;
}

export class Editor {
  /** The instructions that were placed or given other operands, in the order in which that last happened. */
  readonly edits = new Log();
  /** Those that lost a use, or whose construct's params did. */
  readonly releases = new Log();
  /** For the pass whose turn it is. */
  readonly queue = new Queue();
  /** The variables of all functions. */
  readonly locals = new Set<Instruction>();
  /** How many instructions have been placed. */
  placements = 0;
  /** All the `Wake` bits that `takeWakes` has given. */
  wakesEver = 0;
  private readonly module: Module;
  private time = 2;
  /** Where the entries start that no pass has been given yet. */
  private freshEdits = 0;
  private freshReleases = 0;
  private raised = 0;
  private readonly lastRoll: Roll = { roster: new Log(), editsSince: 0 };
  private readonly unused: Instruction[] = [];

  constructor(module: Module) {
    this.module = module;
  }

  /** Takes charge of the functions that it does not know yet. */
  attach(): void {
    const { globals, functions } = this.module;
    const isNews = globals.editor === this;
    if (!isNews) this.adopt(globals, false);
    for (let i = 0; i < functions.length; i++)
      if (functions[i].body.editor !== this) this.adopt(functions[i].body, isNews);
  }

  /** The variables of each function that has any, by its body. */
  localsByBody(): Map<Region, Instruction[]> {
    return groupBy(this.locals, bodyOf);
  }

  /** For a pass's first turn. It takes a walk only if much has changed since the last. */
  roll(): Roll {
    const { edits, lastRoll } = this;
    if (edits.length - lastRoll.editsSince <= lastRoll.roster.length / 4) return lastRoll;
    const { roster } = lastRoll;
    roster.clear();
    lastRoll.editsSince = edits.length;
    for (const { body } of this.module.functions) walk(body, (inst) => roster.append(inst));
    return lastRoll;
  }

  /** A moment that is after all edits so far, and before all to come. */
  now(): number {
    this.freshEdits = this.edits.length;
    this.freshReleases = this.releases.length;
    this.time += 2;
    return this.time - 1;
  }

  /** The `Wake` bits of the edits since the last call. */
  takeWakes(): number {
    const { raised } = this;
    this.raised = 0;
    this.wakesEver |= raised;
    return raised;
  }

  /** Moves the uses of `inst` to `value`, and erases it. */
  replace(inst: Instruction, value: Value): void {
    if (inst.has(Flag.Pinned)) throw new Error(`a pinned ${inst.op.name} must keep its form`);
    inst.replaceUsesWith(value);
    this.erase(inst);
  }

  /** Deletes an instruction, and in turn whatever that leaves unused. */
  erase(root: Instruction): void {
    const { unused } = this;
    for (let inst: Instruction | undefined = root; inst !== undefined; inst = unused.pop()) {
      const { operands } = inst;
      inst.remove();
      for (let i = 0; i < operands.length; i++) {
        const operand = operands[i];
        if (operand.firstUse === undefined && this.isDisposable(operand)) unused.push(operand);
      }
    }
  }

  eraseIfUnused(value: Value): boolean {
    if (value.firstUse !== undefined || !this.isDisposable(value)) return false;
    this.erase(value);
    return true;
  }

  /** Whether it is in a function only for the sake of its uses. */
  isDisposable(value: Value): value is Instruction {
    const { op } = value;
    if (op.isConstant || op.isConstruct || op.isTerminator || op === Op.Param || op === Op.Variable) return false;
    const inst = value as Instruction;
    return inst.region !== undefined && inst.region !== this.module.globals && !hasSideEffects(inst);
  }

  placed(inst: Instruction, region: Region): void {
    this.register(inst, region, true);
    this.edited(inst);
  }

  removed(inst: Instruction, region: Region): void {
    if (inst.op === Op.Variable) this.locals.delete(inst);
    // The logs must not keep what has died. What only moves is logged anew.
    this.edits.strike(inst.editIndex);
    this.releases.strike(inst.releaseIndex);
    inst.editIndex = inst.releaseIndex = UNLOGGED;
    this.raise(inst, region);
  }

  /** For a value that keeps only the parts which are used. No variable of the source holds it any more. */
  disown(value: Value): void {
    value.successor = this.module.constants.undef(VOID);
  }

  /** Before an instruction is deleted, or given another first operand. */
  dropping(inst: Instruction): void {
    if (this.module.debug !== undefined) noteDropped(this.module.debug, inst);
  }

  edited(inst: Instruction): void {
    if (inst.editIndex >= this.freshEdits) return;
    this.edits.strike(inst.editIndex);
    inst.editIndex = this.edits.append(inst);
    this.raise(inst, inst.region);
  }

  /** `holder` is the value itself, or the construct whose param it is. */
  released(value: Value, holder: Instruction): void {
    const use = value.firstUse;
    // Many rewrites ask for an operand that would die with them.
    if (use !== undefined && use.next === undefined) use.user.noteEdit();
    if (holder.editIndex >= this.freshEdits || holder.releaseIndex >= this.freshReleases) return;
    this.releases.strike(holder.releaseIndex);
    holder.releaseIndex = this.releases.append(holder);
    this.raise(holder, holder.region);
  }

  private adopt(region: Region, isNews: boolean): void {
    region.editor = this;
    region.changedAt = this.time;
    for (let inst = region.first; inst !== undefined; inst = inst.next) {
      inst.editIndex = inst.releaseIndex = UNLOGGED;
      if (isNews) this.edited(inst);
      else this.lastRoll.roster.append(inst);
      this.raised |= wakesOf(inst);
      this.register(inst, region, isNews);
    }
    this.raised |= region.holds;
  }

  private register(inst: Instruction, region: Region, isNews: boolean): void {
    const { op, regions } = inst;
    this.placements++;
    if (op === Op.Variable && region !== this.module.globals) this.locals.add(inst);
    if (!op.isConstruct) return;
    region.holds |= op === Op.If ? Wake.Ifs : op === Op.Loop ? Wake.Loops : Wake.Switches;
    this.raised |= region.holds;
    for (let i = 0; i < regions.length; i++) if (regions[i].editor !== this) this.adopt(regions[i], isNews);
  }

  private raise(inst: Instruction, start: Region | undefined): void {
    this.raised |= wakesOf(inst);
    for (let region = start; region !== undefined && region.changedAt !== this.time; region = region.parent) {
      region.changedAt = this.time;
      this.raised |= region.holds;
    }
  }
}

function wakesOf({ op, type, operands }: Instruction): number {
  const isPath = op === Op.Access || op === Op.Variable;
  if (!isPath && (op.effects & (Effect.Reads | Effect.Writes)) === 0) return 0;
  if (op === Op.Call) return Wake.Calls | Wake.Locals | Wake.Memory;
  const { mode } = isPath || operands.length === 0 ? type : operands[0].type;
  if (mode === 'function' || mode === 'private' || op === Op.Copy) return Wake.Locals | Wake.Memory;
  const isConstant = mode === 'in' || mode === 'ubo' || mode === 'push' || mode === 'handle';
  return isConstant && op !== Op.Variable ? 0 : Wake.Memory;
}
