import { Builder } from '../../ir/builder.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import { arrayOf, imageOf, pointerTo, sampledImageOf, type Type } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import { walkModule } from '../../ir/walk.ts';

/** Makes every rectangle image 2D. What samples one must have normalized its coordinate. */
export function retypeRectangles(module: Module): boolean {
  const builder = new Builder(module);
  const rectangles = module.variables().filter(({ type }) => type.mode === 'handle' && as2D(type) !== type);
  if (rectangles.length === 0) return false;
  walkModule(module, (inst) => {
    if (inst.op === Op.ImageSize || inst.op === Op.Fetch) nameFirstLevel(inst, builder);
  });
  const retype = (value: Value): void => {
    value.type = as2D(value.type);
  };
  walkModule(module, retype);
  for (const func of module.functions) func.params.forEach(retype);
  module.capabilities.delete('SampledRect');
  module.capabilities.delete('ImageRect');
  return true;
}

function as2D(type: Type): Type {
  const { kind, image } = type;
  if (kind === 'image') return image?.dim === 'Rect' ? imageOf(type.element, { ...image, dim: '2D' }) : type;
  if (kind === 'sampled_image') return sampledImageOf(as2D(type.element));
  if (kind === 'array') return arrayOf(as2D(type.element), type.specLength ?? type.count, type.stride);
  return type.mode === 'handle' ? pointerTo('handle', as2D(type.element)) : type;
}

/** A sampled 2D image has levels, where a rectangle had none. */
function nameFirstLevel(inst: Instruction, builder: Builder): void {
  const { type, operands, literals } = inst;
  const { image } = operands[0].type;
  if (image?.dim !== 'Rect' || image.sampled === 2) return;
  const level = builder.replacing(inst).constants.i32(0);
  inst.replaceWith(
    inst.op === Op.ImageSize
      ? builder.emitAs(type, Op.ImageSizeLod, [operands[0], level])
      : builder.emitAs(type, Op.Fetch, operands.toSpliced(2, 0, level), [(literals[0] ?? 0) | Op.ImageOperand.Lod]),
  );
}
