/** A class of machine instructions that cost the same. */
export interface Form {
  /** Cycles until its result can be read. 1 by default. */
  readonly latency?: number;
  /** Whether the hardware waits for the result by itself. Otherwise nops fill the time. */
  readonly isInterlocked?: boolean;
  /** Cycles after which it reads each source, or before which if negative. The last serves for the rest. */
  readonly readDelays?: readonly number[];
  /** For dual issue, the sets of ports that it can issue on, as masks. By default it takes them all. */
  readonly ports?: readonly number[];
  readonly bytes?: number;
  /** Its result is held once for all invocations. */
  readonly isScalar?: boolean;
  /** What it cannot take as a source. `shared` is a constant or a scalar register. */
  readonly refuses?: 'literals' | 'shared';
  /** The counter on which a reader of its result must wait first. */
  readonly counter?: Counter;
}

export interface Counter {
  /** If not, a wait has to drain the counter. */
  readonly isInOrder: boolean;
}
