import type { Pass } from '../pass.ts';
import { inline } from './inline.ts';
import { shrinkSignatures } from './shrink-signatures.ts';
import { sweep } from './sweep.ts';

export const modulePasses: readonly Pass[] = [inline, shrinkSignatures, sweep];
