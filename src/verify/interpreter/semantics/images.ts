/** A handle is a number. An image that was combined with a sampler in the shader is the pair of their handles. */
import { type Bits, type Data, floatFormat, wrap } from '../../../ir/bits.ts';
import { ConstantPool } from '../../../ir/constants.ts';
import { Instruction } from '../../../ir/instruction.ts';
import { isDefined, partOf } from '../../../ir/ops/evaluators.ts';
import * as Op from '../../../ir/ops/index.ts';
import { F32, type Type, vectorOf } from '../../../ir/types.ts';
import { fraction } from '../../inputs/hash.ts';
import { quantityOf } from '../../inputs/inputs.ts';
import { Abandoned } from '../abandoned.ts';
import type { FloatObserver } from '../float-observer.ts';
import type { Invocation } from '../invocation.ts';
import { QUAD_SIZE } from '../launch.ts';
import { Pointer } from '../memory.ts';
import { CHANNELS, LEVELS, Texture } from '../texture.ts';
import { evaluatorOn } from './arithmetic.ts';
import { type Meaning, type Participant, type Semantics, single, together } from './define.ts';
import { loadFrom, pointerFrom, storeTo } from './memory.ts';
import { acrossQuad, X, Y } from './stage.ts';

const { Bias, Lod, Grad, ConstOffset, Offset, ConstOffsets, Offsets, Sample, MinLod } = Op.ImageOperand;
const COORDINATE = 1;
/** The depth reference, the component to gather, or the texel to write. */
const EXTRA = 2;
/** The corners of a gather, in the order of its result. */
const GATHERED = [
  [0, 1],
  [1, 1],
  [1, 0],
  [0, 0],
];
/** Each coordinate of a storage image, and its sample, is one digit of an address in this base. */
const RADIX = 2 ** 12;

const ANY_FLOAT = new ConstantPool().undef(F32);
/** Stands for the division inside a projective op. */
const PROJECTION = new Instruction(Op.FDiv, F32, [ANY_FLOAT, ANY_FLOAT]);
const divide = evaluatorOn(Op.FDiv, ANY_FLOAT, 2);

/** The lanes of a value as plain numbers, with NaN for those that are undefined. */
function numbersOf(data: Data, type: Type, numbers: number[] = []): number[] {
  if (type.isComposite) for (let i = 0; i < type.count; i++) numbersOf(partOf(data, i), type.element, numbers);
  else numbers.push(data === undefined ? Number.NaN : Number(quantityOf(data as Bits, type)));
  return numbers;
}

/** NaN, which an undefined or infinite coordinate leads to, becomes undefined. */
function dataOf(numbers: readonly number[], { scalar, width, lanes }: Type): Data {
  const encoded = numbers.slice(0, lanes).map((value) => {
    if (Number.isNaN(value)) return undefined;
    return scalar.kind === 'float' ? floatFormat(width).encode(value) : wrap(value, width);
  });
  return lanes === 1 ? encoded[0] : encoded;
}

/** The operands of one execution of an image op. */
class Access {
  readonly texture: Texture;
  private readonly inst: Instruction;
  private readonly args: readonly Data[];
  private readonly floats: FloatObserver | undefined;

  constructor(inst: Instruction, args: readonly Data[], { run }: Invocation) {
    const { type } = inst.operands[0];
    this.texture = new Texture(run.inputs, partOf(args[0], 0) as number, type.kind === 'image' ? type : type.element);
    this.inst = inst;
    this.args = args;
    this.floats = run.floats;
  }

  operand(index: number): number[] {
    return numbersOf(this.args[index], this.inst.operands[index].type);
  }

  optional(bit: number, which = 0): number[] | undefined {
    const index = Op.imageOperandIndex(this.inst, bit);
    return index === undefined ? undefined : this.operand(index + which);
  }

  get offset(): number[] {
    return this.optional(ConstOffset) ?? this.optional(Offset) ?? [];
  }

  /** Each sampler shifts the image a little, so that taking the wrong one shows. */
  get samplerOffset(): number[] {
    const [combined] = this.args;
    const shift = typeof combined === 'object' ? fraction(combined[1] as number) / 4 : 0;
    const { offset } = this;
    return [0, 1, 2].map((axis) => (offset[axis] ?? 0) + shift);
  }

