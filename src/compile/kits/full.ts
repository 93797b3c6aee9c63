import { essl } from '../../formats/essl/codec.ts';
import { spirv } from '../../formats/spirv/codec.ts';
import { text } from '../../formats/text/codec.ts';
import { wgsl } from '../../formats/wgsl/codec.ts';
import { CALLABLE_PASSES } from '../../lowerings/index.ts';
import { TO_PLAIN } from '../../pipelines/to-plain.ts';
import { TARGETS } from '../../targets/index.ts';
import { leftoversOf } from '../../targets/leftovers.ts';
import type { Kit } from './kit.ts';

/** Everything. */
export const FULL_KIT: Kit = {
  codecs: { spirv, wgsl, glsl: essl, ir: text },
  legalizeForIr: TO_PLAIN,
  passes: CALLABLE_PASSES,
  targets: TARGETS,
  leftovers: (pipeline, context) => [...new Set(leftoversOf(pipeline, context).map(({ op }) => op.name))],
};
