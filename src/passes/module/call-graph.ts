import { resumeFunctionsOf } from '../../analysis/driver-state.ts';
import { isImported, isLibrary, isLinked } from '../../ir/linkage.ts';
import { type Func, isMetadata, type Module } from '../../ir/module.ts';
import { calleesFirst } from '../../ir/walk.ts';

/**
 * The functions that others know of: entry points, imports, exports, resume functions and those that metadata names, or
 * all those of a WGSL library.
 */
export function externalFunctions(module: Module): Func[] {
  const { entryPoints, functions } = module;
  if (entryPoints.length === 0 && module.dialect.exportsFunctions) return [...functions];
  const described = module.globals
    .instructions()
    .flatMap((global) => (isMetadata(global) ? global.opaque.args : []))
    .flatMap((arg) => (arg.kind === 'function' ? [arg.func] : []));
  const entries = entryPoints.map(({ func }) => func);
  return [...entries, ...functions.filter(isLinked), ...described, ...resumeFunctionsOf(module).values()];
}

/** Those that may run, each after its callees. In a module with neither entry points nor linkage, any may. */
function reachableFunctions(module: Module): Func[] {
  if (module.entryPoints.length === 0 && !isLibrary(module)) return calleesFirst(module.functions);
  return calleesFirst(externalFunctions(module).filter((func) => !isImported(func)));
}

export function removeFunctions(module: Module, isRemoved: (func: Func) => boolean): boolean {
  const removed = new Set(module.functions.filter(isRemoved));
  for (const { body } of removed) body.removeFrom(body.first);
  module.functions = module.functions.filter((func) => !removed.has(func));
  return removed.size > 0;
}

export function removeUnreachableFunctions(module: Module): boolean {
  if (module.functions.length <= 1) return false;
  const reachable = new Set(reachableFunctions(module));
  return removeFunctions(module, (func) => !reachable.has(func));
}
