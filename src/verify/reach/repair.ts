/** Mends what makes a run worthless or dear: an index out of range, an undefined value, or a long loop. */

import { groupBy } from '../../ir/groups.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Region } from '../../ir/region.ts';
import type { Random } from '../inputs/hash.ts';
import { demandForNumber } from './cases.ts';
import { regionFor } from './follow-control.ts';
import { isOfIntegers, type Solver, turning } from './solver.ts';
import type { Decision } from './terms.ts';
import type { Trace } from './trace.ts';

const MAX_FAULTS = 12;
const MAX_TURNS = 4;
/** A branch that guards a step so often is taken to keep a loop going. */
const MANY_ITERATIONS = 4;

/** Has the solver hold the decisions by which the run first came into a region. */
export function keepWayInto(region: Region, { decisions }: Trace, solver: Solver): void {
  for (let around: Region | undefined = region; around !== undefined; around = around.parent) {
    const inner = around;
    const entry = decisions.find(({ branch, value }) => branch === inner.owner && regionFor(branch, value) === inner);
    if (entry !== undefined && solver.satisfy([], entry)) return;
  }
}

/** Failing that, it turns the last branch. */
export function mendFaults({ overruns, terms, lastGuard }: Trace, solver: Solver, random: Random): void {
  const spoilt = terms.filter((term) => term.makesNaN).map((term) => ({ ...demandForNumber(term), guard: term.guard }));
  const mended = [...overruns, ...spoilt].slice(0, MAX_FAULTS).filter((fault) => solver.satisfy([fault], fault.guard));
  if (mended.length === 0 && lastGuard !== undefined) solver.satisfy([turning(lastGuard, random)], lastGuard.guard);
}

/** Tries to end the longest loop in one of its first iterations, and says whether it has. */
export function shorten({ deepest }: Trace, solver: Solver, random: Random): boolean {
  const chain: Decision[] = [];
  for (let guard = deepest; guard !== undefined; guard = guard.guard) chain.push(guard);
  const tests = [...groupBy<Decision, Instruction>(chain.reverse(), ({ branch }) => branch).values()];
  const turns = tests.filter(({ length }) => length >= MANY_ITERATIONS).flatMap((taken) => taken.slice(0, 2));
  return random
    .shuffled(turns)
    .slice(0, MAX_TURNS)
    .some((turn) =>
      solver.satisfy([turning(turn, random)], turn.guard, { isBold: !isOfIntegers(turn) && random.below(2) === 0 }),
    );
}
