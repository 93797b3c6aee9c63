/** The runs of passes that several drivers have. */

import { expandFunctions } from '../lowerings/alu/expand-functions.ts';
import { idiv } from '../lowerings/alu/idiv.ts';
import { loadStoreVectorize } from '../lowerings/buffers/load-store-vectorize.ts';
import { callsOutOfContinuing } from '../lowerings/driver/calls-out-of-continuing.ts';
import { switchesToIfs } from '../lowerings/driver/switches-to-ifs.ts';
import { phisToScalar } from '../lowerings/scalar/phis-to-scalar.ts';
import { tex } from '../lowerings/textures/tex.ts';
import { collapseIfs } from '../passes/control-flow/collapse-ifs.ts';
import { dce } from '../passes/control-flow/dce.ts';
import { deadCf } from '../passes/control-flow/dead-cf.ts';
import { dissolveBlocks } from '../passes/control-flow/dissolve-blocks.ts';
import { loopUnroll } from '../passes/control-flow/loop-unroll.ts';
import { peepholeSelect } from '../passes/control-flow/peephole-select.ts';
import { trivialContinues } from '../passes/control-flow/trivial-continues.ts';
import { inline } from '../passes/module/inline.ts';
import { sweep } from '../passes/module/sweep.ts';
import { idivConst } from '../passes/values/idiv-const.ts';
import { constantVars } from '../passes/variables/constant-vars.ts';
import { globalVarsToLocal } from '../passes/variables/global-vars-to-local.ts';
import { outputsToTemporaries } from '../passes/variables/outputs-to-temporaries.ts';
import { removeDeadVariables } from '../passes/variables/remove-dead-variables.ts';
import { shrinkVecArrayVars } from '../passes/variables/shrink-vec-array-vars.ts';
import { splitArrayVars } from '../passes/variables/split-array-vars.ts';
import { varsToSsa } from '../passes/variables/vars-to-ssa.ts';
import { constantFolding, copyProp, cse, deref, widenLoads } from '../passes/visitors.ts';
import type { Item, Pipeline, Step } from '../pipelines/pipeline.ts';
import { ifProgress, loop, quiet, sequence, using } from '../pipelines/pipeline.ts';
import { PROMOTE_VARIABLES } from '../pipelines/portable.ts';
import type { TunedSteps } from './compiler-options.ts';

export const INLINE = using(inline, { exhaustive: true });

/** NIR has no other way to leave early than by ifs. */
const DISSOLVE_BLOCKS = using(dissolveBlocks, { maxMerges: 64 });

/**
 * What Mesa's front ends do before a driver sees the shader, and a first clean-up. Locals and
 * repeated work are cheaper to remove now than after vectors have been split.
 */
export function frontEnd(...onceInlined: Item[]): Pipeline {
  return sequence(
    INLINE,
    ifProgress(callsOutOfContinuing, INLINE),
    sweep,
    ...onceInlined,
    globalVarsToLocal,
    outputsToTemporaries,
    loop(PROMOTE_VARIABLES, widenLoads, constantFolding, cse, deadCf, dce, switchesToIfs, DISSOLVE_BLOCKS),
    expandFunctions,
  );
}

/** Few texture units divide by a projector, or gather at four offsets. */
export const LOWER_TEXTURES = using(tex, { lower_txp: tex.choices?.lower_txp, lower_tg4_offsets: true });

/** A driver spends nothing on a division by zero. */
export const LOWER_DIVISION = sequence(using(idivConst, { minBits: 32 }), using(idiv, { onesByZero: false }));

export const CLEAN_UP = sequence(constantFolding, copyProp, dce, cse);

/** `simplify-if` and `loop-unroll` need the clean-up. */
export const CONTINUES = ifProgress(trivialContinues, copyProp, dce);

export const REMOVE_DEAD_LOCALS = using(removeDeadVariables, { modes: ['function'] });
export const REMOVE_DEAD_TEMPORARIES = using(removeDeadVariables, { modes: ['function', 'private', 'shared'] });

/** A driver's `nir_opt_peephole_select`, which also collapses nested ifs. */
export function select(limit: number, indirectLoads: boolean, expensiveAlu: boolean): Pipeline {
  const limits = { limit, indirectLoads, expensiveAlu, asDriver: true };
  return sequence(using(peepholeSelect, limits), using(collapseIfs, limits));
}

/** A driver allows a loop 26 instructions for each iteration that it allows. */
export function unroll(maxIterations: number): Pipeline {
  return sequence(using(loopUnroll, { maxIterations, maxSize: 32 * maxIterations, when: 'driver' }), DISSOLVE_BLOCKS);
}

export function lateRules(tuned: TunedSteps): Step {
  return loop(ifProgress(tuned.algebraicLate, CLEAN_UP));
}

export const VECTORIZE = using(loadStoreVectorize, { robust: false });

export const SPLIT_PHIS = using(phisToScalar, { all: true });

/** Unrolling leaves local arrays with constant indices. */
export const LOCALS_TO_VALUES = sequence(deref, constantVars, quiet(varsToSsa));

export const TRIM_LOCAL_ARRAYS = sequence(
  using(splitArrayVars, { modes: ['function'] }),
  using(shrinkVecArrayVars, { modes: ['function'] }),
);
