/**
 * Gives each member of a struct variable a variable of its own.
 *
 *     %p = access %s, 1               %x = load %s_b
 *     %x = load %p
 *
 * A member that has to stay in memory then no longer keeps the others there. A variable that is
 * only ever moved whole stays whole, and so does one whose own address escapes.
 */

import { Builder } from '../../ir/builder.ts';
import { Wake } from '../../ir/edit.ts';
import { modulePass } from '../pass.ts';
import { splitVariables } from './splitting.ts';
import { ownModes, variablesOf } from './variables.ts';

export const splitStructVars = modulePass(
  {
    name: 'split-struct-vars',
    summary: 'Gives each member of a struct variable a variable of its own.',
    wakesOn: Wake.Locals,
    defaults: { modes: ['function', 'private'] as readonly string[], withinArrays: false as boolean },
  },
  ({ module }, { modes, withinArrays }) =>
    splitVariables(new Builder(module), variablesOf(module, ownModes(modes)), { kinds: ['struct'], withinArrays }),
);
