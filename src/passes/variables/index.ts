import type { Pass } from '../pass.ts';
import { deref } from '../visitors.ts';
import { constantVars } from './constant-vars.ts';
import { globalVarsToLocal } from './global-vars-to-local.ts';
import { outputsToTemporaries } from './outputs-to-temporaries.ts';
import { readInPlace } from './read-in-place.ts';
import { removeDeadVariables } from './remove-dead-variables.ts';
import { removeUnusedIoVars } from './remove-unused-io-vars.ts';
import { shrinkVecArrayVars } from './shrink-vec-array-vars.ts';
import { splitArrayVars } from './split-array-vars.ts';
import { splitStructVars } from './split-struct-vars.ts';
import { varsToSsa } from './vars-to-ssa.ts';

export const variablePasses: readonly Pass[] = [
  constantVars,
  deref,
  globalVarsToLocal,
  outputsToTemporaries,
  readInPlace,
  removeDeadVariables,
  removeUnusedIoVars,
  shrinkVecArrayVars,
  splitArrayVars,
  splitStructVars,
  varsToSsa,
];
