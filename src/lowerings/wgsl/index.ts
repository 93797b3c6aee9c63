/**
 * Turns a module that was read from WGSL into one that SPIR-V for Vulkan can hold, with the same meaning.
 *
 *     %q = udiv_total %a, %b     %q = udiv %a, (select (ieq %b, 0), 1, %b)
 *
 * It runs before the optimizer, which removes the guards that it can prove idle.
 */

import { hasDecoration } from '../../ir/decorations.ts';
import { PLAIN_DIALECT, WGSL_DIALECT } from '../../ir/dialect.ts';
import { featuresOfVersion } from '../../ir/features.ts';
import type { Module } from '../../ir/module.ts';
import { removeUnreachableFunctions } from '../../passes/module/call-graph.ts';
import { modulePass } from '../../passes/pass.ts';
import { clampIndices } from './bounds.ts';
import { makeBlocks } from './buffers.ts';
import { expandOps } from './expansions.ts';
import { dropWgslLayouts } from './layouts.ts';
import { lowerComputedDefaults, lowerComputedGlobals } from './overrides.ts';
import { inlinePointerArguments } from './pointer-arguments.ts';
import { declareCapabilities, refuseUntranslatable } from './requirements.ts';
import { addIdleEntryPoint, lowerEntryPoints } from './stages.ts';
import { lowerWorkgroupMemory } from './workgroup-memory.ts';

export const lowerWgsl = modulePass(
  { name: 'lower-wgsl', summary: 'Spells out in the terms of SPIR-V what WGSL defines and SPIR-V leaves open.' },
  (context) => {
    const { module, warn } = context;
    if (module.dialect !== WGSL_DIALECT) return false;
    const settable = settableIn(module);
    if (module.entryPoints.length === 0) {
      addIdleEntryPoint(module);
      warn?.('there is no entry point, so the SPIR-V has one that does nothing');
    }
    removeUnreachableFunctions(module);
    refuseUntranslatable(module);
    inlinePointerArguments(context);
    lowerComputedDefaults(module);
    clampIndices(module);
    expandOps(module);
    dropWgslLayouts(module);
    lowerWorkgroupMemory(module);
    makeBlocks(module);
    lowerComputedGlobals(module);
    lowerEntryPoints(module);
    declareCapabilities(module);
    module.dialect = PLAIN_DIALECT;
    module.features &= featuresOfVersion(module.version);
    for (const name of settableIn(module)) settable.delete(name);
    for (const name of settable)
      warn?.(`the override '${name}' is fixed at its default: SPIR-V cannot compute a size that depends on it`);
    return true;
  },
);

function settableIn({ globals }: Module): Set<string | undefined> {
  return new Set(globals.instructions().flatMap((global) => (hasDecoration(global, 'SpecId') ? [global.name] : [])));
}
