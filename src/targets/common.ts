/** The runs of passes that several drivers have. */

import { expandFunctions } from '../lowerings/alu/expand-functions.ts';
import { idiv } from '../lowerings/alu/idiv.ts';
import { callsOutOfContinuing } from '../lowerings/driver/calls-out-of-continuing.ts';
import { tex } from '../lowerings/textures/tex.ts';
import { dce } from '../passes/control-flow/dce.ts';
import { deadCf } from '../passes/control-flow/dead-cf.ts';
import { dissolveBlocks } from '../passes/control-flow/dissolve-blocks.ts';
import { peepholeSelect } from '../passes/control-flow/peephole-select.ts';
import { simplifySwitch } from '../passes/control-flow/simplify-switch.ts';
import { trivialContinues } from '../passes/control-flow/trivial-continues.ts';
import { inline } from '../passes/module/inline.ts';
import { sweep } from '../passes/module/sweep.ts';
import { globalVarsToLocal } from '../passes/variables/global-vars-to-local.ts';
import { outputsToTemporaries } from '../passes/variables/outputs-to-temporaries.ts';
import { removeDeadVariables } from '../passes/variables/remove-dead-variables.ts';
import { shrinkVecArrayVars } from '../passes/variables/shrink-vec-array-vars.ts';
import { splitArrayVars } from '../passes/variables/split-array-vars.ts';
import { constantFolding, copyProp, cse } from '../passes/visitors.ts';
import type { Item, Pipeline, Step } from '../pipelines/pipeline.ts';
import { ifProgress, loop, sequence, using } from '../pipelines/pipeline.ts';
import { PROMOTE_VARIABLES } from '../pipelines/portable.ts';
import type { TunedSteps } from './compiler-options.ts';

export const INLINE = using(inline, { exhaustive: true });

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
    loop(PROMOTE_VARIABLES, constantFolding, cse, deadCf, dce, simplifySwitch, dissolveBlocks),
    expandFunctions,
  );
}

/** Few texture units divide by a projector, or gather at four offsets. */
export const LOWER_TEXTURES = using(tex, { lower_txp: tex.choices?.lower_txp, lower_tg4_offsets: true });

/** A driver spends nothing on a division by zero. */
export const LOWER_DIVISION = using(idiv, { onesByZero: false });

export const CLEAN_UP = sequence(constantFolding, copyProp, dce, cse);

/** `simplify-if` and `loop-unroll` need the clean-up. */
export const CONTINUES = ifProgress(trivialContinues, copyProp, dce);

export const REMOVE_DEAD_LOCALS = using(removeDeadVariables, { modes: ['function'] });
export const REMOVE_DEAD_TEMPORARIES = using(removeDeadVariables, { modes: ['function', 'private', 'shared'] });

export function select(limit: number, indirectLoads: boolean, expensiveAlu: boolean): Step {
  return using(peepholeSelect, { limit, indirectLoads, expensiveAlu });
}

export function lateRules(tuned: TunedSteps): Step {
  return loop(ifProgress(tuned.algebraicLate, CLEAN_UP));
}

export const TRIM_LOCAL_ARRAYS = sequence(
  using(splitArrayVars, { modes: ['function'] }),
  using(shrinkVecArrayVars, { modes: ['function'] }),
);
