import type { OpInfo } from '../../../../src/ir/ops/op.ts';
import { CONVERSION_MEANINGS } from './conversions.ts';
import { FLOAT_MEANINGS } from './floats.ts';
import { INTEGER_MEANINGS } from './integers.ts';
import { LINEAR_ALGEBRA_MEANINGS } from './linear-algebra.ts';
import { LOGIC_MEANINGS } from './logic.ts';
import type { Meaning } from './meaning.ts';

/** Of every op that a rule uses. `meanings.test.ts` holds each to the op's evaluator. */
export const MEANINGS: ReadonlyMap<OpInfo, Meaning> = new Map([
  ...INTEGER_MEANINGS,
  ...LOGIC_MEANINGS,
  ...FLOAT_MEANINGS,
  ...CONVERSION_MEANINGS,
  ...LINEAR_ALGEBRA_MEANINGS,
]);

export function meaningOf(op: OpInfo): Meaning {
  const meaning = MEANINGS.get(op);
  if (meaning === undefined) throw new Error(`${op.name} has no meaning in test/rules/prover/meanings`);
  return meaning;
}
