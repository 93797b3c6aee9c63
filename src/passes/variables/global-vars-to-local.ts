/**
 * Moves a private variable into the entry point that uses it.
 *
 *     %g = var private f32, 1.0       fn main() { %g = var function f32;  store %g, 1.0;  … }
 *
 * Any other function may run twice, and must then find what it left. Several entry points each
 * get a variable, since no invocation runs two. A table that is never written stays global, where
 * it needs no code to fill it.
 */

import { Builder } from '../../ir/builder.ts';
import { noteHeir } from '../../ir/debug/info.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { accessesOf } from '../../ir/pointers.ts';
import type { Region } from '../../ir/region.ts';
import { bodyOf } from '../../ir/region.ts';
import { modulePass } from '../pass.ts';
import { bodiesRunOnce, declareLike, retypePaths, variablesOf, writes } from './variables.ts';

export const globalVarsToLocal = modulePass(
  { name: 'global-vars-to-local', summary: 'Moves a private variable into the entry point that uses it.' },
  ({ module }) => {
    const builder = new Builder(module);
    let runOnce: Set<Region> | undefined;
    let progress = false;
    // Last first, as each goes to the very start of its function.
    for (const variable of variablesOf(module, ['private']).reverse()) {
      const accesses = accessesOf(variable);
      if (accesses === undefined || accesses.length === 0) continue;
      if (variable.operands.length > 0 && !accesses.some((access) => writes(access, variable))) continue;
      runOnce ??= bodiesRunOnce(module);
      if (!accesses.every((access) => runOnce?.has(bodyOf(access)))) continue;
      localize(builder, variable);
      progress = true;
    }
    return progress;
  },
);

function localize(builder: Builder, variable: Instruction): void {
  const locals = new Map<Region, Instruction>();
  while (variable.firstUse !== undefined) {
    const use = variable.firstUse;
    const body = bodyOf(use.user);
    let local = locals.get(body);
    if (local === undefined) {
      local = declareLike(builder.atStart(body), variable, 'function', variable.type.element);
      if (variable.operands.length > 0) builder.store(local, variable.operands[0]);
      locals.set(body, local);
      noteHeir(builder.module.debug, variable, local, []);
    }
    use.user.redirect(use, local);
  }
  for (const local of locals.values()) retypePaths(local);
  variable.remove();
}
