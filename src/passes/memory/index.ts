import type { Pass } from '../pass.ts';

export const memoryPasses: readonly Pass[] = [];
