/** What a GPU family must say of itself. `docs/targets.md` describes each. */
import type { Choices, PassOptions } from '../passes/pass.ts';
import type { PassStep, Pipeline } from '../pipelines/pipeline.ts';
import type { Ability } from './abilities.ts';

export interface Target<Options extends PassOptions = PassOptions> {
  readonly name: string;
  /** What a user can set, each with its default. */
  readonly defaults: Options;
  readonly choices?: Choices;
  /** `source` is the shader's file, for a driver that treats some shaders specially. */
  driver(options: Options, source?: Uint8Array): Driver;
}

/** A target with its options set. */
export interface Driver {
  /** As a refusal names it. */
  readonly gpu: string;
  readonly abilities: readonly Ability[];
  readonly pipeline: Pipeline;
  /** The steps that change what the shader does, on purpose. The verifier applies them to the source too. */
  readonly deviations?: readonly PassStep[];
}
