import { textOf } from '../../formats/detect.ts';
import { faultInDecoration } from '../../formats/spirv/decoration-shapes.ts';
import { parseModule, printModule } from '../../formats/text/index.ts';
import { BurnishError } from '../../ir/error.ts';
import { CALLABLE_PASSES } from '../../lowerings/index.ts';
import { TARGETS } from '../../targets/index.ts';
import { leftoversOf } from '../../targets/leftovers.ts';
import { lowerForSpirv } from '../lowering.ts';
import type { Codec, Kit } from './kit.ts';
import { SPIRV_KIT } from './spirv.ts';
import { WGSL_KIT } from './wgsl.ts';

const ir: Codec<string> = {
  read(input, { specDefaults, freezeSpecConstants }) {
    if (specDefaults?.size || freezeSpecConstants)
      throw new BurnishError('changing specialization constants needs SPIR-V input');
    return parseModule(textOf(input), faultInDecoration);
  },
  write(module, { stripDebug }) {
    if (stripDebug) throw new BurnishError('stripping debug information needs SPIR-V output');
    return printModule(module);
  },
};

/** Everything. */
export const FULL_KIT: Kit = {
  codecs: { ...SPIRV_KIT.codecs, ...WGSL_KIT.codecs, ir },
  wgslSource: WGSL_KIT.wgslSource,
  passes: CALLABLE_PASSES,
  targets: TARGETS,
  lowerForSpirv,
  leftovers: (pipeline, context) => [...new Set(leftoversOf(pipeline, context).map(({ op }) => op.name))],
};
