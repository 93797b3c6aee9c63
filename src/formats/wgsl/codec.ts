import { WGSL_DIALECT } from '../../ir/dialect.ts';
import { BurnishError } from '../../ir/error.ts';
import { checkExtents } from '../../ir/extent.ts';
import { ALL_FEATURES, Feature } from '../../ir/features.ts';
import { unsupported } from '../../ir/wgsl.ts';
import { returnOutputs } from '../../lowerings/to-wgsl/outputs.ts';
import { TO_WGSL } from '../../pipelines/to-wgsl.ts';
import type { Codec } from '../codec.ts';
import { textOf } from '../detect.ts';
import { readWgsl } from './reader/read.ts';
import { copyWgsl, isPiece, stripWgsl } from './source.ts';
import { writeWgsl } from './writer/write.ts';

export const wgsl: Codec<string> = {
  read(input, options) {
    const module = readWgsl(textOf(input), options);
    checkExtents(module);
    return module;
  },
  write(module, options) {
    // No pass, since the IR has no entry points that return values: only the writer can follow it.
    returnOutputs(module);
    const text = writeWgsl(module, options);
    if (module.dialect !== WGSL_DIALECT) checkTranslation(text);
    return text;
  },
  // wgpu translates WGSL to GLSL ES 3.00 for WebGL.
  features: ALL_FEATURES & ~Feature.BitFields,
  legalize: TO_WGSL,
  dialects: [WGSL_DIALECT],
  source: { isPiece, copy: copyWgsl, strip: stripWgsl },
};

/** The reader knows every overload, and what each stage and address space may hold. The lowering need not repeat that. */
function checkTranslation(text: string): void {
  try {
    readWgsl(text);
  } catch (error) {
    throw error instanceof BurnishError ? unsupported(`this shader: ${error.reason}`) : error;
  }
}
