/** What must hold of every random program. */
import { protectFloats } from '../../src/analysis/float-protection.ts';
import { readSpirv, writeSpirv } from '../../src/formats/spirv/index.ts';
import { parseModule, printModule } from '../../src/formats/text/index.ts';
import { cloneModule } from '../../src/ir/clone.ts';
import type { Module } from '../../src/ir/module.ts';
import { validate } from '../../src/ir/validate.ts';
import { ALL_PASSES } from '../../src/passes/index.ts';
import { DEFAULT_SETTINGS, type FloatMode, type Pass } from '../../src/passes/pass.ts';
import { type PassStep, type Pipeline, using } from '../../src/pipelines/pipeline.ts';
import { OPTIMIZE, OPTIMIZE_SIZE } from '../../src/pipelines/portable.ts';
import { runPipeline } from '../../src/pipelines/runner.ts';
import { compareModules, type Verdict } from '../../src/verify/index.ts';
import { expectValidSpirv } from '../support/khronos.ts';
import type { Dice } from './dice.ts';
import { shrink } from './shrink.ts';

/** Inputs for each comparison. Another program finds more faults than further inputs do. */
const RUNS = 6;
/** More than a generated program takes. Shrinking makes endless loops, which must be given up quickly. */
const STEP_LIMIT = 40_000;

/** Something done to a program that must keep it valid, and keep what it does. */
export interface Treatment {
  readonly name: string;
  readonly floatMode: FloatMode;
  /** It gives the program in another language, which need not have its decorations. */
  readonly isTranslation?: boolean;
  /** May change the module that it is given. Undefined means that there is nothing new to compare. */
  apply(module: Module): Module | undefined;
  /** The same with a step left out, for shrinking. */
  readonly simpler?: () => Treatment[];
}

export const textRoundTrip: Treatment = {
  name: 'printing and parsing',
  floatMode: 'exact',
  apply(module) {
    const text = printModule(module);
    const parsed = parseModule(text);
    if (printModule(parsed) !== text) throw new Error('the text prints differently once parsed');
    return parsed;
  },
};

export function spirvRoundTrip(asksSpirvVal: boolean): Treatment {
  return {
    name: 'writing and reading SPIR-V',
    floatMode: 'exact',
    apply(module) {
      const bytes = writeSpirv(module);
      if (asksSpirvVal) expectValidSpirv(bytes);
      return readSpirv(bytes);
    },
  };
}

/** Now and then a switch among its options is thrown. */
function randomStep(pass: Pass, dice: Dice): PassStep {
  const switches = Object.entries(pass.defaults).filter(([, value]) => typeof value === 'boolean' && dice.chance(0.3));
  return using(pass, Object.fromEntries(switches.map(([key, value]) => [key, !value])));
}

function stepName({ pass, options }: PassStep): string {
  const changed = Object.keys(options).filter((key) => options[key] !== pass.defaults[key]);
  return pass.name + changed.map((key) => `[${key}=${options[key]}]`).join('');
}

/** A step that is told to fuse does so in the default mode too, as a target does. */
function promisedBy(steps: readonly PassStep[], floatMode: FloatMode): FloatMode {
  return floatMode === 'default' && steps.some(({ options }) => options.fuseFma) ? 'relaxed' : floatMode;
}

export function passAlone(pass: Pass, dice: Dice): Treatment {
  const floatMode = randomFloatMode(dice);
  const step = randomStep(pass, dice);
  return {
    name: stepName(step),
    floatMode: promisedBy([step], floatMode),
    apply(module) {
      protectFloats(module);
      const before = printModule(module);
      const progress = optimize(module, [step], floatMode);
      if (progress === (printModule(module) === before))
        throw new Error(`it says, wrongly, that progress is ${progress}`);
      return progress ? module : undefined;
    },
  };
}

export function randomOrder(dice: Dice): Treatment {
  return passesInOrder(
    dice.several(2, 30, () => randomStep(dice.pick(ALL_PASSES), dice)),
    randomFloatMode(dice),
  );
}

function passesInOrder(passes: readonly PassStep[], floatMode: FloatMode): Treatment {
  return {
    name: passes.map(stepName).join(),
    floatMode: promisedBy(passes, floatMode),
    apply: (module) => (optimize(module, passes, floatMode) ? module : undefined),
    simpler: () => passes.map((_, index) => passesInOrder(passes.toSpliced(index, 1), floatMode)),
  };
}

