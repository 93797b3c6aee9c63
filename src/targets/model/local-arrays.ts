/** A small local array with run-time indices stays in registers, and a tree of selects finds the element. */

import { componentsOf } from '../../analysis/liveness.ts';
import { isConstant } from '../../ir/constants.ts';
import type { Instruction } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import { rootOf, stepsOf } from '../../ir/pointers.ts';

/** A larger one is in memory. */
const MOST_WORDS = 63;

/** The comparisons and selects that an access to such an array takes. Undefined for any other instruction. */
export function selectsFor({ op, operands: [pointer] }: Instruction): number | undefined {
  if ((op !== Op.Load && op !== Op.Store) || pointer.type.mode !== 'function') return undefined;
  let type = rootOf(pointer).type.element;
  if (componentsOf(type) > MOST_WORDS) return undefined;
  let elements = 1;
  for (const step of stepsOf(pointer)) {
    if (!isConstant(step)) elements *= type.count;
    type = type.part(isConstant(step) ? step.number : 0);
  }
  return (elements - 1) * (componentsOf(type) + 1);
}
