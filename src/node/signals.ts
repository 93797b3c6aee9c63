/** The signals that ask a process to stop, with the status that a shell gives one that they ended. */
const EXIT_STATUS = { SIGHUP: 129, SIGINT: 130, SIGTERM: 143 } as const;

type StopSignal = keyof typeof EXIT_STATUS;

const STOP_SIGNALS = Object.keys(EXIT_STATUS) as StopSignal[];

/** Calls `stop` in the place of ending the process, until the function that this returns is called. */
export function onStopSignal(stop: (signal: StopSignal, status: number) => void): () => void {
  const listener = (signal: StopSignal): void => stop(signal, EXIT_STATUS[signal]);
  for (const signal of STOP_SIGNALS) process.on(signal, listener);
  return () => {
    for (const signal of STOP_SIGNALS) process.off(signal, listener);
  };
}

/** For work that must clean up after itself: a signal that comes meanwhile ends the process afterwards. */
export function uninterrupted<T>(work: () => T): T {
  if (process.listenerCount('SIGINT') > 0) return work();
  const release = onStopSignal((signal) => {
    release();
    process.kill(process.pid, signal);
  });
  try {
    return work();
  } finally {
    // Signals are delivered once in each turn of the event loop, and this turn's moment may have passed.
    setImmediate(() => setImmediate(release));
  }
}
