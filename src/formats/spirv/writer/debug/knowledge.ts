/** What can be said of a variable at one instruction, from the events in that instruction's past. */
import { constantIndex } from '../../../../ir/constants.ts';
import type { DebugEvent, Remains, SourceVariable } from '../../../../ir/debug/info.ts';
import { NONE } from '../../../../ir/decorations.ts';
import type { Instruction } from '../../../../ir/instruction.ts';
import { isParam } from '../../../../ir/join.ts';
import * as Op from '../../../../ir/ops/index.ts';
import { isMergeable, type Type } from '../../../../ir/types.ts';
import { Flag, type Value } from '../../../../ir/value.ts';

/** One `DebugValue`, or with `isHome` a `DebugDeclare`. */
export interface Fact {
  readonly path: readonly number[];
  /** Undefined for "optimized out". */
  readonly value: Value | undefined;
  readonly isHome: boolean;
}

export interface Knowledge {
  /** The first is about the whole variable, and each of the others overrides a part. Empty if it holds nothing yet. */
  readonly facts: readonly Fact[];
  /** Whether a value that it wants is still in the code, but not visible here. */
  readonly isWaiting: boolean;
}

export interface Viewpoint {
  readonly remains: Remains;
  canName(value: Value): boolean;
}

/** To look further back for each assignment to a long array would take quadratic time. What lies there counts as gone. */
const MOST_STEPS = 100;

export function knowledgeOf(variable: SourceVariable, events: readonly DebugEvent[], viewpoint: Viewpoint): Knowledge {
  const search = new Search(viewpoint);
  if (events.length > 0 && variable.home !== undefined) search.findMemory(NONE, variable.home.get());
  for (let i = events.length - 1; i >= 0 && !search.isDone; i--) search.consider(events[i]);
  return { facts: search.facts(), isWaiting: search.isWaiting };
}

/** Goes back in time until it has a word on the whole variable. */
class Search {
  isWaiting = false;
  private readonly viewpoint: Viewpoint;
  /** The latest first. */
  private readonly found: Fact[] = [];
  private steps = 0;

  constructor(viewpoint: Viewpoint) {
    this.viewpoint = viewpoint;
  }

  get isDone(): boolean {
    return this.found.at(-1)?.path.length === 0;
  }

  findMemory(path: readonly number[], home: Value): void {
    if (isWholeMemory(home) && this.viewpoint.canName(home)) this.found.push({ path, value: home, isHome: true });
    for (const part of this.viewpoint.remains.heirs.get(home) ?? NONE)
      if (++this.steps <= MOST_STEPS) this.findMemory([...path, ...part.path], part.heir.get());
  }

  consider(event: DebugEvent): void {
    if (event.kind === 'declare') return;
    const path = knownPrefix(event);
    const value = path.length === event.path.length ? event.value?.get() : undefined;
    const isNamed = value !== undefined && value.type === event.type && this.find(path, value);
    if (!isNamed && event.kind === 'write') this.add(path, undefined);
    if (++this.steps > MOST_STEPS) this.add(NONE, undefined);
  }

  facts(): readonly Fact[] {
    if (this.found.length === 0) return NONE;
    this.add(NONE, undefined);
    const facts: Fact[] = [];
    for (const fact of this.found.reverse()) {
      const hides = ({ value, path }: Fact): boolean => value !== undefined && covers(path, fact.path);
      if (facts.length === 0 || fact.value !== undefined || facts.some(hides)) facts.push(fact);
    }
    return facts;
  }

  /** Whether it has settled all of that part. A composite that was never built may still be told part by part. */
  private find(path: readonly number[], value: Value): boolean {
    if (value.op === Op.Undef || !isMergeable(value.type)) return false;
    if (this.viewpoint.canName(value)) {
      this.add(path, value);
      return true;
    }
    const isAlive = isParam(value) || !(value as Instruction).isRemoved;
    this.isWaiting ||= isAlive;
    const operands = isAlive ? undefined : this.viewpoint.remains.operands.get(value);
    if (operands === undefined || ++this.steps > MOST_STEPS) return false;
    const { op, type, literals } = value as Instruction;
    if (op === Op.Insert) {
      const inner = literals.reduce((outer, index) => outer.part(index), type);
      if (!this.findAs(inner, [...path, ...literals], operands[1].get())) this.add([...path, ...literals], undefined);
      return this.findAs(type, path, operands[0].get());
    }
    // The operands that build a vector may be vectors, which no index stands for.
    if (operands.length !== type.count) return false;
    for (let i = operands.length - 1; i >= 0; i--) this.findAs(type.part(i), [...path, i], operands[i].get());
    return false;
  }

  private findAs(type: Type, path: readonly number[], value: Value): boolean {
    return value.type === type.signless && this.find(path, value);
  }

  private add(path: readonly number[], value: Value | undefined): void {
    if (!this.found.some((later) => covers(later.path, path))) this.found.push({ path, value, isHome: false });
  }
}

export function startsWith(facts: readonly Fact[], first: readonly Fact[]): boolean {
  return first.every((fact, index) => isSameFact(fact, facts[index]));
}

function isSameFact(a: Fact, b: Fact | undefined): boolean {
  return b !== undefined && a.value === b.value && a.path.length === b.path.length && covers(a.path, b.path);
}

function isWholeMemory(home: Value): boolean {
  return (home.op === Op.Variable || isParam(home)) && home.type.kind === 'pointer' && !home.has(Flag.LostWrites);
}

/** A write at a run-time index makes the whole array unknown. */
function knownPrefix({ path, variable }: DebugEvent): readonly number[] {
  const indices: number[] = [];
  let type = variable?.type;
  for (const step of path) {
    const index = constantIndex(step.get());
    if (index === undefined || (type !== undefined && !(index < type.count))) break;
    indices.push(index);
    type = type?.part(index);
  }
  return indices;
}

function covers(outer: readonly number[], inner: readonly number[]): boolean {
  return outer.length <= inner.length && outer.every((index, level) => index === inner[level]);
}
