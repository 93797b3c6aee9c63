/**
 * Holds a model's run file against a real compiler's, over the shaders that both have.
 *
 *     npm run bench:accuracy -- REAL.txt MODEL.txt
 */
import { readFileSync } from 'node:fs';
import jstat from 'jstat';
import { fileAndStage } from '../src/stats/keys.ts';
import { figuresByKey, readRun } from '../src/stats/read-run.ts';
import { printTable } from './table.ts';

const WANTED_CORRELATION = 0.95;
/** The real compiler's name for a metric, then the model's. */
const METRICS = [
  ['instructions', 'instructions'],
  ['bytes', 'Code Size'],
];

const paths = process.argv.slice(2);
if (paths.length !== 2) throw new Error('give two run files: the real compiler’s, then the model’s');
const [real, model] = paths.map((path) => figuresByKey(readRun(readFileSync(path, 'utf8'), { file: path })));
const shared = [...real.keys()].filter((key) => model.has(key));
const stages = [...new Set(shared.map((key) => fileAndStage(key)[1]))];

for (const [realName, modelName] of METRICS) {
  const groups = [['all', shared] as const, ...stages.map((stage) => [stage, ofStage(stage)] as const)];
  printTable(
    `${modelName}, on ${shared.length} of the real compiler's ${real.size} shaders`,
    ['stage', 'shaders', 'rank correlation', 'median error', 'median bias', '90th percentile'],
    groups.map(([name, keys]) => {
      const [truths, estimates] = [figures(real, realName, keys), figures(model, modelName, keys)];
      const correlation = jstat.spearmancoeff(truths, estimates);
      if (name === 'all' && realName === 'instructions' && !(correlation >= WANTED_CORRELATION)) process.exitCode = 1;
      const errors = estimates.map((estimate, index) => estimate / truths[index] - 1);
      const sizes = errors.map(Math.abs);
      const shares = [jstat.median(sizes), jstat.median(errors), jstat.percentile(sizes, 0.9)];
      return [name, keys.length, correlation.toFixed(3), ...shares.map((share) => `${(100 * share).toFixed(1)}%`)];
    }),
  );
}

function ofStage(stage: string): string[] {
  return shared.filter((key) => fileAndStage(key)[1] === stage);
}

function figures(run: ReturnType<typeof figuresByKey>, metric: string, keys: readonly string[]): number[] {
  return keys.map((key) => {
    const figure = run.get(key)?.[metric];
    if (figure === undefined) throw new Error(`a run file has no ${metric} for ${key}`);
    return figure;
  });
}
