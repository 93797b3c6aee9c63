import type { Metrics } from '../targets/target.ts';

/** The figures of one entry point: one line of a run file. */
export interface ShaderStatistics {
  readonly file: string;
  /** `VS`, `FS`, `CS`, … Where a file has several entry points of one stage, `:` and the name follow. */
  readonly stage: string;
  /** The target whose model gave the metrics, which are then estimates. With neither this nor a driver they are facts about the SPIR-V. */
  readonly estimatedFor?: string;
  /** The real driver that gave the metrics, with its GPU and version. */
  readonly compiledBy?: string;
  readonly metrics: Metrics;
}

/** The metrics that tell how many invocations run at once, as drivers name them. Only in these is more better. */
export const OCCUPANCY = /^(threads|thread-count|width)$|dispatch-width|waves|warps|occupancy|subgroups-per/i;
