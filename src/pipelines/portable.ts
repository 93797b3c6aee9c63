/** The pipelines whose output suits any driver. */
import { type Pipeline, sequence } from './pipeline.ts';

/** `-O`: the least work on the GPU, and no growth without a gain. */
export const OPTIMIZE: Pipeline = sequence();

/** `-Os`: the fewest bytes. */
export const OPTIMIZE_SIZE: Pipeline = sequence();
