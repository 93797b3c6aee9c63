/** Matches the shaders of two runs by file and stage. */
import { type Column, fileAndStage, type Run } from './read-run.ts';
import { escaped } from './write-run.ts';

export interface ShaderName {
  readonly file: string;
  readonly stage: string;
}

/** One metric's values, by index in `shared`. Both are NaN for a shader that is left out of it. */
export interface Series {
  readonly before: Float64Array;
  readonly after: Float64Array;
}

export interface Pairing {
  /** The keys of the shaders in both runs. Most are never shown, so `nameOf` waits until one is. */
  readonly shared: readonly string[];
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

export function pairRuns(before: Run, after: Run, { stages, ignoreLoops }: PairingOptions = {}): Pairing {
  const isChosen = (key: string): boolean => stages === undefined || isOneOf(nameOf(key).stage, stages);
  const shared: string[] = [];
  const lost: ShaderName[] = [];
  const gained: ShaderName[] = [];
  const rows: Rows = { before: [], after: [] };
  const isMatched = new Uint8Array(after.rows.size);
  before.rows.forEach((row, key) => {
    if (!isChosen(key)) return;
    const partner = after.rows.get(key);
    if (partner === undefined) {
      lost.push(nameOf(key));
      return;
    }
    shared.push(key);
    rows.before.push(row);
    rows.after.push(partner);
    isMatched[partner] = 1;
  });
  after.rows.forEach((row, key) => {
    if (!isMatched[row] && isChosen(key)) gained.push(nameOf(key));
  });

  const series = new Map<string, Series>();
  for (const [metric, column] of before.columns) {
    const partner = after.columns.get(metric);
    if (partner !== undefined) series.set(metric, seriesOf(column, partner, rows));
  }
  const leftOut = ignoreLoops ? 0 : leaveOutChangedLoops(series);
  return { shared, series, leftOut, lost: lost.sort(byName), gained: gained.sort(byName) };
}

/** `FS` for `FS SIMD16` and for `FS:main`. */
export function stageFamily(stage: string): string {
  return stage.split(/[ :]/, 1)[0];
}

export function isAffected({ before, after }: Series, shader: number): boolean {
  return before[shader] < after[shader] || before[shader] > after[shader];
}

interface Rows {
  readonly before: number[];
  readonly after: number[];
}

function seriesOf(old: Column, current: Column, rows: Rows): Series {
  const before = new Float64Array(rows.before.length);
  const after = new Float64Array(rows.before.length);
  for (let shader = 0; shader < before.length; shader++) {
    const from = old[rows.before[shader]];
    const to = current[rows.after[shader]];
    const isInBoth = from !== undefined && to !== undefined;
    before[shader] = isInBoth ? from : Number.NaN;
    after[shader] = isInBoth ? to : Number.NaN;
  }
  return { before, after };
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

export function nameOf(key: string): ShaderName {
  const [file, stage] = fileAndStage(escaped(key));
  return { file, stage };
}

function byName(a: ShaderName, b: ShaderName): number {
  return `${a.file} ${a.stage}` < `${b.file} ${b.stage}` ? -1 : 1;
}
