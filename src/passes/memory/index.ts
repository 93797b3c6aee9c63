import type { Pass } from '../pass.ts';
import { narrowLoads, widenLoads } from '../visitors.ts';
import { combineStores } from './combine-stores.ts';
import { copyPropVars } from './copy-prop-vars.ts';
import { deadWriteVars } from './dead-write-vars.ts';
import { findArrayCopies } from './find-array-copies.ts';
import { formCopies } from './form-copies.ts';
import { mergeLoads } from './merge-loads.ts';

export const memoryPasses: readonly Pass[] = [
  combineStores,
  copyPropVars,
  deadWriteVars,
  findArrayCopies,
  formCopies,
  mergeLoads,
  narrowLoads,
  widenLoads,
];
