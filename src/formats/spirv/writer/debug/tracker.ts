/**
 * Follows one function's code as it was written, and finds where a variable must be stated anew.
 *
 * It keeps this true on every path, and also for a debugger that only reads the file from top to bottom: before each
 * instruction, the last statement about each variable of the open frames agrees with that instruction's past.
 */
import { History, type HistoryWatcher } from '../../../../ir/debug/history.ts';
import type { DebugEvent, Frame, Place, Remains, SourceVariable } from '../../../../ir/debug/info.ts';
import { NONE } from '../../../../ir/decorations.ts';
import { addToGroup } from '../../../../ir/groups.ts';
import type { Instruction } from '../../../../ir/instruction.ts';
import type { Value } from '../../../../ir/value.ts';
import { type Fact, knowledgeOf, startsWith, type Viewpoint } from './knowledge.ts';

export interface Statement {
  readonly variable: SourceVariable;
  readonly facts: readonly Fact[];
}

export interface Surroundings {
  readonly remains: Remains;
  canName(value: Value, at: Instruction): boolean;
  isStated(variable: SourceVariable): boolean;
}

interface BlockState {
  /** What stands before its first instruction, and how long the log was after that. */
  first: Statement[] | undefined;
  opened: number;
}

export class Tracker implements HistoryWatcher, Viewpoint {
  /** The variables that have been given a value or a home. */
  readonly valued = new Set<SourceVariable>();
  private readonly surroundings: Surroundings;
  private readonly history = new History();
  /** What the statements so far amount to. Nothing, if that depends on the path. */
  private readonly shown = new Map<SourceVariable, readonly Fact[]>();
  /** Each change of that, with what it was before. */
  private readonly log: Statement[] = [];
  /** Those that may have to be stated, by frame. They wait while theirs is not open. */
  private readonly doubtful = new Map<Frame | undefined, Set<SourceVariable>>();
  private readonly blocks = new Map<number, BlockState>();
  /** For each block still to come, how long the log was at the end of each one that leads to it. */
  private readonly departures = new Map<number, number[]>();
  private block: BlockState = { first: undefined, opened: 0 };
  private subject: Instruction | undefined = undefined;
  private statements: Statement[] = [];

  constructor(surroundings: Surroundings) {
    this.surroundings = surroundings;
  }

  enterBlock(label: number): void {
    const { log } = this;
    const departures = this.departures.get(label) ?? NONE;
    for (const [index, from] of departures.entries()) this.skip(log.slice(from, departures[index + 1]));
    this.block = { first: undefined, opened: log.length };
    this.blocks.set(label, this.block);
  }

  branchTo(label: number): void {
    const header = this.blocks.get(label);
    if (header !== undefined) this.closeLoop(header);
    else addToGroup(this.departures, label, this.log.length);
  }

  /** What must be stated before the code of `subject`. The list may grow until the function ends. */
  before(subject: Instruction, place: Place | undefined): readonly Statement[] {
    this.subject = subject;
    this.statements = [];
    if (place !== undefined) this.history.moveTo(subject.location?.past, this);
    if (place?.scope !== undefined) {
      for (let frame: Frame | undefined = place.frame; frame; frame = frame.caller?.frame) this.settle(frame);
      this.settle(undefined);
    }
    if (this.block.first === undefined) {
      this.block.first = this.statements;
      this.block.opened = this.log.length;
    }
    return this.statements;
  }

  get remains(): Remains {
    return this.surroundings.remains;
  }

  canName(value: Value): boolean {
    return this.surroundings.canName(value, this.subject as Instruction);
  }

  undone({ variable }: DebugEvent): void {
    if (variable !== undefined) this.doubt(variable);
  }

  /** No instruction may be left where a variable has its value, as at the end of an inlined call. It is stated in passing. */
  done({ variable }: DebugEvent): void {
    if (variable === undefined || !this.doubt(variable) || this.valued.has(variable)) return;
    const { facts } = knowledgeOf(variable, this.history.of(variable), this);
    if (facts.some(({ value }) => value !== undefined)) this.show(variable, facts);
  }

  /** A path goes around these changes. That is no matter for a variable that has since been put back as it was. */
  private skip(changes: readonly Statement[]): void {
    const met = new Set<SourceVariable>();
    for (const { variable, facts } of changes) {
      if (met.has(variable)) continue;
      met.add(variable);
      const now = this.shown.get(variable);
      if (now?.length === facts.length && startsWith(now, facts)) continue;
      this.shown.delete(variable);
      this.doubt(variable);
    }
  }

  private doubt(variable: SourceVariable): boolean {
    if (!this.surroundings.isStated(variable)) return false;
    this.doubtful.set(variable.frame, (this.doubtful.get(variable.frame) ?? new Set()).add(variable));
    return true;
  }

  private settle(frame: Frame | undefined): void {
    const doubtful = this.doubtful.get(frame);
    if (doubtful === undefined) return;
    for (const variable of doubtful) {
      const { facts, isWaiting } = knowledgeOf(variable, this.history.of(variable), this);
      if (facts.length > 0) this.show(variable, facts);
      if (!isWaiting) doubtful.delete(variable);
    }
  }

  private show(variable: SourceVariable, facts: readonly Fact[]): void {
    const before = this.shown.get(variable) ?? NONE;
    const goesOn = startsWith(facts, before);
    if (goesOn && before.length === facts.length) return;
    this.statements.push({ variable, facts: goesOn ? facts.slice(before.length) : facts });
    this.log.push({ variable, facts: before });
    this.shown.set(variable, facts);
    if (facts.some(({ value }) => value !== undefined)) this.valued.add(variable);
  }

  /** A loop's header states again what its body has changed. */
  private closeLoop({ first = [], opened }: BlockState): void {
    const restated = new Set(first.filter(({ facts }) => facts[0].path.length === 0).map(({ variable }) => variable));
    for (const before of this.log.slice(opened)) {
      if (!restated.has(before.variable) && before.facts.length > 0) first.push(before);
      restated.add(before.variable);
    }
  }
}