/** A whole pipeline, and then a round trip, since optimized code has shapes that the generator does not make. */
export function wholePipeline(level: '-O' | '-Os', dice: Dice, output: Treatment): Treatment {
  const floatMode = randomFloatMode(dice);
  return {
    name: `${level}, then ${output.name}`,
    floatMode,
    isTranslation: output.isTranslation,
    apply(module) {
      optimize(module, level === '-O' ? OPTIMIZE : OPTIMIZE_SIZE, floatMode);
      return output.apply(module);
    },
  };
}

export function randomFloatMode(dice: Dice): FloatMode {
  return dice.pick<FloatMode>(['exact', 'default', 'default', 'relaxed', 'fast']);
}

function optimize(module: Module, pipeline: Pipeline, floatMode: FloatMode): boolean {
  const changes: string[] = [];
  return runPipeline(
    pipeline,
    { ...DEFAULT_SETTINGS, floatMode, module },
    {
      around({ pass }, run) {
        try {
          if (!run()) return false;
          validate(module);
          if (protectFloats(module)) throw new Error('it leaves floats unprotected');
        } catch (error) {
          throw new Error(`${pass.name} fails`, { cause: error });
        }
        changes.push(pass.name);
        return true;
      },
      unsettled() {
        throw new Error('the passes never settle', { cause: changes.slice(-8).join() });
      },
    },
  );
}

function compare(
  before: Module,
  after: Module,
  { floatMode, isTranslation }: Partial<Treatment>,
  seed: number,
): Verdict {
  return compareModules(before, after, { floatMode, isTranslation, seed, runs: RUNS, stepLimit: STEP_LIMIT });
}

/** Whether it ends and does nothing undefined, on the inputs of that seed. */
export function isWellBehaved(program: Module, seed: number): boolean {
  const verdict = compare(program, program, { floatMode: 'exact' }, seed);
  return verdict.kind === 'same' && verdict.notes.length === 0;
}

interface Failure {
  /** Stays the same while the program shrinks, so that shrinking does not wander off to another fault. */
  readonly kind: string;
  readonly detail: string;
}

function failureOf(program: Module, treatment: Treatment, seed: number): Failure | undefined {
  try {
    const treated = treatment.apply(cloneModule(program));
    if (treated === undefined) return undefined;
    validate(treated);
    const verdict = compare(program, treated, treatment, seed);
    if (verdict.kind === 'same') return undefined;
    return { kind: verdict.kind, detail: `${JSON.stringify(verdict)}\nIt becomes:\n${printModule(treated)}` };
  } catch (error) {
    const { message, cause = error } = error as Error;
    return { kind: message.split('\n')[0].replaceAll(/\d+/g, 'N'), detail: (cause as Error).stack ?? `${cause}` };
  }
}

export interface Counterexample extends Failure {
  readonly seed: number;
  readonly treatment: Treatment;
  readonly program: Module;
}

/** Tries a treatment on the program of that seed, and shrinks both if it fails. */
export function check(seed: number, treatment: Treatment, program: Module): Counterexample | undefined {
  const kind = failureOf(program, treatment, seed)?.kind;
  if (kind === undefined) return undefined;
  const fails = (module: Module, tried: Treatment): boolean => failureOf(module, tried, seed)?.kind === kind;
  const simplest = (module: Module, tried: Treatment): Treatment => {
    const simpler = tried.simpler?.().find((candidate) => fails(module, candidate));
    return simpler === undefined ? tried : simplest(module, simpler);
  };
  const fewer = simplest(program, treatment);
  const small = shrink(program, (candidate) => fails(candidate, fewer) && isWellBehaved(candidate, seed));
  const fewest = simplest(small, fewer);
  return { seed, treatment: fewest, program: small, ...(failureOf(small, fewest, seed) as Failure) };
}

export function explain({ seed, treatment, program, kind, detail }: Counterexample): string {
  return `Seed ${seed}, ${treatment.name}, float mode ${treatment.floatMode}: ${kind}\n${printModule(program)}\n${detail}`;
}
