/**
 * HLSL interpolates a value, and SPIR-V an input. The reader keeps the first as an opaque instruction, and once copies
 * have been looked through, this finds the input behind it.
 *
 *     %uv = load %in
 *     %x = opaque_pure "GLSL.std.450" (76, %uv)        %x = interpolate_at_centroid %in
 */

import { Builder } from '../../ir/builder.ts';
import { BurnishError } from '../../ir/error.ts';
import { type Instruction, producedBy } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import type { OpInfo } from '../../ir/ops/op.ts';
import type { Value } from '../../ir/value.ts';
import { walk } from '../../ir/walk.ts';
import { functionPass } from '../../passes/pass.ts';

/** By their numbers in `GLSL.std.450`. */
const INTERPOLATIONS = new Map([
  [76, Op.InterpolateAtCentroid],
  [77, Op.InterpolateAtSample],
  [78, Op.InterpolateAtOffset],
]);

export const interpolateInputs = functionPass(
  { name: 'interpolate-inputs', summary: 'Interpolates the input itself, where HLSL gives a copy of its value.' },
  (func, { module }) =>
    walk(func.body, (inst) => {
      const op = interpolationOf(inst);
      if (op === undefined) return false;
      const [value, ...place] = inst.operands;
      inst.replaceWith(interpolated(new Builder(module).replacing(inst), op, value, place));
      return true;
    }),
);

function interpolationOf(inst: Instruction): OpInfo | undefined {
  if (!inst.op.isOpaque || inst.opaque.name !== 'GLSL.std.450') return undefined;
  const [number] = inst.opaque.args;
  return number.kind === 'literal' ? INTERPOLATIONS.get(number.word) : undefined;
}

function interpolated(builder: Builder, op: OpInfo, value: Value, place: readonly Value[]): Value {
  if (value.op.isConstant) return value;
  const input = inputBehind(builder, value);
  if (input !== undefined) return builder.emitAs(value.type, op, [input, ...place]);
  if (value.op !== Op.Extract && value.op !== Op.Shuffle && value.op !== Op.Construct)
    throw new BurnishError('a value is interpolated that is not a copy of an input');
  const { type, operands, literals } = value as Instruction;
  const parts = operands.map((operand) => interpolated(builder, op, operand, place));
  return builder.emitAs(type, value.op, parts, literals);
}

function inputBehind(builder: Builder, value: Value): Value | undefined {
  const part = producedBy(value, Op.Extract);
  if (part !== undefined && !part.operands[0].type.isScalarOrVector) {
    const whole = inputBehind(builder, part.operands[0]);
    return whole && builder.access(whole, part.literals.map(builder.constants.i32, builder.constants));
  }
  const pointer = producedBy(value, Op.Load)?.operands[0];
  return pointer?.type.mode === 'in' ? pointer : undefined;
}
