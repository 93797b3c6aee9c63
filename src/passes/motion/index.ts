import type { Pass } from '../pass.ts';

export const motionPasses: readonly Pass[] = [];
