import { type Block, blockAt, blocksOf, constantRangeBytes, constantRangesOf } from '../../analysis/driver-state.ts';
import { decorationNumber } from '../../ir/decorations.ts';
import type { Module } from '../../ir/module.ts';
import {
  ABSENT,
  layOutConstants,
  type ResourceConstants,
  scanDriverConstants,
} from '../../lowerings/buffers/adreno-constants.ts';
import { USER_CLIP_PLANE } from '../../lowerings/fixed-function/clip-vs.ts';
import type { ConstantFile, ResourceSlot } from '../target.ts';

/** The entry points of a module share one file. A module with none has no file. */
export function constantFileOf(module: Module, gpuId: number): ConstantFile | undefined {
  const vertex = module.entryPoints.find(({ stage }) => stage === 'Vertex');
  const entry = vertex ?? module.entryPoints.at(0);
  if (entry === undefined) return undefined;
  // Any variant of a vertex shader may read the planes, and variants share their layout.
  const found = scanDriverConstants(module, entry, gpuId, vertex === undefined ? [] : [USER_CLIP_PLANE]);
  const layout = layOutConstants(found, constantRangeBytes(module), gpuId);
  const present = (offset: number): number | null => (offset === ABSENT ? null : offset);
  return {
    ranges: rangesOf(module),
    sections: {
      ubo: present(layout.ubo),
      ssboSizes: present(layout.ssboSizes),
      imageDims: present(layout.imageDims),
      driverParam: present(layout.driverParam),
      tfbo: present(layout.tfbo),
      immediate: layout.immediate,
    },
    ubos: layout.ubo === ABSENT ? 0 : found.declaredUbos,
    ssboSizes: slotsOf(found.ssboSizes),
    imageDims: slotsOf(found.imageDims),
    driverParams: found.driverParams,
  };
}

function rangesOf(module: Module): ConstantFile['ranges'] {
  const blocks = blocksOf(module, 'ubo');
  return constantRangesOf(module).map(({ block, start, end, fileOffset }) => {
    const { variable, first } = blockAt(blocks, block) as Block;
    const [set, binding] = (['DescriptorSet', 'Binding'] as const).map((kind) => decorationNumber(variable, kind) ?? 0);
    return { set, binding, element: block - first, start, end, vec4: fileOffset / 16 };
  });
}

function slotsOf({ offsets }: ResourceConstants): ResourceSlot[] {
  return offsets.map(({ index, offset }) => ({ index, dword: offset }));
}
