import { known } from '../compile/names.ts';
import { checkTypes } from '../compile/options.ts';
import { textOf } from '../formats/detect.ts';
import { BurnishError } from '../ir/error.ts';
import { checkSize, MAX_RUN_BYTES } from '../ir/limits.ts';
import type { Comparison } from '../stats/comparison.ts';
import { asHtml } from '../stats/formats/html/page.ts';
import { sideBySide } from '../stats/formats/html/side-by-side.ts';
import { inTurn } from '../stats/formats/in-turn.ts';
import { asJson } from '../stats/formats/json.ts';
import { asMarkdown } from '../stats/formats/markdown.ts';
import { asRadeonsi } from '../stats/formats/radeonsi.ts';
import { asShaderDb } from '../stats/formats/shader-db.ts';
import { Keys } from '../stats/keys.ts';
import { isPlain } from '../stats/line-shape.ts';
import type { ShaderStatistics } from '../stats/metrics.ts';
import { pairRuns, sharedMetrics, stageFamily } from '../stats/pairing.ts';
import { metricNamed, type Run, readRun } from '../stats/read-run.ts';
import { hasChanged, summarize } from '../stats/summary.ts';
import { writeRun } from '../stats/write-run.ts';

/** A run file, as a string or its bytes, or what `statistics` gave for each shader. */
export type RunInput = string | Uint8Array | readonly ShaderStatistics[];

export type ReportFormat = 'shader-db' | 'radeonsi' | 'markdown' | 'json' | 'html';

export interface ReportOptions {
  /** The runs' names, for messages. */
  readonly beforeFile?: string;
  readonly afterFile?: string;
  readonly format?: ReportFormat;
  /** Show these, in this order. The default is all that both runs have. */
  readonly metrics?: readonly string[];
  /** Compare only the shaders of these stages. */
  readonly stages?: readonly string[];
  /** Leave out the lists of shaders. */
  readonly summaryOnly?: boolean;
  /** Leave out the metrics that did not change. */
  readonly changesOnly?: boolean;
  /** Compare a shader even if its loop count changed. */
  readonly ignoreLoops?: boolean;
}

export interface ReportResult {
  readonly output: string;
  /** How many shaders are in both runs. */
  readonly shared: number;
  /** How many shaders are hurt in each metric that both runs have, shown or not. */
  readonly hurt: Readonly<Record<string, number>>;
}

const FORMATS: Record<ReportFormat, (comparison: Comparison) => string | Uint8Array> = {
  'shader-db': asShaderDb,
  radeonsi: asRadeonsi,
  markdown: asMarkdown,
  json: asJson,
  html: asHtml,
};

const OPTION_TYPES: Record<keyof ReportOptions, string> = {
  beforeFile: 'string',
  afterFile: 'string',
  format: 'string',
  metrics: 'object',
  stages: 'object',
  summaryOnly: 'boolean',
  changesOnly: 'boolean',
  ignoreLoops: 'boolean',
};

/** Compares two runs. */
export function report(before: RunInput, after: RunInput, options: ReportOptions = {}): ReportResult {
  checkTypes(options, OPTION_TYPES);
  const { output, shared, hurt } = reportOn(readRuns(before, after, options), options);
  return { output: textOf(output), shared, hurt };
}

export function readRuns(before: RunInput, after: RunInput, { beforeFile, afterFile }: ReportOptions): [Run, Run] {
  const keys = new Keys();
  const runs: [Run, Run] = [runOf(before, beforeFile, keys), runOf(after, afterFile, keys)];
  if (sharedMetrics(...runs).length > 0) return runs;
  const [old, current] = runs.map(({ metrics }) => metrics);
  throw new BurnishError(`the runs share no metric: one has ${old.join(', ')}; the other ${current.join(', ')}`);
}

export type Counts = Omit<ReportResult, 'output'>;

interface RawResult extends Counts {
  /** A long report is made as bytes, and can go to a file as they are. */
  readonly output: string | Uint8Array;
}

