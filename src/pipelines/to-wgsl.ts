/** Brings a module into the form that the WGSL writer takes. */
import { WGSL_DIALECT } from '../ir/dialect.ts';
import { lowerAlu } from '../lowerings/alu/lower-alu.ts';
import { callsOutOfContinuing } from '../lowerings/driver/calls-out-of-continuing.ts';
import { tex } from '../lowerings/textures/tex.ts';
import {
  wgslBuffers,
  wgslControlFlow,
  wgslEntryPoints,
  wgslFunctions,
  wgslInitializers,
  wgslOperations,
  wgslTextures,
} from '../lowerings/to-wgsl/index.ts';
import { dce } from '../passes/control-flow/dce.ts';
import { removePhis } from '../passes/control-flow/remove-phis.ts';
import { inline } from '../passes/module/inline.ts';
import { removeDeadVariables } from '../passes/variables/remove-dead-variables.ts';
import { splitArrayVars } from '../passes/variables/split-array-vars.ts';
import { splitStructVars } from '../passes/variables/split-struct-vars.ts';
import { varsToSsa } from '../passes/variables/vars-to-ssa.ts';
import { constantFolding, copyProp, deref } from '../passes/visitors.ts';
import { type Condition, ifProgress, type Pipeline, sequence, using, when } from './pipeline.ts';

const TRANSLATING: Condition = {
  label: "the module is not in WGSL's dialect",
  holds: ({ module }) => module.dialect !== WGSL_DIALECT,
};

const INLINE = using(inline, { exhaustive: true });

/** None of these gives a value to what is undefined, which `verify` would then hold against the output. */
const PROMOTE = sequence(deref, splitStructVars, splitArrayVars, varsToSsa);

/** Gives a module the inputs, outputs, overrides, textures and samplers that its WGSL will have. */
export const WGSL_INTERFACE: Pipeline = sequence(
  when(
    TRANSLATING,
    // Then each pointer and handle leads to its variable.
    INLINE,
    ifProgress(callsOutOfContinuing, INLINE),
    using(tex, { lower_txp: ['1D', '2D', '3D'], lower_tg4_offsets: true }),
    wgslEntryPoints,
    PROMOTE,
    dce,
    wgslTextures,
  ),
);

/** Leaves only what WGSL has a way to say. The interface stays, so `verify` can compare after each step. */
export const WGSL_CODE: Pipeline = sequence(
  when(
    TRANSLATING,
    wgslBuffers,
    PROMOTE,
    removePhis,
    copyProp,
    constantFolding,
    dce,
    removeDeadVariables,
    wgslInitializers,
  ),
  wgslOperations,
  using(lowerAlu, { lower_mul_high: true }),
  wgslControlFlow,
);

export const TO_WGSL: Pipeline = sequence(wgslFunctions, WGSL_INTERFACE, WGSL_CODE);
