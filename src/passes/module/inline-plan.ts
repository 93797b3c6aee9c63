/** Chooses the functions to inline, from sizes alone, before anything is copied. */
import { BurnishError } from '../../ir/error.ts';
import type { Func, Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import { isMergeable } from '../../ir/types.ts';
import { calleesFirst, walk } from '../../ir/walk.ts';
import { isKill } from '../control-flow/edit.ts';
import { nestingOf } from '../control-flow/nesting.ts';
import { externalFunctions } from './call-graph.ts';
import { hasSingleExit } from './single-exit.ts';

/** The most instructions that exhaustive inlining may add before the module is refused. */
export const MAX_INLINE_GROWTH = 1_000_000;

export type InlineOptions = {
  /** Inline everything if that adds at most so many instructions. Otherwise inline only where the module gets no larger. */
  readonly budget: number;
  /** For targets that cannot call: ignore the budget and `dont_inline`. */
  readonly exhaustive: boolean;
};

export interface Candidate {
  readonly func: Func;
  /** One for each call in its body. */
  readonly callees: Candidate[];
  /** Calls to it, and one more if it is needed for any other reason. */
  references: number;
  calls: number;
  size: number;
  /** With room for the constructs that lowering its returns adds. */
  nesting: number;
  kills: boolean;
  hasSingleExit: boolean;
  isInlined: boolean;
}

/** Every function, each after its callees. */
export function planInlining(module: Module, { budget, exhaustive }: InlineOptions): Map<Func, Candidate> {
  const plan = survey(module);
  const candidates = [...plan.values()];
  if (!exhaustive) for (const candidate of candidates) candidate.isInlined &&= candidate.func.hint !== 'dont_inline';
  const growth = growthOf(candidates, () => true);
  if (exhaustive && growth > MAX_INLINE_GROWTH) {
    throw new BurnishError(`inlining every call would add more than the limit of ${MAX_INLINE_GROWTH} instructions`);
  }
  if (!exhaustive && (budget === 0 || growth > budget)) growthOf(candidates, isNoLarger);
  return plan;
}

function survey(module: Module): Map<Func, Candidate> {
  const plan = new Map(calleesFirst(module.functions).map((func) => [func, newCandidate(func)]));
  const candidateFor = (func: Func): Candidate => plan.get(func) as Candidate;
  for (const func of externalFunctions(module)) candidateFor(func).references++;
  for (const caller of plan.values()) {
    let size = 0;
    walk(caller.func.body, (inst) => {
      size++;
      caller.kills ||= isKill(inst);
      if (inst.op === Op.Call) addCall(caller, candidateFor(inst.callee));
      if (!inst.op.isOpaque) return;
      // A copy of the instruction is one more mention, so such a function is never given up.
      for (const arg of inst.opaque.args) if (arg.kind === 'function') candidateFor(arg.func).references++;
    });
    caller.size = size;
  }
  return plan;
}

function newCandidate(func: Func): Candidate {
  const isSingle = hasSingleExit(func);
  return {
    func,
    callees: [],
    references: 0,
    calls: 0,
    size: 0,
    nesting: nestingOf(func.body) + (isSingle ? 0 : 1),
    kills: false,
    hasSingleExit: isSingle,
    isInlined: isSingle || isMergeable(func.returnType),
  };
}

function addCall(caller: Candidate, callee: Candidate): void {
  caller.callees.push(callee);
  callee.calls++;
  callee.references++;
  // Callees are surveyed first, so one that has no size yet closes a cycle.
  if (callee.size === 0) callee.isInlined = false;
}

/** Keeps the candidates that `accept` takes, given their size once their own callees are inlined. Sums what they add. */
function growthOf(candidates: readonly Candidate[], accept: (candidate: Candidate, size: number) => boolean): number {
  const sizes = new Map<Candidate, number>();
  let growth = 0;
  for (const candidate of candidates) {
    // A call and the callee's return cancel out.
    const size = candidate.callees.reduce((sum, callee) => sum + (sizes.get(callee) ?? 1) - 1, candidate.size - 1);
    candidate.isInlined &&= candidate.calls > 0 && accept(candidate, size);
    if (!candidate.isInlined) continue;
    sizes.set(candidate, size);
    if (candidate.references > 1) growth += (candidate.references - 1) * size;
  }
  return growth;
}

/** In units of an average instruction. A local passed by pointer costs a variable, a store and a load. */
function isNoLarger({ func: { params }, references, calls }: Candidate, size: number): boolean {
  const locals = params.filter(({ type }) => type.mode === 'function').length;
  const callCost = 1 + params.length / 4 + 3 * locals;
  const declarationCost = 3 + params.length;
  return (references - 1) * size <= calls * callCost + declarationCost;
}
