/**
 * What a GPU family must say of itself. `docs/targets.md` describes each.
 *
 * Every target departs from Mesa in these ways, and each `index.ts` gives its own departures.
 *
 * - The front end's clean-up is not Mesa's. It is there for speed, and shares passes with the drivers' loops.
 * - Subtraction stays subtraction, `fma` is formed only by the late rules, and a switch that falls through stays one.
 * - Constants have no place in the IR, so `constant-folding` undoes `load-const-to-scalar` and `reuse-constants`.
 * - Images and samplers stay variables, and so do local arrays with run-time indices.
 * - An access through a variable pointer stays one, with a warning. One through an untyped pointer is opaque, and stays
 *   without.
 * - `lower_ldexp` covers 32-bit floats with 32-bit exponents. Any other `ldexp` stays.
 * - A module's entry points are lowered together. A step for one stage runs if any of them has that stage.
 */

import { BurnishError } from '../ir/error.ts';
import type { EntryPoint, Module } from '../ir/module.ts';
import type { Choices, PassOptions } from '../passes/pass.ts';
import type { Pipeline } from '../pipelines/pipeline.ts';
import type { Ability } from './abilities.ts';

export interface Target<Options extends PassOptions = PassOptions> {
  readonly name: string;
  /** What a user can set, each with its default. */
  readonly defaults: Options;
  readonly choices?: Choices;
  /** `source` is the shader's file, for a driver that treats some shaders specially. */
  driver(options: Options, source?: Uint8Array): Driver;
}

export interface Compilation {
  readonly pipeline: Pipeline;
  /** The steps that change what the shader does, on purpose. The verifier applies them to the source too. */
  readonly deviations?: Pipeline;
}

/** A target with its options set. */
export interface Driver extends Compilation {
  /** As a refusal names it. */
  readonly gpu: string;
  readonly abilities: readonly Ability[];
  /** For a driver whose `pipeline` is the part that all variants share: what finishes the variant of a key. */
  readonly variants?: { readonly defaultKey: PassOptions; variant(key: PassOptions): Compilation };
  constantFile?(finished: Module): ConstantFile | undefined;
  /** The GPU's model: estimates for one entry point of a finished module. */
  readonly estimate: (finished: Module, entry: EntryPoint) => Metrics;
}

/** Figures by name, in the order in which they are shown. A name has no comma or colon. */
export type Metrics = Readonly<Record<string, number>>;
/** For an option or a field of a key. */
export function checkRange(name: string, value: number | readonly number[], least: number, most: number): void {
  if ([value].flat().every((item) => Number.isInteger(item) && item >= least && item <= most)) return;
  throw new BurnishError(`'${name}' takes whole numbers from ${least} to ${most}`);
}

/** What a driver must upload to the registers that hold a shader's constants. */
export interface ConstantFile {
  /** Bytes `start` to `end` of a uniform buffer are copied to the file from `vec4` on. */
  readonly ranges: readonly {
    readonly set: number;
    readonly binding: number;
    /** In an array of buffers. */
    readonly element: number;
    readonly start: number;
    readonly end: number;
    readonly vec4: number;
  }[];
  /** Where each starts, in vec4s, or null if the shader has no need of it. */
  readonly sections: {
    readonly ubo: number | null;
    readonly ssboSizes: number | null;
    readonly imageDims: number | null;
    readonly driverParam: number | null;
    readonly tfbo: number | null;
    readonly immediate: number;
  };
  /** How many buffers have their address in the `ubo` section. */
  readonly ubos: number;
  readonly ssboSizes: readonly ResourceSlot[];
  readonly imageDims: readonly ResourceSlot[];
  /** In dwords. */
  readonly driverParams: number;
}

/** A buffer or image, by its index among those of its kind, and where in its section its figures start. */
export interface ResourceSlot {
  readonly index: number;
  readonly dword: number;
}
