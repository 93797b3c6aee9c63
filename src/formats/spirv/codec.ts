import { UNIVERSAL_FEATURES } from '../../ir/features.ts';
import type { Codec } from '../codec.ts';
import { bytesOf } from '../detect.ts';
import { readSpirv } from './reader/read.ts';
import { withoutDebugInfo } from './strip-debug.ts';
import { writeSpirv } from './writer/write.ts';

/** The IR is in SPIR-V's terms, so there is nothing to legalize. */
export const spirv: Codec<Uint8Array> = {
  read: (input, options) => readSpirv(bytesOf(input), options),
  write: writeSpirv,
  stripDebug: withoutDebugInfo,
  features: UNIVERSAL_FEATURES,
  legalize: [],
  dialects: [],
};
