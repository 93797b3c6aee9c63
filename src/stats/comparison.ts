import type { Pairing } from './pairing.ts';
import type { Change, Summary } from './summary.ts';

/** One change on several GPUs, by their names. */
export type Comparisons = ReadonlyMap<string, Comparison>;

/** All that a format shows. */
export interface Comparison extends Pairing {
  /** Of the metrics to show. */
  readonly summaries: readonly Summary[];
  /** The target whose model gave each run's figures. */
  readonly estimatedFor: { readonly before?: string; readonly after?: string };
  /** The real driver that gave each run's figures, if either has one. */
  readonly compiledBy?: { readonly before?: string; readonly after?: string };
  /** CPU time, if both runs give it. */
  readonly seconds?: Change;
  /** Leave out the lists of shaders. */
  readonly summaryOnly: boolean;
  /** Metrics that did not change have been left out of `summaries`. */
  readonly changesOnly: boolean;
}
