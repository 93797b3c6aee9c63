import type { Pass } from '../pass.ts';
import { deref } from './deref.ts';
import { globalVarsToLocal } from './global-vars-to-local.ts';
import { removeDeadVariables } from './remove-dead-variables.ts';
import { splitArrayVars } from './split-array-vars.ts';
import { splitStructVars } from './split-struct-vars.ts';
import { varsToSsa } from './vars-to-ssa.ts';

export const variablePasses: readonly Pass[] = [
  deref,
  globalVarsToLocal,
  removeDeadVariables,
  splitArrayVars,
  splitStructVars,
  varsToSsa,
];
