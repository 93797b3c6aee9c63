import { hasDecoration } from '../ir/decorations.ts';
import type { Module } from '../ir/module.ts';
import { isWgsl } from '../ir/wgsl.ts';
import { adaptInterface } from '../lowerings/to-wgsl/index.ts';
import { lowerWgsl } from '../lowerings/wgsl/index.ts';
import { DEFAULT_SETTINGS } from '../passes/pass.ts';
import { guarded } from './faults.ts';

/** Prepares a module that came from WGSL to be written as SPIR-V, and leaves any other alone. Gives the warnings. */
export function lowerForSpirv(module: Module, file: string | undefined): string[] {
  if (!isWgsl(module)) return [];
  const settable = (): (string | undefined)[] =>
    module.globals.instructions().flatMap((global) => (hasDecoration(global, 'SpecId') ? [global.name] : []));
  const before = settable();
  const warnings =
    module.entryPoints.length > 0 ? [] : ['there is no entry point, so the SPIR-V has one that does nothing'];
  guarded(`pass ${lowerWgsl.name}`, file, () => lowerWgsl.run({ ...DEFAULT_SETTINGS, module }, {}));
  const after = new Set(settable());
  for (const name of before.filter((override) => !after.has(override)))
    warnings.push(`the override '${name}' is fixed at its default: SPIR-V cannot compute a size that depends on it`);
  return warnings;
}

/** Gives the original the interface that its translation has, so that the two can be compared. */
export function matchFormat(original: Module, changed: Module, file: string | undefined): void {
  if (!isWgsl(changed)) lowerForSpirv(original, file);
  else if (!isWgsl(original)) guarded('the lowering for WGSL', file, () => adaptInterface(original));
}
