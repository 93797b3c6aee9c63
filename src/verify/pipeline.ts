/** Compares two graphics pipelines as wholes, so that the varyings between their stages are free to differ. */

import type { Module } from '../ir/module.ts';
import { isTaskStage } from '../ir/stages.ts';
import { addCoverage } from './bar.ts';
import { placedAlike } from './by-name.ts';
import { comparePairs, pairsOf } from './compare.ts';
import { fedBy, withPrivateVaryings } from './connect.ts';
import { interfaceDifference } from './interface.ts';
import type { Subject } from './interpreter/run.ts';
import { StageSlots } from './interpreter/slots.ts';
import type { CompareOptions } from './search.ts';
import type { Pair } from './trial.ts';
import type { Inconclusive, Same, Verdict } from './verdict.ts';

/**
 * Both lists are in pipeline order, with one entry point in each module. Each stage is searched in
 * turn, running on what the stages before it made. What counts is its built-in and captured
 * outputs and its side effects, and for the last stage all its outputs.
 */
export function comparePipelines(
  originals: readonly Module[],
  changed: readonly Module[],
  options: CompareOptions = {},
): Verdict {
  const after = placedAlike([...originals, ...changed]);
  const before = after.splice(0, originals.length);
  const verdicts: Same[] = [];
  const slots = new StageSlots();
  let inconclusive: Inconclusive | undefined;
  let previous: Pair | undefined;
  for (const [index, module] of before.entries()) {
    const isLast = index === before.length - 1;
    const inner = (['in', 'out'] as const).filter((mode) => (mode === 'in' ? index > 0 : !isLast));
    const difference = interfaceDifference(module, after[index], inner);
    if (difference !== undefined) return { kind: 'differs', entry: 'the interface', input: [], ...difference };

    const [alone] = pairsOf(module, after[index], options, slots);
    const connected = (side: 'before' | 'after'): Subject => {
      const isFed = previous !== undefined && !isTaskStage(previous[side].entry?.stage);
      const subject = previous !== undefined && isFed ? fedBy(previous[side], alone[side]) : alone[side];
      return isLast ? subject : withPrivateVaryings(subject);
    };
    previous = { name: alone.name, before: connected('before'), after: connected('after') };
    const verdict = comparePairs([previous], module, options);
    if (verdict.kind === 'differs') return verdict;
    if (verdict.kind === 'same') verdicts.push(verdict);
    else inconclusive ??= verdict;
  }
  return inconclusive ?? verdicts.reduce(combined);
}

function combined(a: Same, b: Same): Same {
  return {
    kind: 'same',
    runs: a.runs + b.runs,
    coverage: addCoverage(a.coverage, b.coverage),
    notes: [...new Set([...a.notes, ...b.notes])],
  };
}
