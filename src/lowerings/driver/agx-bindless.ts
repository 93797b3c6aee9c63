/**
 * Reaches an image through its descriptor in memory, wherever the shader must look into that itself.
 *
 *     %t = load %texture                  %d: ptr<handle, …> = bindless_descriptor 2
 *     %s = image_size_lod %t, 0           %t = load %d
 *                                         %s = image_size_lod %t, 0
 *
 * Apple's GPUs have no instructions for queries or image atomics, and address texel buffers and
 * multisampled storage images in the shader. With `allImages`, every storage image goes this way.
 */

import { Builder } from '../../ir/builder.ts';
import type { Instruction } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import type { OpInfo } from '../../ir/ops/op.ts';
import { isDeclared, isDescriptorArray, stepsOf, variableOf } from '../../ir/pointers.ts';
import { I32 } from '../../ir/types.ts';
import { Flag, type Value } from '../../ir/value.ts';
import { walk } from '../../ir/walk.ts';
import { functionPass } from '../../passes/pass.ts';
import { blockIndexOf } from '../access/marks.ts';
import { Offset } from '../access/offset.ts';

const INSPECTING = new Set<OpInfo>([Op.ImageSize, Op.ImageSizeLod, Op.ImageLevels, Op.ImageSamples, Op.TexelPointer]);
/** Each has the image, or a pointer to it, as its first operand. */
const PASSING_ON = new Set<OpInfo>([Op.Load, Op.ImageOf, Op.SampledImage]);

export const agxBindless = functionPass(
  {
    name: 'agx-bindless',
    summary: 'Gives the image ops that must inspect their descriptor a bindless handle.',
    defaults: { allImages: false as boolean },
  },
  (func, { module }, { allImages }) => {
    const builder = new Builder(module);
    return walk(func.body, (inst) => {
      if (!needsDescriptor(inst, allImages)) return false;
      const handle = bindless(builder.replacing(inst), inst.operands[0], inst);
      if (handle !== undefined) inst.setOperand(0, handle);
      return handle !== undefined;
    });
  },
);

function needsDescriptor({ op, operands }: Instruction, allImages: boolean): boolean {
  if (INSPECTING.has(op)) return true;
  const isStorage = op === Op.ImageRead || op === Op.ImageWrite;
  const shape = isStorage || op === Op.Fetch ? operands[0].type.image : undefined;
  return shape !== undefined && (shape.dim === 'Buffer' || (isStorage && (allImages || shape.multisampled)));
}

/** Builds `source` again from a bindless descriptor. Undefined if it does not come from a bound one. */
function bindless(builder: Builder, source: Value, user: Instruction): Value | undefined {
  if (source.type.kind === 'pointer') return descriptorFor(builder, source, user);
  if (!PASSING_ON.has(source.op)) return undefined;
  const { op, type, flags, operands } = source as Instruction;
  const first = bindless(builder, operands[0], user);
  if (first === undefined) return undefined;
  const again = builder.emitAs(type, op, operands.with(0, first));
  again.flags = flags;
  return again;
}

function descriptorFor(builder: Builder, pointer: Value, user: Instruction): Value | undefined {
  const variable = variableOf(pointer);
  const steps = stepsOf(pointer);
  if (variable?.type.mode !== 'handle' || steps.length !== Number(isDescriptorArray(variable))) return undefined;
  if (user.op === Op.ImageRead && isDeclared(variable, 'Volatile')) user.flags |= Flag.Volatile;
  const first = new Offset(I32, blockIndexOf(builder.module, variable));
  const index = steps.length === 0 ? first : first.plusScaled(builder, steps[0], 1);
  const descriptor = builder.emitAs(pointer.type, Op.BindlessDescriptor, [index.value(builder)]);
  descriptor.flags = pointer.flags & Flag.NonUniform;
  descriptor.decorations = variable.decorations.filter(({ kind }) => kind === 'Coherent');
  return descriptor;
}
