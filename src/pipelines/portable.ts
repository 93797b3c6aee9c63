/** The pipelines whose output suits any driver. */

import { isRelaxed } from '../analysis/float-freedom.ts';
import { collapseIfs } from '../passes/control-flow/collapse-ifs.ts';
import { dce } from '../passes/control-flow/dce.ts';
import { deadCf } from '../passes/control-flow/dead-cf.ts';
import { dissolveBlocks } from '../passes/control-flow/dissolve-blocks.ts';
import { loopUnroll } from '../passes/control-flow/loop-unroll.ts';
import { mergeArms } from '../passes/control-flow/merge-arms.ts';
import { peepholeSelect } from '../passes/control-flow/peephole-select.ts';
import { removePhis } from '../passes/control-flow/remove-phis.ts';
import { simplifyIf } from '../passes/control-flow/simplify-if.ts';
import { simplifySwitch } from '../passes/control-flow/simplify-switch.ts';
import { threadBranches } from '../passes/control-flow/thread-branches.ts';
import { trivialContinues } from '../passes/control-flow/trivial-continues.ts';
import { combineStores } from '../passes/memory/combine-stores.ts';
import { copyPropVars } from '../passes/memory/copy-prop-vars.ts';
import { deadWriteVars } from '../passes/memory/dead-write-vars.ts';
import { mergeLoads } from '../passes/memory/merge-loads.ts';
import { inline } from '../passes/module/inline.ts';
import { shrinkSignatures } from '../passes/module/shrink-signatures.ts';
import { sweep } from '../passes/module/sweep.ts';
import { computeEarly } from '../passes/motion/compute-early.ts';
import { computeLate } from '../passes/motion/compute-late.ts';
import { gcm } from '../passes/motion/gcm.ts';
import { algebraic } from '../passes/values/algebraic.ts';
import { algebraicLate } from '../passes/values/algebraic-late.ts';
import { eraseUnused } from '../passes/values/erase-unused.ts';
import { intrinsics } from '../passes/values/intrinsics.ts';
import { matrixProducts } from '../passes/values/matrix-products.ts';
import { mediump } from '../passes/values/mediump.ts';
import { pairLanes } from '../passes/values/pair-lanes.ts';
import { phiPrecision } from '../passes/values/phi-precision.ts';
import { regroupParams } from '../passes/values/regroup-params.ts';
import { regroupProducts } from '../passes/values/regroup-products.ts';
import { shrinkVectors } from '../passes/values/shrink-vectors.ts';
import { submatrices } from '../passes/values/submatrices.ts';
import { transposes } from '../passes/values/transposes.ts';
import { undef } from '../passes/values/undef.ts';
import { vectorize } from '../passes/values/vectorize.ts';
import { constantVars } from '../passes/variables/constant-vars.ts';
import { globalVarsToLocal } from '../passes/variables/global-vars-to-local.ts';
import { outputsToTemporaries } from '../passes/variables/outputs-to-temporaries.ts';
import { readInPlace } from '../passes/variables/read-in-place.ts';
import { removeDeadVariables } from '../passes/variables/remove-dead-variables.ts';
import { splitArrayVars } from '../passes/variables/split-array-vars.ts';
import { splitStructVars } from '../passes/variables/split-struct-vars.ts';
import { varsToSsa } from '../passes/variables/vars-to-ssa.ts';
import { constantFolding, copyProp, cse, deref, narrowLoads, widenLoads } from '../passes/visitors.ts';
import { type Condition, ifProgress, loop, type Pipeline, type Step, sequence, using, when } from './pipeline.ts';

const RELAXED_FLOATS: Condition = { label: 'floats are relaxed', holds: ({ floatMode }) => isRelaxed(floatMode) };
const FAST_FLOATS: Condition = { label: 'the float mode is fast', holds: ({ floatMode }) => floatMode === 'fast' };

/** Turns variables into values, as far as that goes. The targets start with it too. */
export const PROMOTE_VARIABLES = sequence(
  deref,
  splitStructVars,
  splitArrayVars,
  varsToSsa,
  constantVars,
  readInPlace,
  removePhis,
  copyProp,
  using(narrowLoads, { lanes: false }),
);

/** The engine's turn. It costs next to nothing once it has settled. */
const SIMPLIFY_VALUES = loop(widenLoads, eraseUnused, cse, copyProp, algebraic, removePhis);

/** These look only at what has changed. */
const SIMPLIFY_CODE = loop(
  PROMOTE_VARIABLES,
  SIMPLIFY_VALUES,
  deadCf,
  trivialContinues,
  simplifySwitch,
  dissolveBlocks,
  using(simplifyIf, { invert: false }),
  mergeArms,
  using(peepholeSelect, { limit: 8, expensiveAlu: true, expensiveCost: 4, perLane: true }),
  threadBranches,
  using(collapseIfs, { perLane: true }),
);

/** The rest look at whole functions and seldom find anything, so they wait for those. */
const simplify = (unroll: 'gain' | 'size'): Step =>
  loop(
    SIMPLIFY_CODE,
    constantFolding,
    copyPropVars,
    deadWriteVars,
    using(combineStores, { partial: false }),
    dce,
    using(loopUnroll, { when: unroll }),
    shrinkSignatures,
    removeDeadVariables,
  );

/** These weigh what would die with each rewrite, so they want code that has settled. */
const SHORTEN_VECTOR_CODE = loop(
  using(undef, { partialVectors: false }),
  transposes,
  when(RELAXED_FLOATS, regroupProducts),
  vectorize,
  matrixProducts,
  submatrices,
  pairLanes,
  regroupParams,
  using(shrinkVectors, { mayGrow: false }),
  copyProp,
  cse,
);

function portable(inlining: Step, cleanUp: Step): Pipeline {
  const shorten = loop(ifProgress(SHORTEN_VECTOR_CODE, cleanUp));
  const hoist = using(gcm, { valueNumber: true, moveDown: false });
  return sequence(
    inlining,
    globalVarsToLocal,
    outputsToTemporaries,
    cleanUp,
    ifProgress(intrinsics, cleanUp),
    shorten,
    // Hoisting brings equal code together, and empties arms.
    ifProgress(hoist, cleanUp, shorten),
    when(FAST_FLOATS, ifProgress(mediump, phiPrecision, algebraic, cse, dce)),
    hoist,
    // A late rule can expose an early one, which may in turn undo a late one.
    ifProgress(algebraicLate, ifProgress(algebraic, algebraicLate), copyProp, cse, dce),
    // These hide loads from the passes above.
    ifProgress(mergeLoads, mergeLoads, cse, hoist),
    narrowLoads,
    // Last, since no pass keeps an order.
    computeEarly,
    computeLate,
    sweep,
  );
}

/** `-O`: the least work on the GPU, and no growth without a gain. */
export const OPTIMIZE: Pipeline = portable(using(inline), simplify('gain'));

/** `-Os`: the fewest bytes. It inlines and unrolls only where that is no larger. */
export const OPTIMIZE_SIZE: Pipeline = portable(using(inline, { budget: 0 }), simplify('size'));

const headStart = (inlining: Step): Pipeline =>
  sequence(inlining, globalVarsToLocal, loop(PROMOTE_VARIABLES, SIMPLIFY_VALUES));

/** What each of those can do before constants are specialized, with nothing to regret once they are. */
export const HEAD_STARTS: ReadonlyMap<Pipeline, Pipeline> = new Map([
  [OPTIMIZE, headStart(using(inline))],
  [OPTIMIZE_SIZE, headStart(using(inline, { budget: 0 }))],
]);
