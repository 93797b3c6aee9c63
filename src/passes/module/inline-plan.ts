/** Chooses the functions to inline, from sizes alone, before anything is copied. */

import { BurnishError } from '../../ir/error.ts';
import { MAX_INLINE_GROWTH } from '../../ir/limits.ts';
import { isImported } from '../../ir/linkage.ts';
import type { Func, Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import { isMergeable } from '../../ir/types.ts';
import { calleesFirst, walk } from '../../ir/walk.ts';
import { isKill } from '../control-flow/edit.ts';
import { nestingOf } from '../control-flow/nesting.ts';
import { externalFunctions } from './call-graph.ts';
import { hasSingleExit } from './single-exit.ts';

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
  const { growth, work } = costOf(candidates, exhaustive ? () => true : isSolid);
  if (exhaustive && work > MAX_INLINE_GROWTH) {
    throw new BurnishError(`inlining every call would add more than the limit of ${MAX_INLINE_GROWTH} instructions`);
  }
  if (!exhaustive && (budget === 0 || growth > budget)) costOf(candidates, isNoLarger);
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
    isInlined: !isImported(func) && (isSingle || isMergeable(func.returnType)),
  };
}

function addCall(caller: Candidate, callee: Candidate): void {
  caller.callees.push(callee);
  callee.calls++;
  callee.references++;
  // Callees are surveyed first, so one that has no size yet closes a cycle.
  if (callee.size === 0) callee.isInlined = false;
}

/** Of a function's body, once its own callees are inlined. */
interface Expansion {
  readonly size: number;
  /** The calls that it takes to get there, which may leave nothing behind. */
  readonly calls: number;
}

/** Keeps the candidates that `accept` takes. Sums the instructions that they add, and those with the calls on the way. */
function costOf(
  candidates: readonly Candidate[],
  accept: (candidate: Candidate, expansion: Expansion) => boolean,
): { growth: number; work: number } {
  const expansions = new Map<Candidate, Expansion>();
  let [growth, work] = [0, 0];
  for (const candidate of candidates) {
    const expansion = { size: candidate.size - 1, calls: 0 };
    for (const callee of candidate.callees) {
      const inner = expansions.get(callee);
      if (inner === undefined) continue;
      // A call and the callee's return cancel out.
      expansion.size += inner.size - 1;
      expansion.calls += inner.calls + 1;
    }
    candidate.isInlined &&= candidate.calls > 0 && accept(candidate, expansion);
    if (!candidate.isInlined) continue;
    expansions.set(candidate, expansion);
    if (candidate.references === 1) continue;
    growth += (candidate.references - 1) * expansion.size;
    work += (candidate.references - 1) * (expansion.size + expansion.calls);
  }
  return { growth, work };
}

/** A tree of calls can be exponential and come to nothing. Such a function is flattened in one run and copied in the next. */
function isSolid({ references }: Candidate, { size, calls }: Expansion): boolean {
  return references === 1 || calls <= 4 * size + 256;
}

/** In units of an average instruction. A local passed by pointer costs a variable, a store and a load. */
function isNoLarger({ func: { params }, references, calls }: Candidate, { size }: Expansion): boolean {
  const locals = params.filter(({ type }) => type.mode === 'function').length;
  const callCost = 1 + params.length / 4 + 3 * locals;
  const declarationCost = 3 + params.length;
  return (references - 1) * size <= calls * callCost + declarationCost;
}
