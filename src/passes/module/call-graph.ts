import { resumeFunctionsOf } from '../../analysis/driver-state.ts';
import { hasDecoration } from '../../ir/decorations.ts';
import type { Func, Module } from '../../ir/module.ts';
import { calleesFirst } from '../../ir/walk.ts';

/** The functions that are run from outside: entry points, exports and resume functions, or all those of a library. */
export function externalFunctions(module: Module): Func[] {
  const { entryPoints, functions } = module;
  if (entryPoints.length === 0 && module.dialect.exportsFunctions) return [...functions];
  const exported = functions.filter((func) => hasDecoration(func, 'LinkageAttributes'));
  return [...entryPoints.map(({ func }) => func), ...exported, ...resumeFunctionsOf(module).values()];
}

/** Those that may run, each after its callees. In a module with no entry point, any may. */
function reachableFunctions(module: Module): Func[] {
  return calleesFirst(module.entryPoints.length === 0 ? module.functions : externalFunctions(module));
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
