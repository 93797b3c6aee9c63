/** The figures of `--time-passes`. */

interface PassTime {
  readonly milliseconds: number;
  readonly runs: number;
  /** The runs that changed something. */
  readonly changes: number;
}

export type PassTimes = Map<string, PassTime>;

export function timed(times: PassTimes, name: string, run: () => boolean): boolean {
  const start = performance.now();
  const progress = run();
  addTime(times, name, { milliseconds: performance.now() - start, runs: 1, changes: Number(progress) });
  return progress;
}

export function addTime(times: PassTimes, name: string, time: PassTime): void {
  const { milliseconds = 0, runs = 0, changes = 0 } = times.get(name) ?? {};
  times.set(name, {
    milliseconds: milliseconds + time.milliseconds,
    runs: runs + time.runs,
    changes: changes + time.changes,
  });
}

/** The slowest pass first. */
export function describeTimes(times: PassTimes): string {
  const sorted = [...times].sort(([, a], [, b]) => b.milliseconds - a.milliseconds);
  const total = sorted.reduce((sum, [, time]) => sum + time.milliseconds, 0);
  const rows = sorted.map(([name, { milliseconds, runs, changes }]) =>
    row(name, milliseconds.toFixed(1), `${((100 * milliseconds) / total).toFixed(1)}%`, runs, changes),
  );
  return [row('pass', 'ms', 'share', 'runs', 'changed'), ...rows, row('total', total.toFixed(1), '', '', '')].join(
    '\n',
  );
}

function row(name: string, ...figures: (string | number)[]): string {
  return `${figures.map((figure) => String(figure).padStart(9)).join('')}  ${name}`;
}
