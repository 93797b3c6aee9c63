import type { Pass } from '../pass.ts';

export const modulePasses: readonly Pass[] = [];
