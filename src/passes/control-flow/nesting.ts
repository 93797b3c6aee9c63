import type { Instruction } from '../../ir/instruction.ts';
import type { Func } from '../../ir/module.ts';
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

/** How many levels a pass may add within each construct of a function, if it is to stay within `MAX_NESTING`. */
export function roomPerLevel({ body }: Func): number {
  return Math.max(0, Math.floor(MAX_NESTING / Math.max(1, nestingOf(body))) - 1);
}

export function depthOf(inst: Instruction): number {
  let depth = 0;
  for (let owner = inst.host.region?.owner; owner !== undefined; owner = owner.region?.owner) depth++;
  return depth;
}
