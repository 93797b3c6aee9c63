import { textOf } from '../../formats/detect.ts';
import { copyWgsl, isPiece, readWgsl, writeWgsl } from '../../formats/wgsl/index.ts';
import { BurnishError } from '../../ir/error.ts';
import { isWgsl, unsupported } from '../../ir/wgsl.ts';
import { lowerForWgsl } from '../../lowerings/to-wgsl/index.ts';
import type { Kit } from './kit.ts';

/** From WGSL to WGSL, by `-O` or `-Os`. */
export const WGSL_KIT: Kit = {
  codecs: {
    wgsl: {
      read(input, options) {
        if (options.specDefaults?.size || options.freezeSpecConstants)
          throw new BurnishError('changing specialization constants needs SPIR-V input: WGSL has overrides');
        return readWgsl(textOf(input), options);
      },
      write(module, options) {
        if (options.stripDebug) throw new BurnishError('stripping debug information needs SPIR-V output');
        lowerForWgsl(module);
        const text = writeWgsl(module, options);
        if (!isWgsl(module)) checkTranslation(text);
        return text;
      },
    },
  },
  wgslSource: {
    isPiece: (input, file) => isPiece(textOf(input), file),
    copy: (input, options) => copyWgsl(textOf(input), options),
  },
  passes: [],
  targets: [],
};

/** The reader knows every overload, and what each stage and address space may hold. The lowering need not repeat that. */
function checkTranslation(text: string): void {
  try {
    readWgsl(text);
  } catch (error) {
    throw error instanceof BurnishError ? unsupported(`this shader: ${error.reason}`) : error;
  }
}
