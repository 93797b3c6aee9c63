/**
 * The heavy parts that a run may use. They are handed to it rather than imported by it, so that a
 * browser bundle holds, and the command line loads, only what its job needs.
 */

import type { Format, Outputs, Shader } from '../../formats/detect.ts';
import type { OverrideValues, WgslWriteOptions } from '../../formats/wgsl/index.ts';
import type { Module } from '../../ir/module.ts';
import type { Pass, PassContext } from '../../passes/pass.ts';
import type { Pipeline } from '../../pipelines/pipeline.ts';
import type { Target } from '../../targets/target.ts';

export interface Kit {
  readonly codecs: { readonly [F in Format]?: Codec<Outputs[F]> };
  /** What a pass list may name, besides `-O` and `-Os`. */
  readonly passes: readonly Pass[];
  readonly targets: readonly Target[];
  /** For WGSL that is not written from a module. */
  readonly wgslSource?: {
    isPiece(input: Shader, file: string | undefined): boolean;
    copy(input: Shader, options: WriteOptions): string;
  };
  /** Prepares a module that came from WGSL to be written as SPIR-V. Gives the warnings. */
  lowerForSpirv?(module: Module, file: string | undefined): string[];
  /** The names of the ops that a target's pipeline should have lowered, and did not. */
  leftovers?(pipeline: Pipeline, context: PassContext): string[];
}

export interface Codec<Output> {
  read(input: Shader, options: ReadOptions): Module;
  write(module: Module, options: WriteOptions): Output;
}

export interface ReadOptions {
  readonly file?: string;
  /** The format, where neither the content nor the name need show it. */
  readonly from?: Format;
  warn?(message: string): void;
  readonly specDefaults?: ReadonlyMap<number, string>;
  readonly freezeSpecConstants?: boolean;
  readonly stripNonSemantic?: boolean;
  readonly stripDebug?: boolean;
  readonly overrides?: OverrideValues;
  readonly entry?: string;
}

export interface WriteOptions extends WgslWriteOptions {
  readonly file?: string;
  readonly stripDebug?: boolean;
}
