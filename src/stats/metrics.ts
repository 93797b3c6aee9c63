import type { Metrics } from '../targets/target.ts';

/** The figures of one entry point: one line of a run file. */
export interface ShaderStatistics {
  readonly file: string;
  /** `VS`, `FS`, `CS`, … Where a file has several entry points of one stage, `:` and the name follow. */
  readonly stage: string;
  /** The target whose model gave the metrics, which are then estimates. Without one they are facts about the SPIR-V. */
  readonly estimatedFor?: string;
  readonly metrics: Metrics;
}
