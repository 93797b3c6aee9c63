/** Runs for tests. */

/** Two runs of one metric, from each shader's values before and after. */
export function runsOf(metric: string, pairs: readonly (readonly number[])[]): [string, string] {
  const run = (side) => pairs.map((pair, index) => `s${index} - FS shader: ${pair[side]} ${metric}\n`).join('');
  return [run(0), run(1)];
}

/** `total` in `count` whole shares that are as equal as can be. */
export function shares(total: number, count: number): number[] {
  return Array.from({ length: count }, (_, index) => Math.floor(total / count) + Number(index < total % count));
}
