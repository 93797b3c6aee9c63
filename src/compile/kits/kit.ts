/**
 * The heavy parts that a run may use. They are handed to it rather than imported by it, so that a
 * browser bundle holds, and the command line loads, only what its job needs.
 */
import type { Codec } from '../../formats/codec.ts';
import { FORMATS, type Format, type Outputs } from '../../formats/detect.ts';
import { BurnishError } from '../../ir/error.ts';
import type { Pass, PassContext } from '../../passes/pass.ts';
import type { Pipeline } from '../../pipelines/pipeline.ts';
import type { Target } from '../../targets/target.ts';

export interface Kit {
  readonly codecs: { readonly [F in Format]?: Codec<Outputs[F]> };
  /** Brings a module of any dialect into the plain one, before the optimizer. A kit of one format has no need. */
  readonly legalizeForIr?: Pipeline;
  /** What a pass list may name, besides `-O` and `-Os`. */
  readonly passes: readonly Pass[];
  readonly targets: readonly Target[];
  /** The names of the ops that a target's pipeline should have lowered, and did not. */
  leftovers?(pipeline: Pipeline, context: PassContext): string[];
}

export function codecFor(kit: Kit, format: Format, file?: string): Codec {
  const codec = kit.codecs[format];
  if (codec !== undefined) return codec;
  throw new BurnishError(`${FORMATS[format].title} needs the functions of 'burnish' itself`, undefined, file);
}
