/**
 * Loads a whole read-only vector or matrix where the input loads a part of it.
 *
 *     %p = access %uv, 1              %v = load %uv
 *     %y = load %p                    %y = extract<1> %v
 *
 * All loads of one vector then become equal, so `cse` leaves one, and its lanes can be recognized
 * as a shuffle or a vector operation. `narrow-loads` undoes this where nothing came of it.
 */

import { constantPrefix, isPlainAccess, isReadOnly, rootOf, stepsOf } from '../../analysis/pointers.ts';
import { Builder } from '../../ir/builder.ts';
import { walkChanged } from '../../ir/changes.ts';
import { constantIndex } from '../../ir/constants.ts';
import type { Instruction } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import { functionPass } from '../pass.ts';
import { pathAlong, removeLoad } from './rewrites.ts';

export const widenLoads = functionPass(
  { name: 'widen-loads', summary: 'Loads a whole read-only vector or matrix where the input loads a part of it.' },
  (func, { module, since }) => {
    const builder = new Builder(module);
    return walkChanged(
      func.body,
      since,
      (inst) => inst.op === Op.Load && inst.type.isScalarOrVector && widen(builder, inst),
    );
  },
);

function widen(builder: Builder, load: Instruction): boolean {
  const [pointer] = load.operands;
  if (pointer.op !== Op.Access || !isReadOnly(pointer) || !isPlainAccess(load)) return false;
  const steps = stepsOf(pointer);
  let type = rootOf(pointer).type.element;
  for (let length = 0; length < steps.length; length++) {
    if (!type.isAggregate) {
      const indices = constantPrefix(type, steps.slice(length));
      if (length + indices.length === steps.length) {
        const whole = builder.replacing(load).load(pathAlong(builder, pointer, length));
        const part = builder.extract(whole, indices);
        part.name = load.name;
        load.replaceUsesWith(part);
        removeLoad(load);
        return true;
      }
    }
    type = type.part(constantIndex(steps[length]) ?? 0);
  }
  return false;
}
