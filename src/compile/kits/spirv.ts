import { spirv } from '../../formats/spirv/codec.ts';
import type { Kit } from './kit.ts';

/** From SPIR-V to SPIR-V, by `-O` or `-Os`. */
export const SPIRV_KIT: Kit = { codecs: { spirv }, passes: [], targets: [] };
