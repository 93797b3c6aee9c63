import { essl } from '../../formats/essl/codec.ts';
import type { Kit } from './kit.ts';

/** From WebGL's GLSL to the same, by `-O` or `-Os`. */
export const GLSL_KIT: Kit = { codecs: { glsl: essl }, passes: [], targets: [] };
