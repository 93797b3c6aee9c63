/** What an Adreno driver must put in the constant file of a lowered shader, and where. */
import { roundUp } from '../../analysis/byte-sizes.ts';
import { type Block, blocksOf, descriptorCount, UNBOUNDED_DESCRIPTORS } from '../../analysis/driver-state.ts';
import { gatherInfo } from '../../analysis/shader-info.ts';
import { constantIndex } from '../../ir/constants.ts';
import { type BuiltIn, builtInOf } from '../../ir/decorations.ts';
import { type Instruction, producedBy } from '../../ir/instruction.ts';
import type { EntryPoint, Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import { isDescriptorArray, stepsOf, variableOf } from '../../ir/pointers.ts';
import type { Value } from '../../ir/value.ts';
import { walkModule } from '../../ir/walk.ts';
import { inBindingOrder } from '../access/marks.ts';

/** Dwords for each buffer or image that needs them, in the order of first use. */
export interface ResourceConstants {
  /** A bit for each of the first 32 indices. */
  mask: number;
  count: number;
  readonly offsets: { readonly index: number; readonly offset: number }[];
}

export interface DriverConstants {
  /** One more than the highest block that is still loaded from. */
  ubos: number;
  readonly declaredUbos: number;
  readonly ssboSizes: ResourceConstants;
  readonly imageDims: ResourceConstants;
  /** In dwords. */
  driverParams: number;
  /** Whether the shader writes its stream outputs itself, through pointers. */
  readonly streamsOut: boolean;
}

/** Offsets in vec4s, or `ABSENT`. */
export interface ConstantLayout {
  readonly ubo: number;
  readonly ssboSizes: number;
  readonly imageDims: number;
  readonly driverParam: number;
  readonly tfbo: number;
  readonly immediate: number;
}

export const ABSENT = 0xffffffff;

/** The first GPU with 64-bit pointers, and with stream output in hardware. */
const A5XX = 500;
const IMAGE_DWORDS = 3;
const STREAM_OUT_BUFFERS = 4;
/** The parameters up to the limit on the count of vertices. */
const STREAM_OUT_PARAMS = 2;

/** For each system value that the driver supplies, the dwords up to its last. */
const DRIVER_PARAMS: Readonly<Partial<Record<BuiltIn, number>>> = {
  BaseVertex: 1,
  UserClipPlane: 36,
  NumWorkgroups: 3,
  WorkgroupSize: 7,
};

/** `alsoRead` names system values that a variant may come to read, since all variants share one layout. */
export function scanDriverConstants(
  module: Module,
  entry: EntryPoint,
  gpuId: number,
  alsoRead: readonly BuiltIn[] = [],
): DriverConstants {
  const streamsOut = gpuId < A5XX && gatherInfo(module, entry).streamOutputs > 0;
  const ssbos = blocksOf(module, 'ssbo');
  const images = storageImages(module);
  const found: DriverConstants = {
    ubos: 0,
    declaredUbos: blocksOf(module, 'ubo').reduce((sum, block) => sum + boundCount(block), 0),
    ssboSizes: { mask: 0, count: 0, offsets: [] },
    imageDims: { mask: 0, count: 0, offsets: [] },
    driverParams: streamsOut ? STREAM_OUT_PARAMS : 0,
    streamsOut: streamsOut && entry.stage === 'Vertex',
  };
  const noteParameter = (name: BuiltIn | undefined): void => {
    if (name !== undefined) found.driverParams = Math.max(found.driverParams, DRIVER_PARAMS[name] ?? 0);
  };
  alsoRead.forEach(noteParameter);
  walkModule(module, (inst) => {
    const { op, operands } = inst;
    if (op === Op.LoadSystemValue) noteParameter(builtInOf(inst));
    else if (op === Op.UBO.load)
      found.ubos = Math.max(found.ubos, (constantIndex(operands[0]) ?? found.declaredUbos - 1) + 1);
    else if (op === Op.SsboSize) reserve(found.ssboSizes, ssbosReached(ssbos, operands[0]), 1);
    else if (needsDimensions(inst)) reserve(found.imageDims, imagesReached(images, operands[0]), IMAGE_DWORDS);
  });
  return found;
}

/** `rangeBytes` is what the ranges of uniform buffers take: see `constantRangeBytes`. */
export function layOutConstants(found: DriverConstants, rangeBytes: number, gpuId: number): ConstantLayout {
  const pointerDwords = gpuId < A5XX ? 1 : 2;
  let next = roundUp(rangeBytes / 16, 8);
  const section = (dwords: number): number => {
    const start = next;
    next += Math.ceil(dwords / 4);
    return dwords > 0 ? start : ABSENT;
  };
  return {
    ubo: section(found.ubos > 0 ? found.declaredUbos * pointerDwords : 0),
    ssboSizes: section(found.ssboSizes.count),
    imageDims: section(found.imageDims.count),
    driverParam: section(found.driverParams),
    tfbo: section(found.streamsOut ? STREAM_OUT_BUFFERS * pointerDwords : 0),
    immediate: next,
  };
}

function reserve(constants: ResourceConstants, indices: readonly number[], dwords: number): void {
  const known = new Set(constants.offsets.map(({ index }) => index));
  for (const index of indices) {
    if (known.has(index)) continue;
    if (index < 32) constants.mask = (constants.mask | (1 << index)) >>> 0;
    constants.offsets.push({ index, offset: constants.count });
    constants.count += dwords;
  }
}

/** An unbounded array is bindless, and takes one entry. */
function boundCount({ count }: Block): number {
  return count === UNBOUNDED_DESCRIPTORS ? 1 : count;
}

function indicesIn(block: Block): number[] {
  return Array.from({ length: boundCount(block) }, (_, element) => block.first + element);
}

/** A run-time index may reach any element of any array. */
function ssbosReached(blocks: readonly Block[], index: Value): number[] {
  const known = constantIndex(index);
  if (known !== undefined) return [known];
  return blocks.filter(({ variable }) => isDescriptorArray(variable)).flatMap(indicesIn);
}

function needsDimensions({ op, operands }: Instruction): boolean {
  if (op === Op.ImageWrite || op === Op.TexelPointer) return true;
  return op === Op.ImageSize && operands[0].type.image?.sampled === 2;
}

/** Their driver locations follow their sets and bindings. */
function storageImages(module: Module): Map<Value, Block> {
  const images = new Map<Value, Block>();
  let first = 0;
  for (const variable of inBindingOrder(module.variables().filter(({ type }) => type.mode === 'handle'))) {
    const { element } = variable.type;
    if ((element.kind === 'array' ? element.element : element).image?.sampled !== 2) continue;
    const block = { variable, first, count: descriptorCount(variable) };
    images.set(variable, block);
    first += boundCount(block);
  }
  return images;
}

function imagesReached(images: ReadonlyMap<Value, Block>, image: Value): number[] {
  const pointer = producedBy(image, Op.Load)?.operands[0] ?? image;
  const variable = variableOf(pointer);
  const block = variable && images.get(variable);
  if (block === undefined) return [...images.values()].flatMap(indicesIn);
  const [step] = stepsOf(pointer);
  const element = step && constantIndex(step);
  return element !== undefined && element < boundCount(block) ? [block.first + element] : indicesIn(block);
}
