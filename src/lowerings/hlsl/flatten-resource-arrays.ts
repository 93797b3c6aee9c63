/**
 * Gives an array of arrays of descriptors one dimension, which is all that Vulkan has.
 *
 *     %maps = var handle array<array<image, 3>, 2>      %maps = var handle array<image, 6>
 *     %p = access %maps, %i, %j                         %p = access %maps, (iadd (imul %i, 3), %j)
 */

import { Builder } from '../../ir/builder.ts';
import { constantIndex } from '../../ir/constants.ts';
import { BurnishError } from '../../ir/error.ts';
import type { Instruction } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import { isDescriptorArray } from '../../ir/pointers.ts';
import { arrayOf, I32, pointerTo, type Type } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import { modulePass } from '../../passes/pass.ts';

export const flattenResourceArrays = modulePass(
  { name: 'flatten-resource-arrays', summary: 'Gives an array of arrays of descriptors one dimension.' },
  ({ module }) => {
    const nested = module.variables().filter((it) => isDescriptorArray(it) && it.type.element.element.kind === 'array');
    for (const variable of nested) flatten(variable, new Builder(module));
    return nested.length > 0;
  },
);

function flatten(variable: Instruction, builder: Builder): void {
  const levels: Type[] = [];
  for (let type = variable.type.element; type.kind === 'array'; type = type.element) levels.push(type);
  const refuse = (cause: string): never => {
    throw new BurnishError(`cannot flatten the array ${variable.name ?? 'of descriptors'}: ${cause}`);
  };
  if (levels.some(({ specLength }) => specLength !== undefined)) refuse('a length can be specialized');
  for (const path of variable.users()) {
    if (path.op !== Op.Access || path.operands.length <= levels.length) refuse('more than one element is used at once');
    builder.before(path);
    const [first, ...inner] = path.operands.slice(1, 1 + levels.length);
    const index = inner.reduce((outer, step, level) => scaledSum(builder, outer, levels[level + 1].count, step), first);
    path.setOperands([variable, index, ...path.operands.slice(1 + levels.length)]);
  }
  // A run-time array counts 0, and so stays one.
  const length = levels.reduce((product, { count }) => product * count, 1);
  variable.type = pointerTo(variable.type.mode, arrayOf(levels[levels.length - 1].element, length));
}

/** Constant indices stay one, since any other needs a feature of the device. */
function scaledSum(builder: Builder, outer: Value, scale: number, inner: Value): Value {
  const { constants } = builder;
  const [row, column] = [constantIndex(outer), constantIndex(inner)];
  const word = (index: Value): Value => (index.type === I32 ? index : builder.emitAs(I32, Op.U2U, [index]));
  if (row !== undefined && column !== undefined) return constants.i32(row * scale + column);
  const start =
    row === undefined ? builder.emit(Op.IMul, [word(outer), constants.i32(scale)]) : constants.i32(row * scale);
  return builder.emit(Op.IAdd, [start, word(inner)]);
}
