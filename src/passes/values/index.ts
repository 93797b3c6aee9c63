import type { Pass } from '../pass.ts';
import { copyProp } from './copy-prop.ts';
import { cse } from './cse.ts';

export const valuePasses: readonly Pass[] = [copyProp, cse];
