import type { Instruction } from '../../ir/instruction.ts';
import { MAX_GROWN_NESTING } from '../../ir/limits.ts';
import type { Func } from '../../ir/module.ts';
import type { Region } from '../../ir/region.ts';

/** How many constructs lie around the region's deepest instruction. */
export function nestingOf(region: Region): number {
  let deepest = 0;
  for (let inst = region.firstLandmark; inst !== undefined; inst = inst.nextLandmark) {
    for (let i = 0; i < inst.regions.length; i++) deepest = Math.max(deepest, 1 + nestingOf(inst.regions[i]));
  }
  return deepest;
}

/** How far a pass may push code down within each construct of a function, if all is to stay within `MAX_GROWN_NESTING`. */
export class Headroom {
  private readonly func: Func;
  private levels: number | undefined = undefined;

  constructor(func: Func) {
    this.func = func;
  }

  allows(levels: number): boolean {
    if (levels <= 0) return true;
    this.levels ??= MAX_GROWN_NESTING / Math.max(1, nestingOf(this.func.body)) - 1;
    return levels <= this.levels;
  }
}

export function depthOf(inst: Instruction): number {
  let depth = 0;
  for (let owner = inst.host.region?.owner; owner !== undefined; owner = owner.region?.owner) depth++;
  return depth;
}
