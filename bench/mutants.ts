/**
 * How often `verify` notices one changed instruction, for each shader under a folder.
 *
 * The change is drawn from all that are possible, whether or not any input reaches them. It is
 * drawn again only if the mutant is invalid, or if `-O` turns it and the original into the same
 * code, which shows that the instruction was dead or the change made no difference.
 */
import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import { program } from 'commander';
import { createPatch } from 'diff';
import { readSpirv } from '../src/formats/spirv/index.ts';
import { printModule } from '../src/formats/text/index.ts';
import { cloneModule } from '../src/ir/clone.ts';
import type { Module } from '../src/ir/module.ts';
import { InvalidIrError, validate } from '../src/ir/validate.ts';
import { DEFAULT_SETTINGS } from '../src/passes/pass.ts';
import { OPTIMIZE } from '../src/pipelines/portable.ts';
import { runPipeline } from '../src/pipelines/runner.ts';
import { compareModules } from '../src/verify/index.ts';
import { hashText, mix, Random } from '../src/verify/inputs/hash.ts';
import { KINDS, type Mutation, mutationsOf } from './mutations.ts';
import { printTable, sum } from './table.ts';

interface Result {
  readonly folder: string;
  readonly kind: Mutation['kind'];
  readonly isNoticed: boolean;
  /** How many mutants were shown equivalent before this one was drawn. */
  readonly equivalents: number;
}

const MAX_DRAWS = 50;

program
  .argument('<folder>')
  .option('--seed <number>', 'chooses the mutants', '0')
  .option('--every <count>', 'take only every so many shaders', '1')
  .option('--verbose', 'show what each missed mutant does to the optimized code')
  .parse();
const flags = program.opts<{ seed: string; every: string; verbose?: boolean }>();
const root = resolve(process.env.INIT_CWD ?? '', program.args[0]);

const names = readdirSync(root, { recursive: true, encoding: 'utf8' })
  .filter((name) => name.toLowerCase().endsWith('.spv'))
  .sort()
  .filter((_, index) => index % Number(flags.every) === 0);
const results = names.flatMap((name) => tryMutant(name) ?? []);
const folders = [...new Set(results.map(({ folder }) => folder))];
printTable(
  `Mutants of ${results.length} shaders; ${names.length - results.length} more have nothing to change`,
  ['', 'mutants', 'noticed', 'share', 'equivalents left out'],
  [
    ...folders.map((name) => row(name, ({ folder }) => folder === name)),
    ...KINDS.map((name) => row(name, ({ kind }) => kind === name)),
    row('all', () => true),
  ],
);

function tryMutant(name: string): Result | undefined {
  const original = readSpirv(readFileSync(join(root, name)));
  const optimized = optimizedText(original);
  const random = new Random(mix(hashText(name), Number(flags.seed)));
  let equivalents = 0;
  for (let draw = 0; draw < MAX_DRAWS; draw++) {
    const mutant = cloneModule(original);
    const mutations = mutationsOf(mutant);
    if (mutations.length === 0) return undefined;
    const { kind, apply } = random.pick(mutations);
    apply(random);
    if (!isValid(mutant)) continue;
    if (optimizedText(mutant) === optimized) {
      equivalents++;
      continue;
    }
    const verdict = compareModules(original, mutant).kind;
    if (flags.verbose && verdict !== 'differs') {
      console.log(createPatch(name, optimized, optimizedText(mutant), verdict, kind, { context: 2 }));
    }
    return {
      folder: name.includes(sep) ? name.split(sep)[0] : '.',
      kind,
      isNoticed: verdict === 'differs',
      equivalents,
    };
  }
  return undefined;
}

function optimizedText(original: Module): string {
  const module = cloneModule(original);
  runPipeline(OPTIMIZE, { ...DEFAULT_SETTINGS, module });
  return printModule(module, { valueNames: false });
}

function isValid(module: Module): boolean {
  try {
    validate(module);
    return true;
  } catch (error) {
    if (error instanceof InvalidIrError) return false;
    throw error;
  }
}

function row(name: string, belongs: (result: Result) => boolean): (string | number)[] {
  const chosen = results.filter(belongs);
  const noticed = sum(chosen, ({ isNoticed }) => Number(isNoticed));
  const share = chosen.length === 0 ? '-' : `${((100 * noticed) / chosen.length).toFixed(1)}%`;
  return [name, chosen.length, noticed, share, sum(chosen, ({ equivalents }) => equivalents)];
}
