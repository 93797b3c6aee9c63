/** Matches the shaders of two runs by file and stage. */
import type { Keys, ShaderName } from './keys.ts';
import { REMARK, type Run } from './read-run.ts';

/** One metric's values, by index in `shared`. Both are NaN for a shader that is left out of it. */
export interface Series {
  readonly before: Float64Array;
  readonly after: Float64Array;
}

export interface Pairing {
  readonly keys: Keys;
  /** The keys of the shaders in both runs. */
  readonly shared: readonly number[];
  /** The metrics that both runs have, in the first one's order. */
  readonly series: ReadonlyMap<string, Series>;
  /** How many shaders are left out of every metric but `loops`. */
  readonly leftOut: number;
  readonly lost: readonly ShaderName[];
  readonly gained: readonly ShaderName[];
}

export interface PairingOptions {
  readonly stages?: readonly string[];
  /** Compare a shader even if its loop count changed. Unrolling makes it longer, but not slower. */
  readonly ignoreLoops?: boolean;
}

const NONE = -1;

/** The runs have the same `keys`. */
export function pairRuns(before: Run, after: Run, { stages, ignoreLoops }: PairingOptions = {}): Pairing {
  const { keys } = before;
  const [oldRows, newRows] = [lastRows(before), lastRows(after)];
  const [oldShaders, newShaders] = [before, after].map(({ rows }) => new Int32Array(rows.length).fill(NONE));
  const shared: number[] = [];
  const lost: ShaderName[] = [];
  const gained: ShaderName[] = [];
  for (let key = 0; key < keys.count; key++) {
    if (stages !== undefined && !isOneOf(keys.nameOf(key).stage, stages)) continue;
    if (oldRows[key] === NONE) gained.push(keys.nameOf(key));
    else if (newRows[key] === NONE) lost.push(keys.nameOf(key));
    else oldShaders[oldRows[key]] = newShaders[newRows[key]] = shared.push(key) - 1;
  }

  const series = new Map(sharedMetrics(before, after).map((metric) => [metric, blankSeries(shared.length)]));
  fill(before, oldShaders, (metric) => series.get(metric)?.before);
  fill(after, newShaders, (metric) => series.get(metric)?.after);
  for (const values of series.values()) leaveOutHalves(values);
  const leftOut = ignoreLoops ? 0 : leaveOutChangedLoops(series);
  return { keys, shared, series, leftOut, lost: lost.sort(byName), gained: gained.sort(byName) };
}

/** In the first run's order. */
export function sharedMetrics(before: Run, after: Run): string[] {
  const others = new Set(after.metrics);
  return before.metrics.filter((metric) => others.has(metric));
}

/** `FS` for `FS SIMD16` and for `FS:main`. */
export function stageFamily(stage: string): string {
  return stage.split(/[ :]/, 1)[0];
}

export function isAffected({ before, after }: Series, shader: number): boolean {
  return before[shader] < after[shader] || before[shader] > after[shader];
}

function lastRows({ keys, rows }: Run): Int32Array {
  const byKey = new Int32Array(keys.count).fill(NONE);
  for (let row = 0; row < rows.length; row++) byKey[rows[row]] = row;
  return byKey;
}

function blankSeries(length: number): Series {
  return { before: new Float64Array(length).fill(Number.NaN), after: new Float64Array(length).fill(Number.NaN) };
}

/** `shaders` has each row's index in `shared`. */
function fill(run: Run, shaders: Int32Array, valuesOf: (metric: string) => Float64Array | undefined): void {
  const { layouts, figures } = run;
  const columns = run.metrics.map(valuesOf);
  for (let row = 0, at = 0; row < layouts.length; at += layouts[row++].length) {
    if (shaders[row] === NONE) continue;
    const layout = layouts[row];
    for (let index = 0; index < layout.length; index++) {
      const column = layout[index] === REMARK ? undefined : columns[layout[index]];
      if (column !== undefined) column[shaders[row]] = figures[at + index];
    }
  }
}

function leaveOutHalves({ before, after }: Series): void {
  for (let shader = 0; shader < before.length; shader++)
    if (Number.isNaN(before[shader] + after[shader])) before[shader] = after[shader] = Number.NaN;
}

function leaveOutChangedLoops(series: ReadonlyMap<string, Series>): number {
  const loops = series.get('loops');
  if (loops === undefined) return 0;
  const others = [...series.values()].filter((other) => other !== loops);
  let count = 0;
  for (let shader = 0; shader < loops.before.length; shader++) {
    if (!isAffected(loops, shader)) continue;
    for (const { before, after } of others) before[shader] = after[shader] = Number.NaN;
    count++;
  }
  return count;
}

function isOneOf(stage: string, stages: readonly string[]): boolean {
  return stages.includes(stage) || stages.includes(stageFamily(stage));
}

function byName(a: ShaderName, b: ShaderName): number {
  return `${a.file} ${a.stage}` < `${b.file} ${b.stage}` ? -1 : 1;
}
