import type { Pass } from '../pass.ts';

export const valuePasses: readonly Pass[] = [];
