/**
 * Image ops keep SPIR-V's operand order: the image, the coordinate, what else the op always takes,
 * then the optional operands that the literal, a mask of `ImageOperand` bits, announces.
 */
import { F32, I32, sampledImageOf, vectorOf } from '../types.ts';
import type { Value } from '../value.ts';
import { defineOp, Effect, type OpInfo, type Site } from './op.ts';
import {
  always,
  anything,
  type Constraint,
  float,
  floats,
  int,
  ints,
  nothing,
  pointer,
  scalarOrVector,
  stated,
  typed,
} from './signatures.ts';

const { Reads, Writes, Convergent, MayFault } = Effect;

export const ImageOperand = {
  Bias: 0x1,
  Lod: 0x2,
  /** Two operands: the derivatives in x and in y. */
  Grad: 0x4,
  ConstOffset: 0x8,
  Offset: 0x10,
  ConstOffsets: 0x20,
  Sample: 0x40,
  MinLod: 0x80,
  MakeTexelAvailable: 0x100,
  MakeTexelVisible: 0x200,
  NonPrivateTexel: 0x400,
  VolatileTexel: 0x800,
  SignExtend: 0x1000,
  ZeroExtend: 0x2000,
  Nontemporal: 0x4000,
  Offsets: 0x10000,
} as const;

const WITH_OPERANDS = 0x3ff | ImageOperand.Offsets;
const fixedOperands = new Map<OpInfo, number>();

export function operandsAnnounced(mask: number): number {
  let count = mask & ImageOperand.Grad ? 1 : 0;
  for (let bits = mask & WITH_OPERANDS; bits !== 0; bits &= bits - 1) count++;
  return count;
}

/** How many operands an image op takes before its optional ones. Undefined for any other op. */
export function fixedImageOperands(op: OpInfo): number | undefined {
  return fixedOperands.get(op);
}

/** The position among the operands of the optional one that `bit` names, if the instruction has it. */
export function imageOperandIndex(inst: Site & { readonly op: OpInfo }, bit: number): number | undefined {
  const mask = inst.literals[0] ?? 0;
  return mask & bit ? (fixedOperands.get(inst.op) as number) + operandsAnnounced(mask & (bit - 1)) : undefined;
}

const image: Constraint = (type) => type.kind === 'image';
const combined: Constraint = (type) => type.kind === 'sampled_image';
const componentOf = ([{ type }]: readonly Value[]) => (type.kind === 'image' ? type : type.element).element.signless;
const texelOf = (operands: readonly Value[]) => vectorOf(componentOf(operands), 4);

function access(name: string, fixed: readonly Constraint[], usual: typeof nothing, effects: number): OpInfo {
  const isComplete: Constraint = (type, site) =>
    site.operands.length === fixed.length + operandsAnnounced(site.literals[0] ?? 0) &&
    type.scalar === usual(site.operands, site.literals)?.scalar;
  const op = defineOp(name, stated(fixed, isComplete, anything, usual), {
    effects: effects | MayFault,
    expensive: true,
  });
  fixedOperands.set(op, fixed.length);
  return op;
}

/** The level comes from derivatives, or in the `_lod` forms from a `Lod` or `Grad` operand. */
export const Sample = access('sample', [combined, floats], texelOf, Convergent);
export const SampleLod = access('sample_lod', [combined, scalarOrVector], texelOf, 0);
/** The first level, at least half a texel from the edges: WGSL's `textureSampleBaseClampToEdge`. */
export const SampleClamped = access('sample_clamped', [combined, floats], texelOf, 0);
export const SampleDref = access('sample_dref', [combined, floats, float], componentOf, Convergent);
export const SampleDrefLod = access('sample_dref_lod', [combined, floats, float], componentOf, 0);
export const SampleProj = access('sample_proj', [combined, floats], texelOf, Convergent);
export const SampleProjLod = access('sample_proj_lod', [combined, floats], texelOf, 0);
export const SampleProjDref = access('sample_proj_dref', [combined, floats, float], componentOf, Convergent);
export const SampleProjDrefLod = access('sample_proj_dref_lod', [combined, floats, float], componentOf, 0);
/** Convergent, since an extension lets it take its level from derivatives. */
export const Gather = access('gather', [combined, floats, int], texelOf, Convergent);
export const GatherDref = access('gather_dref', [combined, floats, float], texelOf, 0);
export const Fetch = access('fetch', [image, ints], texelOf, 0);
export const ImageRead = access('image_read', [image, ints], texelOf, Reads);
export const ImageWrite = access('image_write', [image, ints, scalarOrVector], nothing, Writes);

export const SampledImage = defineOp(
  'sampled_image',
  stated([image, (type) => type.kind === 'sampler'], combined, undefined, ([source]) => sampledImageOf(source.type)),
);
export const ImageOf = defineOp(
  'image_of',
  typed([combined], ([source]) => source.type.element),
);
/** Operands: a pointer to the image, the coordinate, the sample. For atomics only. */
export const TexelPointer = defineOp('texel_pointer', stated([pointer, ints, int], pointer), { effects: MayFault });

const query = { effects: MayFault };

export const ImageSize = defineOp('image_size', stated([image], ints), query);
export const ImageSizeLod = defineOp('image_size_lod', stated([image, int], ints), query);
export const ImageLevels = defineOp('image_levels', stated([image], int, undefined, always(I32)), query);
export const ImageSamples = defineOp('image_samples', stated([image], int, undefined, always(I32)), query);
export const QueryLod = defineOp('query_lod', stated([combined, floats], floats, undefined, always(vectorOf(F32, 2))), {
  effects: Convergent | MayFault,
});
