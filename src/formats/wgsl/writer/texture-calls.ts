/** The built-in functions on textures. */

import type { Builder } from '../../../ir/builder.ts';
import { Cloner } from '../../../ir/clone.ts';
import { type Constant, isConstant } from '../../../ir/constants.ts';
import { hasDecoration } from '../../../ir/decorations.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import * as Op from '../../../ir/ops/index.ts';
import type { OpInfo } from '../../../ir/ops/op.ts';
import { I32, type ImageShape, vectorOf } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import { unsupported, Wgsl } from '../../../ir/wgsl.ts';
import { call, type Expression, literal } from '../../structured/expression.ts';
import { coordinateLanes, sizeLanes } from '../textures.ts';
import type { Expressions } from './expressions.ts';

const { Bias, Lod, Grad, ConstOffset, Sample, Offset, ConstOffsets, Offsets, MinLod } = Op.ImageOperand;

/** The literals of an `image_size` that stands for the number of layers. */
const LAYERS: readonly number[] = [1];

const NAMES = new Map<OpInfo, string>([
  [Op.Sample, 'textureSample'],
  [Op.SampleLod, 'textureSample'],
  [Op.SampleClamped, 'textureSampleBaseClampToEdge'],
  [Op.SampleDref, 'textureSampleCompare'],
  [Op.SampleDrefLod, 'textureSampleCompareLevel'],
  [Op.Gather, 'textureGather'],
  [Op.GatherDref, 'textureGatherCompare'],
  [Op.Fetch, 'textureLoad'],
  [Op.ImageRead, 'textureLoad'],
  [Op.ImageWrite, 'textureStore'],
  [Op.ImageSize, 'textureDimensions'],
  [Op.ImageSizeLod, 'textureDimensions'],
  [Op.ImageLevels, 'textureNumLevels'],
  [Op.ImageSamples, 'textureNumSamples'],
]);

/** Takes the layer out of a coordinate, to be the last operand, or out of a size. A depth becomes a scalar. */
export function separateLayers(inst: Instruction, builder: Builder): void {
  const { op, type, operands } = inst;
  const shape = operands[0].type.image as ImageShape;
  if ((op === Op.ImageSize || op === Op.ImageSizeLod) && shape.arrayed) {
    const size = builder.emitAs(vectorOf(I32, sizeLanes(shape)), op, [...operands]);
    inst.replaceWith(builder.construct(type, [size, builder.emitAs(I32, Op.ImageSize, [operands[0]], LAYERS)]));
  }
  if (Op.fixedImageOperands(op) === undefined) return;
  const coordinate = operands[1];
  const lanes = [0, 1, 2].slice(0, coordinateLanes(shape));
  if (coordinate.type.lanes > lanes.length) {
    const place =
      lanes.length === 1 ? builder.extract(coordinate, [0]) : builder.emit(Op.Shuffle, [coordinate, coordinate], lanes);
    inst.setOperand(1, place);
  }
  if (shape.arrayed) inst.appendOperand(layerOf(coordinate, lanes.length, builder));
  if (shape.depth === 1 && (op === Op.Sample || op === Op.SampleLod || op === Op.Fetch)) {
    const users = inst.users();
    const rest = [0, 0, 1].map((lane) => builder.constants.of(type.scalar, lane));
    inst.type = type.scalar;
    const texel = builder.after(inst).construct(type, [inst, ...rest]);
    for (const user of users) {
      if (user.op === Op.Extract && user.literals[0] === 0) user.replaceWith(inst);
      else user.setOperand(user.operands.indexOf(inst), texel);
    }
  }
}

/** A conversion is made again for each call, so that its integer can stand there. */
function layerOf(coordinate: Value, lane: number, builder: Builder): Value {
  const last = coordinate.op === Op.Construct ? (coordinate as Instruction).operands.at(-1) : undefined;
  if (!last?.type.isScalar || coordinate.type.lanes !== lane + 1) return builder.extract(coordinate, [lane]);
  return isConversion(last) ? builder.insert(new Cloner().instruction(last as Instruction)) : last;
}

function isConversion({ op }: Value): boolean {
  return op === Op.U2F || op === Op.S2F;
}

export function textureCall(inst: Instruction, from: Expressions): Expression {
  const { op, operands, literals } = inst;
  const name = NAMES.get(op) ?? unsupported(`the image operation ${op.name}`);
  const [image, sampler] = operands[0].op === Op.SampledImage ? (operands[0] as Instruction).operands : [operands[0]];
  const shape = image.type.image as ImageShape;
  const args = [from.of(image)];
  const fixed = Op.fixedImageOperands(op);
  if (fixed === undefined) {
    if (op === Op.ImageSizeLod && !isZero(operands[1])) args.push(from.of(operands[1]));
    return call(literals === LAYERS ? 'textureNumLayers' : name, args, false);
  }

  const mask = literals[0] ?? 0;
  const optional = (bit: number, after = 0): Value => operands[(Op.imageOperandIndex(inst, bit) as number) + after];
  if (mask & (Offset | ConstOffsets | Offsets)) unsupported('texel offsets that vary, or several at once');
  if (mask & MinLod) unsupported('a least level of detail');
  if (sampler !== undefined) args.push(from.of(sampler));
  args.push(from.of(operands[1]));
  if (shape.arrayed) args.push(asInteger(operands[operands.length - 1], from));
  if (op === Op.Gather) {
    if (shape.depth !== 1) args.unshift(from.of(operands[2]));
  } else if (fixed > 2) args.push(from.operand(inst, 2));

  let suffix = '';
  if (op === Op.SampleDrefLod) {
    if (!(mask & Lod && isZero(optional(Lod)))) unsupported('a depth comparison at a level other than the first');
  } else if (op === Op.Fetch) {
    const level = mask & Sample ? optional(Sample) : mask & Lod ? optional(Lod) : undefined;
    if (!hasDecoration(from.declarationOf(image), Wgsl.External)) args.push(level ? from.of(level) : literal(0));
  } else if (mask & (Bias | Lod | Grad)) {
    suffix = mask & Bias ? 'Bias' : mask & Lod ? 'Level' : 'Grad';
    if (name !== 'textureSample' || ((shape.depth === 1 || shape.dim === '1D') && suffix !== 'Level'))
      unsupported(`${name} with a ${suffix.toLowerCase()} on this kind of texture`);
    if (mask & Grad) args.push(from.of(optional(Grad)), from.of(optional(Grad, 1)));
    else args.push(shape.depth === 1 ? asInteger(optional(Lod), from) : from.of(optional(mask & (Bias | Lod))));
  }
  if (mask & ConstOffset) args.push(from.of(optional(ConstOffset), true));
  return call(name + suffix, args, false);
}

function asInteger(value: Value, from: Expressions): Expression {
  if (value.type.kind === 'int') return from.of(value);
  if (isConversion(value) && from.isNested(value)) return from.operand(value as Instruction, 0, 'exact');
  const known = isConstant(value) ? value.number : Number.NaN;
  if (Number.isInteger(known) && known >= 0 && known < 2 ** 31) return literal(known);
  return call('i32', [call('round', [from.atRunTime(from.of(value, false, 'exact'))])]);
}

function isZero(value: Value): boolean {
  return value.op === Op.Constant && (value as Constant).number === 0;
}
