/**
 * The steps of `pipelines/to-wgsl.ts`. They hold only in its order, so a pass list cannot name them.
 * None stands in a loop, and those that declare variables anew always count as a change.
 */
import { removeUnreachableFunctions } from '../../passes/module/call-graph.ts';
import { modulePass } from '../../passes/pass.ts';
import { layOutBuffers } from './buffers.ts';
import { lowerControlFlow } from './control-flow.ts';
import { checkLimits } from './limits.ts';
import { lowerOperations } from './operations.ts';
import { deferInitializers, mergeSharedIds } from './overrides.ts';
import { spellOutPushArrays } from './push-constants.ts';
import { adaptEntryPoints } from './stages.ts';
import { splitTextures } from './textures.ts';

export const wgslFunctions = modulePass(
  { name: 'wgsl-functions', summary: 'Removes the functions that no entry point reaches.' },
  ({ module }) => removeUnreachableFunctions(module),
);

export const wgslEntryPoints = modulePass(
  { name: 'wgsl-entry-points', summary: 'Gives entry points the inputs, outputs and overrides that WGSL allows.' },
  ({ module }) => {
    adaptEntryPoints(module);
    mergeSharedIds(module);
    return true;
  },
);

export const wgslTextures = modulePass(
  { name: 'wgsl-textures', summary: 'Splits combined images into textures and samplers.' },
  ({ module }) => {
    splitTextures(module);
    return true;
  },
);

export const wgslBuffers = modulePass(
  { name: 'wgsl-buffers', summary: 'Gives buffers and push constants types that WGSL lays out in the same way.' },
  ({ module }) => {
    spellOutPushArrays(module);
    layOutBuffers(module);
    return true;
  },
);

export const wgslInitializers = modulePass(
  {
    name: 'wgsl-initializers',
    summary: "Stores the initial values that WGSL cannot declare, and checks WGSL's limits.",
  },
  ({ module }) => {
    const progress = deferInitializers(module);
    checkLimits(module);
    return progress;
  },
);

export const wgslOperations = modulePass(
  { name: 'wgsl-operations', summary: 'Spells out the ops that WGSL lacks.' },
  ({ module }) => lowerOperations(module),
);

export const wgslControlFlow = modulePass(
  { name: 'wgsl-control-flow', summary: 'Replaces the kills, fall-through and breaks that WGSL lacks.' },
  ({ module }) => lowerControlFlow(module),
);
