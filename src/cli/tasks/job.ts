import type { Source } from '../files.ts';

export interface Job {
  readonly source: Source;
}

/** What to look at along the way. */
export interface Probes {
  /** Names of passes, or `all`. */
  readonly printAfter?: readonly string[];
  readonly printConstantFile?: boolean;
  readonly timePasses?: boolean;
  readonly validateAfterAll?: boolean;
  readonly verify?: boolean;
}
