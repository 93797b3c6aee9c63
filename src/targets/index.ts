import { adreno } from './adreno/index.ts';
import { agx } from './agx/index.ts';
import { gallium } from './gallium/index.ts';
import { intel } from './intel/index.ts';
import { llvmpipe } from './llvmpipe/index.ts';
import { radeonsi } from './radeonsi/index.ts';
import { radv } from './radv/index.ts';
import type { Target } from './target.ts';
import { v3d } from './v3d/index.ts';

/** A new target is a folder, and a name here. */
export const TARGETS: readonly Target[] = [gallium, v3d, intel, ...adreno, agx, radeonsi, llvmpipe, radv];

export const TARGET_NAMES = TARGETS.map(({ name }) => name);