  /** A projective op divides by the lane after its coordinates, as inexactly as any division. */
  projected(value: number, coordinate: Data): number {
    if (!this.inst.op.name.includes('proj')) return Math.fround(value);
    const projector = numbersOf(coordinate, this.inst.operands[COORDINATE].type)[this.texture.coordinates];
    const args = [value, projector].map((number) => dataOf([number], F32));
    return numbersOf(this.floats === undefined ? divide(args) : this.floats.evaluate(PROJECTION, divide, args), F32)[0];
  }

  /** The components that are used, after projection. */
  coordinate(data = this.args[COORDINATE]): number[] {
    const { coordinates, shape } = this.texture;
    return numbersOf(data, this.inst.operands[COORDINATE].type)
      .slice(0, coordinates + Number(shape.arrayed))
      .map((value) => this.projected(value, data));
  }

  /** A depth comparison is a smooth step, so that it tells all references apart. */
  get comparison(): (texel: number) => number {
    if (!this.inst.op.name.includes('dref')) return (texel) => texel;
    const reference = this.projected(this.operand(EXTRA)[0], this.args[COORDINATE]);
    return (texel) => 0.5 + Math.atan(texel - reference) / Math.PI;
  }

  implicitLevel(quad: readonly (Participant | undefined)[], lane: number): number {
    const gradients = [X, Y].map((axis) => {
      const [far, near] = acrossQuad(quad, lane, axis, COORDINATE).map((data) => this.coordinate(data ?? []));
      return far.map((value, index) => Math.fround(value - near[index]));
    });
    return this.texture.levelFor(this.coordinate(), gradients);
  }

  get explicitLevel(): number {
    const gradients = (): number[][] => [0, 1].map((which) => this.optional(Grad, which) ?? []);
    return this.optional(Lod)?.[0] ?? this.texture.levelFor(this.coordinate(), gradients());
  }

  sample(level: number, coordinate = this.coordinate()): Data {
    const lod = Math.max(level + (this.optional(Bias)?.[0] ?? 0), this.optional(MinLod)?.[0] ?? 0);
    if (!isDefined(this.args[0]) || Number.isNaN(lod) || !coordinate.every(Number.isFinite)) return undefined;
    const { texture } = this;
    return dataOf(texture.filter(texture.locate(coordinate), lod, this.samplerOffset, this.comparison), this.inst.type);
  }
}

const sampleImplicit = together(QUAD_SIZE, (inst) => ({ args, invocation }, quad, lane) => {
  const access = new Access(inst, args, invocation);
  return access.sample(access.implicitLevel(quad, lane));
});

const queryLod = together(QUAD_SIZE, (inst) => ({ args, invocation }, quad, lane) => {
  const level = new Access(inst, args, invocation).implicitLevel(quad, lane);
  return dataOf([Math.min(Math.max(level, 0), LEVELS - 1), level], inst.type);
});

function onImage(compute: (access: Access, inst: Instruction) => Data): Meaning {
  return single(
    (inst) => (args, invocation) =>
      isDefined(args[0]) ? compute(new Access(inst, args, invocation), inst) : undefined,
  );
}

const sampleExplicit = onImage((access) => access.sample(access.explicitLevel));

const sampleClamped = onImage((access) => {
  const inside = access.coordinate().map((value, axis) => {
    const margin = Math.fround(0.5 / access.texture.size(axis, 0));
    return Math.min(Math.max(value, margin), Math.fround(1 - margin));
  });
  return access.sample(0, inside);
});

const gather = onImage((access, { op, type }) => {
  const { texture, comparison } = access;
  const position = texture.locate(access.coordinate());
  const level = Math.min(Math.max(Math.round(access.optional(Lod)?.[0] ?? 0), 0), LEVELS - 1);
  const [x, y] = texture.inTexels(position, level, access.samplerOffset).map(Math.floor);
  if (!Number.isFinite(x + y + position.layer)) return undefined;
  const offsets = access.optional(ConstOffsets) ?? access.optional(Offsets);
  const channel = op === Op.Gather ? access.operand(EXTRA)[0] : 0;
  const texels = GATHERED.map((corner, index) => {
    const [dx, dy] = offsets?.slice(2 * index) ?? corner;
    return comparison(texture.texel([x + dx, y + dy, position.layer], level, channel));
  });
  return dataOf(texels, type);
});

const fetch = onImage((access, { type }) => {
  const { texture, offset } = access;
  const place = access.operand(COORDINATE).map((value, axis) => value + (offset[axis] ?? 0));
  const [plane] = access.optional(Lod) ?? access.optional(Sample) ?? [0];
  const used = place.slice(0, texture.axes + Number(texture.shape.arrayed));
  if (Number.isNaN(plane) || used.some(Number.isNaN)) return undefined;
  return dataOf(
    Array.from({ length: CHANNELS }, (_, channel) => texture.texel(used, plane, channel)),
    type,
  );
});

