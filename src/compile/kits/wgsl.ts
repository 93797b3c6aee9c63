import { wgsl } from '../../formats/wgsl/codec.ts';
import type { Kit } from './kit.ts';

/** From WGSL to WGSL, by `-O` or `-Os`. */
export const WGSL_KIT: Kit = { codecs: { wgsl }, passes: [], targets: [] };
