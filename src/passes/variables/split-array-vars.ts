/**
 * Gives each element of an array variable a variable of its own, if only constants index it.
 *
 *     %p = access %t, 1               %x = load %t_1
 *     %x = load %p
 *
 * Elements that are structs are split too, so that any nest of arrays and structs comes apart in
 * one run. With `withinArrays`, so is an inner level under one that a run-time index keeps.
 */

import { Builder } from '../../ir/builder.ts';
import { Wake } from '../../ir/edit.ts';
import { modulePass } from '../pass.ts';
import { splitVariables } from './splitting.ts';
import { ownModes, variablesOf } from './variables.ts';

export const splitArrayVars = modulePass(
  {
    name: 'split-array-vars',
    summary: 'Gives each element of an array variable a variable of its own, if only constants index it.',
    wakesOn: Wake.Locals,
    defaults: { modes: ['function', 'private'] as readonly string[], withinArrays: false as boolean },
  },
  ({ module }, { modes, withinArrays }) => {
    const arrays = variablesOf(module, ownModes(modes)).filter(({ type }) => type.element.kind === 'array');
    return splitVariables(new Builder(module), arrays, { kinds: ['array', 'struct'], withinArrays });
  },
);
