import { bytesOf } from '../../formats/detect.ts';
import { readSpirv, writeSpirv } from '../../formats/spirv/index.ts';
import type { Kit } from './kit.ts';

/** From SPIR-V to SPIR-V, by `-O` or `-Os`. */
export const SPIRV_KIT: Kit = {
  codecs: { spirv: { read: (input, options) => readSpirv(bytesOf(input), options), write: writeSpirv } },
  passes: [],
  targets: [],
};
