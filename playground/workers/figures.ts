/** The statistics of a run, before and after. */
import { bytesOf } from '../../src/formats/detect.ts';
import { type Shader, type StatisticsOptions, statistics } from '../../src/index.ts';
import { OUTPUT_FORMATS } from '../session/languages.ts';
import { TARGET_TITLES } from '../session/targets.ts';
import { type Outcome, outcomeOf } from './outcome.ts';
import type { Run } from './run.ts';

export interface Change {
  readonly name: string;
  readonly before: number;
  readonly after: number;
}

/** Of one entry point. */
export interface Figures {
  readonly stage: string;
  readonly metrics: readonly Change[];
}

export interface Sizes {
  readonly raw: Change;
  readonly gzipped: Change;
}

/** These are of the whole file, and not of an entry point. */
const FILE_METRICS = ['bytes', 'code-bytes'];

export function figuresOf(run: Run): Figures[] {
  const { input, file, output, settings } = run;
  if (settings.target !== '') return estimatesOf(run, settings.target);
  // Only GLSL takes its stage from the name.
  const outputFile = OUTPUT_FORMATS[settings.output].to === 'glsl' ? file : undefined;
  return compared([input, { file, optimize: false }], [output, { file: outputFile, optimize: false }], FILE_METRICS);
}

/** For each target, its model's leading figure, over all entry points. */
export async function figuresOfTargets(run: Run): Promise<Map<string, Outcome<Change>>> {
  const all = new Map<string, Outcome<Change>>();
  for (const target of Object.keys(TARGET_TITLES))
    all.set(target, await outcomeOf(() => total(estimatesOf(run, target).map(({ metrics }) => metrics[0]))));
  return all;
}

export async function sizesOf(input: Shader, output: Shader): Promise<Sizes> {
  const [before, after] = [bytesOf(input), bytesOf(output)];
  return {
    raw: { name: 'bytes', before: before.length, after: after.length },
    gzipped: { name: 'gzipped', before: await gzippedSize(before), after: await gzippedSize(after) },
  };
}

/** What the driver makes of the input, and of the optimized shader. Under a target there is none, and `-O` stands in. */
function estimatesOf({ input, file, settings }: Run, target: string): Figures[] {
  const { pipeline, passList, floatMode } = settings;
  const passes = settings.target !== '' ? '-O' : pipeline === 'list' ? passList : pipeline;
  return compared([input, { file, target, floatMode }], [input, { file, target, floatMode, passes }]);
}

type Measured = [Shader, StatisticsOptions];

function compared(before: Measured, after: Measured, omitted: readonly string[] = []): Figures[] {
  const old = statistics(...before).shaders;
  if (old.length === 0) throw new Error('it has no entry point');
  return statistics(...after).shaders.map(({ stage, metrics }, index) => {
    const own = old.find((shader) => shader.stage === stage) ?? old[index];
    const names = Object.keys(metrics).filter((name) => !omitted.includes(name));
    return { stage, metrics: names.map((name) => ({ name, before: own.metrics[name], after: metrics[name] })) };
  });
}

function total(changes: readonly Change[]): Change {
  const sum = (side: 'before' | 'after'): number => changes.reduce((all, change) => all + change[side], 0);
  return { name: changes[0].name, before: sum('before'), after: sum('after') };
}

async function gzippedSize(bytes: Uint8Array): Promise<number> {
  const packed = new Blob([bytes as BlobPart]).stream().pipeThrough(new CompressionStream('gzip'));
  return (await new Response(packed).arrayBuffer()).byteLength;
}