/** Any error is one in the options. */
export function reportOn(runs: readonly [Run, Run], options: ReportOptions): RawResult {
  const write = FORMATS[formatIn(options)];
  checkChoices([runs], options);
  const { comparison, ...counts } = compare(runs, options);
  return { output: write(comparison), ...counts };
}

/** For one change on several GPUs, which need not have the same metrics or stages. */
export function reportOnSeveral(
  gpus: ReadonlyMap<string, readonly [Run, Run]>,
  options: ReportOptions,
): { output: string; counts: ReadonlyMap<string, Counts> } {
  const format = formatIn(options);
  checkChoices([...gpus.values()], options);
  const counts = new Map(Array.from(gpus, ([name, runs]) => [name, compare(runs, options)]));
  const comparisons = new Map(Array.from(counts, ([name, { comparison }]) => [name, comparison]));
  if (format === 'html') return { output: sideBySide(comparisons), counts };
  const reports = Array.from(comparisons, ([name, one]) => [name, textOf(FORMATS[format](one))] as const);
  return { output: inTurn(reports, format), counts };
}

function formatIn({ format = 'shader-db' }: ReportOptions): ReportFormat {
  return known('format', format, Object.keys(FORMATS) as ReportFormat[]);
}

function checkChoices(pairs: readonly (readonly [Run, Run])[], { metrics, stages }: ReportOptions): void {
  if (![metrics, stages].every((names) => names === undefined || Array.isArray(names)))
    throw new BurnishError("options 'metrics' and 'stages' must be lists of names");
  if (stages !== undefined)
    checkStages(
      stages,
      pairs.map(([{ keys }]) => keys),
    );
  for (const name of metrics ?? []) knownMetric(name, [...new Set(pairs.flatMap((runs) => sharedMetrics(...runs)))]);
}

function compare([before, after]: readonly [Run, Run], options: ReportOptions): Counts & { comparison: Comparison } {
  const { metrics, summaryOnly = false, changesOnly = false } = options;
  const pairing = pairRuns(before, after, options);
  const all = Array.from(pairing.series, ([metric, series]) => summarize(metric, series));
  const chosen = metrics?.flatMap((name) => all.filter(({ metric }) => metric === metricNamed(name))) ?? all;
  const compiledBy = { before: before.compiledBy, after: after.compiledBy };
  const comparison = {
    ...pairing,
    summaries: changesOnly ? chosen.filter(hasChanged) : chosen,
    estimatedFor: { before: before.estimatedFor, after: after.estimatedFor },
    compiledBy: (compiledBy.before ?? compiledBy.after) === undefined ? undefined : compiledBy,
    seconds:
      before.seconds === undefined || after.seconds === undefined
        ? undefined
        : { before: before.seconds, after: after.seconds },
    summaryOnly,
    changesOnly,
  };
  const hurt = Object.fromEntries(all.map((summary) => [summary.metric, summary.hurt.shaders.length]));
  return { comparison, shared: pairing.shared.length, hurt };
}

export function knownMetric(name: string, metrics: readonly string[]): string {
  return known('metric', metricNamed(name), metrics);
}

function runOf(input: RunInput, file: string | undefined, keys: Keys): Run {
  if (typeof input === 'string' || ArrayBuffer.isView(input)) {
    checkSize('the run', input.length, MAX_RUN_BYTES, file);
    return readRun(typeof input === 'string' || isPlain(input) ? input : textOf(input), { file, keys });
  }
  if (Array.isArray(input) && input.every((shader) => shader?.metrics !== undefined))
    return readRun(writeRun(input), { file, keys });
  throw new BurnishError("a run is a run file's text or bytes, or a flat list of statistics", undefined, file);
}

function checkStages(stages: readonly string[], all: readonly Keys[]): void {
  const present = new Set(
    all.flatMap((keys) => Array.from({ length: keys.count }, (_, key) => keys.nameOf(key).stage)),
  );
  const valid = [...new Set([...present].flatMap((stage) => [stageFamily(stage), stage]))];
  for (const stage of stages) known('stage', stage, valid);
}
