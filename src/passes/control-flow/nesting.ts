import type { Region } from '../../ir/region.ts';

/** Passes keep constructs within this depth, a little under the 1023 that SPIR-V allows. */
export const MAX_NESTING = 1000;

/** How many constructs lie around the region's deepest instruction. */
export function nestingOf(region: Region): number {
  let deepest = 0;
  for (let inst = region.first; inst !== undefined; inst = inst.next) {
    for (let i = 0; i < inst.regions.length; i++) deepest = Math.max(deepest, 1 + nestingOf(inst.regions[i]));
  }
  return deepest;
}
