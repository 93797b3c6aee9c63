/** The pipelines whose output suits any driver. */
import { dce } from '../passes/control-flow/dce.ts';
import { deadCf } from '../passes/control-flow/dead-cf.ts';
import { peepholeSelect } from '../passes/control-flow/peephole-select.ts';
import { removePhis } from '../passes/control-flow/remove-phis.ts';
import { copyPropVars } from '../passes/memory/copy-prop-vars.ts';
import { deadWriteVars } from '../passes/memory/dead-write-vars.ts';
import { inline } from '../passes/module/inline.ts';
import { sweep } from '../passes/module/sweep.ts';
import { copyProp } from '../passes/values/copy-prop.ts';
import { cse } from '../passes/values/cse.ts';
import { deref } from '../passes/variables/deref.ts';
import { globalVarsToLocal } from '../passes/variables/global-vars-to-local.ts';
import { removeDeadVariables } from '../passes/variables/remove-dead-variables.ts';
import { splitArrayVars } from '../passes/variables/split-array-vars.ts';
import { splitStructVars } from '../passes/variables/split-struct-vars.ts';
import { varsToSsa } from '../passes/variables/vars-to-ssa.ts';
import { loop, type Pipeline, sequence } from './pipeline.ts';

/** `-O`: the least work on the GPU, and no growth without a gain. */
export const OPTIMIZE: Pipeline = sequence(
  inline,
  globalVarsToLocal,
  loop(
    deref,
    splitStructVars,
    splitArrayVars,
    varsToSsa,
    removePhis,
    copyProp,
    cse,
    copyPropVars,
    deadWriteVars,
    deadCf,
    dce,
    peepholeSelect,
    removeDeadVariables,
  ),
  sweep,
);

/** `-Os`: the fewest bytes. */
export const OPTIMIZE_SIZE: Pipeline = OPTIMIZE;
