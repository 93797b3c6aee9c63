/** The page's workers, each started by its first task. They are apart so that no slow task holds up a quick one. */
import { Background } from './background.ts';
import type { Differ } from './diff.worker.ts';
import type { Optimizer } from './optimizer.worker.ts';
import type { Artist } from './picture.worker.ts';

const spawnOptimizer = (): Worker => new Worker(new URL('./optimizer.worker.ts', import.meta.url), { type: 'module' });

export const optimizing = new Background<Optimizer>(spawnOptimizer);
export const verifying = new Background<Optimizer>(spawnOptimizer);
export const measuring = new Background<Optimizer>(spawnOptimizer);
export const listing = new Background<Optimizer>(spawnOptimizer);
export const drawing = new Background<Artist>(
  () => new Worker(new URL('./picture.worker.ts', import.meta.url), { type: 'module' }),
);
export const diffing = new Background<Differ>(
  () => new Worker(new URL('./diff.worker.ts', import.meta.url), { type: 'module' }),
);
