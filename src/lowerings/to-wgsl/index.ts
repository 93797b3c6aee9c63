/** Brings a module into the form that the WGSL writer takes. It runs after the optimizer, and only the writer follows. */
import type { Module } from '../../ir/module.ts';
import { isWgsl } from '../../ir/wgsl.ts';
import { dce } from '../../passes/control-flow/dce.ts';
import { removePhis } from '../../passes/control-flow/remove-phis.ts';
import { removeUnreachableFunctions } from '../../passes/module/call-graph.ts';
import { inline } from '../../passes/module/inline.ts';
import { DEFAULT_SETTINGS, type Pass, type PassContext } from '../../passes/pass.ts';
import { removeDeadVariables } from '../../passes/variables/remove-dead-variables.ts';
import { splitArrayVars } from '../../passes/variables/split-array-vars.ts';
import { splitStructVars } from '../../passes/variables/split-struct-vars.ts';
import { varsToSsa } from '../../passes/variables/vars-to-ssa.ts';
import { constantFolding, copyProp, deref } from '../../passes/visitors.ts';
import { tex } from '../textures/tex.ts';
import { layOutBuffers } from './buffers.ts';
import { lowerControlFlow } from './control-flow.ts';
import { checkLimits } from './limits.ts';
import { lowerOperations } from './operations.ts';
import { returnOutputs } from './outputs.ts';
import { deferInitializers, mergeSharedIds } from './overrides.ts';
import { spellOutPushArrays } from './push-constants.ts';
import { adaptEntryPoints } from './stages.ts';
import { splitTextures } from './textures.ts';

/** None of these gives a value to what is undefined, which `verify` would then hold against the output. */
const FIND_HANDLES: readonly Pass[] = [deref, splitStructVars, splitArrayVars, varsToSsa, dce];

const CLEAN_UP: readonly Pass[] = [
  deref,
  splitStructVars,
  splitArrayVars,
  varsToSsa,
  removePhis,
  copyProp,
  constantFolding,
  dce,
  removeDeadVariables,
];

export function lowerForWgsl(module: Module): void {
  removeUnreachableFunctions(module);
  if (!isWgsl(module)) {
    adaptInterface(module);
    spellOutPushArrays(module);
    layOutBuffers(module);
    for (const pass of CLEAN_UP) pass.run(contextOf(module), pass.defaults);
    deferInitializers(module);
    checkLimits(module);
  }
  lowerOperations(module);
  lowerControlFlow(module);
  returnOutputs(module);
}

/** Gives a SPIR-V module the inputs, outputs, overrides, textures and samplers that its WGSL will have. The IR stays valid. */
export function adaptInterface(module: Module): void {
  const context = contextOf(module);
  // Then each pointer and handle leads to its variable.
  inline.run(context, { ...inline.defaults, exhaustive: true });
  tex.run(context, { ...tex.defaults, lower_txp: ['1D', '2D', '3D'], lower_tg4_offsets: true });
  adaptEntryPoints(module);
  mergeSharedIds(module);
  for (const pass of FIND_HANDLES) pass.run(context, pass.defaults);
  splitTextures(module);
}

function contextOf(module: Module): PassContext {
  return { ...DEFAULT_SETTINGS, floatMode: 'exact', module };
}
