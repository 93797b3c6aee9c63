import type { Pass } from '../pass.ts';
import { copyPropVars } from './copy-prop-vars.ts';
import { deadWriteVars } from './dead-write-vars.ts';

export const memoryPasses: readonly Pass[] = [copyPropVars, deadWriteVars];
