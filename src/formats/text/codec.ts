import { ESSL_DIALECT, WGSL_DIALECT } from '../../ir/dialect.ts';
import { checkExtents } from '../../ir/extent.ts';
import { UNIVERSAL_FEATURES } from '../../ir/features.ts';
import type { Codec } from '../codec.ts';
import { textOf } from '../detect.ts';
import { faultInDecoration } from '../spirv/decoration-shapes.ts';
import { parseModule } from './parse-module.ts';
import { printModule } from './print-module.ts';

/** IR text holds any module, in any dialect, and may be made into SPIR-V later. */
export const text: Codec<string> = {
  read(input, { keepsLines, file = '' }) {
    const module = parseModule(textOf(input), faultInDecoration, keepsLines ? file : undefined);
    checkExtents(module);
    return module;
  },
  write: (module) => printModule(module),
  features: UNIVERSAL_FEATURES,
  legalize: [],
  dialects: [ESSL_DIALECT, WGSL_DIALECT],
};
