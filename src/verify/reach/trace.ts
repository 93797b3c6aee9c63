/** Records, beside a run, how its values came from its input and which branches they decided. */
import type { Data } from '../../ir/bits.ts';
import type { Type } from '../../ir/types.ts';
import type { Invocation, Step, Stepper } from '../interpreter/invocation.ts';
import type { Memory } from '../interpreter/memory.ts';
import { type Decision, type Demand, type Origin, type Scalar, Term } from './terms.ts';

const MAX_TERMS = 60_000;

/** Follows one instruction, before or after its step. */
export type Follow = (shadow: Shadow) => void;

/** What follows the instructions of one program. */
export interface Followers {
  readonly globals: readonly Follow[];
  /** By address. Jumps are followed before their steps, which overwrite what they read. */
  readonly early: readonly (Follow | undefined)[];
  readonly late: readonly (Follow | undefined)[];
}

/** An invocation's state, with the indices of terms in the place of values. */
export class Shadow {
  readonly trace: Trace;
  readonly invocation: Invocation;
  /** Shaped as the values are, so that an evaluator which only moves parts works on them too. */
  readonly registers: Data[];
  pc = -1;
  guard: Decision | undefined = undefined;
  /** The guard at the start of each open construct and call, by its instruction. */
  readonly outerGuards = new Map<unknown, Decision | undefined>();
  /** The register for the result of each open call. */
  readonly calls: number[] = [];
  /** For a step that waits for other invocations. */
  unfinished: Follow | undefined = undefined;

  constructor(trace: Trace, invocation: Invocation) {
    this.trace = trace;
    this.invocation = invocation;
    this.registers = new Array<Data>(invocation.registers.length).fill(undefined);
  }

  termOf(index: Data): Term | undefined {
    return index === undefined ? undefined : this.trace.terms[index as number];
  }

  /** Gives the new term's index. */
  add(
    origin: Origin,
    type: Type,
    value: Scalar,
    args: readonly Scalar[],
    sources: readonly (Term | undefined)[],
    lane = 0,
  ): number {
    const term = new Term(origin, type, value, args, sources);
    term.index = this.trace.terms.push(term) - 1;
    term.pc = this.pc;
    term.lane = lane;
    term.guard = this.guard;
    return term.index;
  }

  observe(indices: Data): void {
    if (typeof indices === 'object') for (const part of indices) this.observe(part);
    else if (indices !== undefined) this.trace.terms[indices as number].isObserved = true;
  }
}

export class Trace implements Stepper {
  readonly terms: Term[] = [];
  readonly decisions: Decision[] = [];
  /** What would have kept the indices in range that were not. */
  readonly overruns: (Demand & { readonly guard: Decision | undefined })[] = [];
  /** The index of the term last stored at each address. */
  readonly memories = new Map<Memory, Map<number, number | undefined>>();
  /** The guard of the last step that was followed. */
  lastGuard: Decision | undefined = undefined;
  /** The decision with the most guards. */
  deepest: Decision | undefined = undefined;
  steps = 0;
  private readonly shadows: Shadow[] = [];
  private readonly followers: Followers;
  private readonly isFollowed: (invocation: number) => boolean;

  constructor(followers: Followers, isFollowed: (invocation: number) => boolean) {
    this.followers = followers;
    this.isFollowed = isFollowed;
  }

  step(invocation: Invocation, pc: number, step: Step): void {
    const shadow = this.terms.length < MAX_TERMS ? this.shadowOf(invocation) : undefined;
    if (shadow === undefined) {
      step(invocation);
      return;
    }
    this.steps++;
    shadow.unfinished?.(shadow);
    shadow.unfinished = undefined;
    shadow.pc = pc;
    this.followers.early[pc]?.(shadow);
    this.lastGuard = shadow.guard;
    invocation.run.inputs.latest = undefined;
    step(invocation);
    if (invocation.waitingFor === undefined) this.followers.late[pc]?.(shadow);
    else shadow.unfinished = this.followers.late[pc];
  }

  private shadowOf(invocation: Invocation): Shadow | undefined {
    let shadow = this.shadows[invocation.index];
    if (shadow === undefined && this.isFollowed(invocation.index)) {
      shadow = this.shadows[invocation.index] = new Shadow(this, invocation);
      for (const follow of this.followers.globals) follow(shadow);
    }
    return shadow;
  }
}
