import type { Pass } from '../pass.ts';

export const variablePasses: readonly Pass[] = [];