const size = onImage((access, { op, type }) => {
  const [level] = op === Op.ImageSizeLod ? access.operand(1) : [0];
  if (!(level >= 0 && level < LEVELS)) return undefined;
  return dataOf(
    Array.from({ length: type.lanes }, (_, axis) => access.texture.size(axis, level)),
    type,
  );
});

function digitsOf(address: number): number[] {
  return [0, 1, 2, 3].map((digit) => Math.floor(address / CHANNELS / RADIX ** digit) % RADIX);
}

function describeTexel(address: number): string {
  const [x, y, z, sample] = digitsOf(address);
  return ` texel (${x}, ${y}, ${z})${sample === 0 ? '' : ` sample ${sample}`} channel ${address % CHANNELS}`;
}

/** A pointer to a texel of a storage image, as a value of `type`. */
function texelAt(handle: Data, image: Type, place: number[], sample: number, type: Type, { run }: Invocation): Pointer {
  if (handle === undefined) throw new Abandoned('uses an undefined image');
  const texture = new Texture(run.inputs, handle as number, image);
  const initial = (address: number, scalar: Type): Bits | undefined => {
    const digits = digitsOf(address);
    return dataOf([texture.texel(digits, digits[3], address % CHANNELS)], scalar) as Bits | undefined;
  };
  const memory = run.storage.observe(run.storage.handleName(handle), describeTexel, initial, handle as number);
  const used = Math.min(texture.coordinates + Number(texture.shape.arrayed), 3);
  const digits = [0, 1, 2].map((axis) => (axis < used ? (place[axis] ?? 0) : 0)).concat(sample);
  const address = digits.reduceRight((high, digit) => high * RADIX + (((digit % RADIX) + RADIX) % RADIX), 0);
  return new Pointer(memory, address * CHANNELS, run.program.layouts.packed(type));
}

function storageTexel(inst: Instruction, args: readonly Data[], type: Type, invocation: Invocation): Pointer {
  const access = new Access(inst, args, invocation);
  const [sample] = access.optional(Sample) ?? [0];
  return texelAt(args[0], inst.operands[0].type, access.operand(COORDINATE), sample, type, invocation);
}

const read = single(
  (inst) => (args, invocation) => loadFrom(storageTexel(inst, args, inst.type, invocation), invocation),
);

/** The channels that the image's format lacks are dropped. */
const write = single((inst) => {
  const [{ type: image }, , { type }] = inst.operands;
  const channels = Math.min(image.image?.format.match(/[rgba](?!m$)/gi)?.length ?? CHANNELS, type.lanes);
  return (args, invocation) => {
    const texel = channels === 1 ? partOf(args[EXTRA], 0) : args[EXTRA];
    storeTo(storageTexel(inst, args, vectorOf(type.scalar, channels), invocation), texel, invocation);
    return undefined;
  };
});

const texelPointer = single(({ type, operands }) => (args, invocation) => {
  const handle = loadFrom(pointerFrom(args[0], operands[0].type, invocation), invocation);
  const place = numbersOf(args[COORDINATE], operands[COORDINATE].type);
  return texelAt(handle, operands[0].type.element, place, Number(args[2]), type.element, invocation).asData;
});

export const IMAGES: Semantics = [
  ...[Op.Sample, Op.SampleDref, Op.SampleProj, Op.SampleProjDref].map((op) => [op, sampleImplicit] as const),
  ...[Op.SampleLod, Op.SampleDrefLod, Op.SampleProjLod, Op.SampleProjDrefLod].map(
    (op) => [op, sampleExplicit] as const,
  ),
  [Op.SampleClamped, sampleClamped],
  [Op.Gather, gather],
  [Op.GatherDref, gather],
  [Op.Fetch, fetch],
  [Op.ImageRead, read],
  [Op.ImageWrite, write],
  [Op.TexelPointer, texelPointer],
  [Op.SampledImage, single(() => (args) => [...args])],
  [Op.ImageOf, single(() => (args) => partOf(args[0], 0))],
  [Op.ImageSize, size],
  [Op.ImageSizeLod, size],
  [Op.ImageLevels, onImage((_, { type }) => dataOf([LEVELS], type))],
  [Op.ImageSamples, onImage(({ texture }, { type }) => dataOf([texture.samples], type))],
  [Op.QueryLod, queryLod],
];
