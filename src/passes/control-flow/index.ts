import type { Pass } from '../pass.ts';

export const controlFlowPasses: readonly Pass[] = [];
