/**
 * Named departures from `-O`, where its rule of thumb is right for most shaders and wrong for some. None changes what
 * a shader computes. `opt --tune` tries them on real drivers.
 */
import { collapseIfs } from '../passes/control-flow/collapse-ifs.ts';
import { loopUnroll } from '../passes/control-flow/loop-unroll.ts';
import { mergeArms } from '../passes/control-flow/merge-arms.ts';
import { peepholeSelect } from '../passes/control-flow/peephole-select.ts';
import { mergeLoads } from '../passes/memory/merge-loads.ts';
import { computeEarly } from '../passes/motion/compute-early.ts';
import { computeLate } from '../passes/motion/compute-late.ts';
import { gcm } from '../passes/motion/gcm.ts';
import type { Pass, PassOptions } from '../passes/pass.ts';
import { algebraic } from '../passes/values/algebraic.ts';
import { algebraicLate } from '../passes/values/algebraic-late.ts';
import { matrixProducts } from '../passes/values/matrix-products.ts';
import { pairLanes } from '../passes/values/pair-lanes.ts';
import { regroupParams } from '../passes/values/regroup-params.ts';
import { regroupProducts } from '../passes/values/regroup-products.ts';
import { vectorize } from '../passes/values/vectorize.ts';
import { widenLoads } from '../passes/visitors.ts';
import { GENTLE } from './gentle.ts';
import { adjusting, omitting, type Pipeline } from './pipeline.ts';

export interface Tweak {
  /** Two tweaks with one subject exclude each other, and one of `everything` excludes all. */
  readonly subject: string;
  apply(pipeline: Pipeline): Pipeline;
}

function without(subject: string, ...passes: Pass[]): Tweak {
  return { subject, apply: (pipeline) => omitting(pipeline, ({ pass }) => passes.includes(pass)) };
}

function setting<Options extends PassOptions>(subject: string, pass: Pass<Options>, options: Partial<Options>): Tweak {
  return { subject, apply: (pipeline) => adjusting(pipeline, pass, options) };
}

/** In the order of preference, where drivers see no difference. */
export const TWEAKS = {
  'no-regrouping': without('regrouping', regroupProducts),
  'no-hoisting': without('hoisting', gcm),
  'less-hoisting': setting('hoisting', gcm, { room: 0.6 }),
  'more-hoisting': setting('hoisting', gcm, { room: 2 }),
  'more-sinking': setting('sinking', gcm, { moveDown: true }),
  'no-early-moves': without('early moves', computeEarly),
  'no-late-moves': without('late moves', computeLate),
  'no-flattening': without('flattening', peepholeSelect, collapseIfs),
  'more-flattening': setting('flattening', peepholeSelect, { limit: 32, indirectLoads: true }),
  'most-flattening': setting('flattening', peepholeSelect, { limit: 128, indirectLoads: true }),
  'no-arm-merging': without('arms', mergeArms),
  'no-unrolling': without('unrolling', loopUnroll),
  'more-unrolling': setting('unrolling', loopUnroll, { growth: 8 }),
  'no-vectorizing': without('vectorizing', vectorize, matrixProducts, pairLanes, regroupParams),
  'no-load-merging': without('loads', mergeLoads, widenLoads),
  'no-algebra': without('algebra', algebraic, algebraicLate),
  gentle: { subject: 'everything', apply: () => GENTLE },
  'as-is': { subject: 'everything', apply: () => [] },
} satisfies Record<string, Tweak>;

export type TweakName = keyof typeof TWEAKS;

export const TWEAK_NAMES = Object.keys(TWEAKS) as TweakName[];

export function standsAlone(name: TweakName): boolean {
  return TWEAKS[name].subject === 'everything';
}

export function excludes(a: TweakName, b: TweakName): boolean {
  return TWEAKS[a].subject === TWEAKS[b].subject || standsAlone(a) || standsAlone(b);
}
