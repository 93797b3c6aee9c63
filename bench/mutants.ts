/**
 * How often `verify` notices one changed instruction in the optimized form of each shader under a
 * folder, when it compares that with the shader as it came.
 *
 * The change is drawn from all that are possible, whether or not any input reaches them. It is
 * drawn again only if the mutant is invalid, or if `-O` turns it and the unchanged form into the
 * same code, which shows that the change made no difference.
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
import { compareModules, type Verdict } from '../src/verify/index.ts';
import { hashText, mix, Random } from '../src/verify/inputs/hash.ts';
import { KINDS, type Mutation, mutationsOf } from './mutations.ts';
import { printTable, sum } from './table.ts';

type Outcome = 'differs' | 'mismatch' | 'missed';

interface Result {
  readonly folder: string;
  readonly kind: Mutation['kind'];
  readonly outcome: Outcome;
  /** How many mutants were shown equivalent before this one was drawn. */
  readonly equivalents: number;
}

const MAX_DRAWS = 50;

program
  .argument('<folder>')
  .option('--seed <number>', 'chooses the mutants', '0')
  .option('--count <number>', 'how many mutants to make of each shader', '1')
  .option('--every <count>', 'take only every so many shaders', '1')
  .option('--only <pattern>', 'take only the shaders whose paths match', '')
  .option('--verbose', 'list each outcome, and show each missed mutant')
  .parse();
const flags = program.opts<{ seed: string; count: string; every: string; only: string; verbose?: boolean }>();
const root = resolve(process.env.INIT_CWD ?? '', program.args[0]);

const names = readdirSync(root, { recursive: true, encoding: 'utf8' })
  .filter((name) => name.toLowerCase().endsWith('.spv') && new RegExp(flags.only).test(name))
  .sort()
  .filter((_, index) => index % Number(flags.every) === 0);
const results = names.flatMap(tryMutants);
const folders = [...new Set(results.map(({ folder }) => folder))];
printTable(
  `${results.length} mutants of ${names.length} shaders`,
  ['', 'mutants', 'differs', 'or a mismatch', 'equivalents left out'],
  [
    ...folders.map((name) => row(name, ({ folder }) => folder === name)),
    ...KINDS.map((name) => row(name, ({ kind }) => kind === name)),
    row('all', () => true),
  ],
);

function tryMutants(name: string): Result[] {
  const original = readSpirv(readFileSync(join(root, name)));
  const optimized = optimize(original);
  const settled = textOf(optimize(optimized));
  const folder = name.includes(sep) ? name.split(sep)[0] : '.';
  const found: Result[] = [];
  for (let index = 0; index < Number(flags.count); index++) {
    const drawn = drawMutant(optimized, settled, new Random(mix(mix(hashText(name), Number(flags.seed)), index)));
    if (drawn === undefined) break;
    const { mutant, kind, equivalents } = drawn;
    const outcome = outcomeOf(compareModules(original, mutant));
    if (flags.verbose) console.log(`${outcome}: ${name}, mutant ${index}: ${kind}`);
    if (flags.verbose && outcome === 'missed')
      console.log(createPatch(name, textOf(optimized), textOf(mutant), '', '', { context: 4 }).replace(/^[^@]*/, ''));
    found.push({ folder, kind, outcome, equivalents });
  }
  return found;
}

/** `settled` is the text that `-O` makes of `optimized`. */
function drawMutant(
  optimized: Module,
  settled: string,
  random: Random,
): { mutant: Module; kind: Mutation['kind']; equivalents: number } | undefined {
  let equivalents = 0;
  for (let draw = 0; draw < MAX_DRAWS; draw++) {
    const mutant = cloneModule(optimized);
    const mutations = mutationsOf(mutant);
    if (mutations.length === 0) return undefined;
    const { kind, apply } = random.pick(mutations);
    apply(random);
    if (!isValid(mutant)) continue;
    if (textOf(optimize(mutant)) !== settled) return { mutant, kind, equivalents };
    equivalents++;
  }
  return undefined;
}

function outcomeOf(verdict: Verdict): Outcome {
  if (verdict.kind === 'differs') return 'differs';
  return verdict.kind === 'inconclusive' && verdict.mismatch !== undefined ? 'mismatch' : 'missed';
}

function optimize(original: Module): Module {
  const module = cloneModule(original);
  runPipeline(OPTIMIZE, { ...DEFAULT_SETTINGS, module });
  return module;
}

function textOf(module: Module): string {
  return printModule(module, { valueNames: false, locations: false });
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
  const share = (...outcomes: Outcome[]): string => {
    const count = sum(chosen, ({ outcome }) => Number(outcomes.includes(outcome)));
    return chosen.length === 0 ? '-' : `${((100 * count) / chosen.length).toFixed(1)}%`;
  };
  return [name, chosen.length, share('differs'), share('differs', 'mismatch'), sum(chosen, (one) => one.equivalents)];
}
