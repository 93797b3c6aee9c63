import type { Pass } from '../pass.ts';
import { combineStores } from './combine-stores.ts';
import { copyPropVars } from './copy-prop-vars.ts';
import { deadWriteVars } from './dead-write-vars.ts';
import { findArrayCopies } from './find-array-copies.ts';
import { formCopies } from './form-copies.ts';
import { mergeLoads } from './merge-loads.ts';
import { narrowLoads } from './narrow-loads.ts';
import { widenLoads } from './widen-loads.ts';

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
