/** What a long run does with each seed. */
import type { Module } from '../../src/ir/module.ts';
import { ALL_PASSES } from '../../src/passes/index.ts';
import { Dice } from './dice.ts';
import { LANGUAGES, optimizedSource, sourceRoundTrip } from './languages.ts';
import { randomProgram } from './program.ts';
import { passAlone, randomOrder, spirvRoundTrip, type Treatment, textRoundTrip, wholePipeline } from './properties.ts';
import { translated } from './translated.ts';

/** Starting `spirv-val` or glslang costs about as much as all the other checks of a program. */
const VALIDATED_SHARE = 0.1;
/** The translators cost as much as all the checks of some twenty programs. Odd, so that both pipelines get turns. */
const TRANSLATED_EVERY = 49;
const HOSTS = ['vulkan', 'vulkan', 'vulkan', 'vulkan', 'vulkan', 'vulkan', 'webgpu', 'webgl'] as const;

export interface Trial {
  readonly program: Module;
  readonly treatment: Treatment;
}

/** A share of the properties. Consecutive seeds take turns at the passes and the pipelines. */
export function trialsFor(seed: number): Trial[] {
  const dice = new Dice(~seed);
  const host = dice.pick(HOSTS);
  const program = randomProgram(seed, host);
  const level = seed % 2 === 0 ? '-O' : '-Os';
  const isValidated = dice.chance(VALIDATED_SHARE);
  const spirv = spirvRoundTrip(isValidated);
  const treatments =
    host === 'vulkan'
      ? [
          ...[0, 1, 2].map((turn) => passAlone(ALL_PASSES[(3 * seed + turn) % ALL_PASSES.length], dice)),
          randomOrder(dice),
          wholePipeline(level, dice, spirv),
          seed % 4 < 3 ? spirv : textRoundTrip,
        ]
      : [sourceRoundTrip(LANGUAGES[host]), optimizedSource(LANGUAGES[host], dice, isValidated)];
  const trials = treatments.map((treatment) => ({ program, treatment }));
  if (seed % TRANSLATED_EVERY !== 0) return trials;
  const treatment = translated(level, ['naga', 'msl', 'glsl', 'hlsl']);
  return [...trials, { program: randomProgram(seed, 'translators'), treatment }];
}
