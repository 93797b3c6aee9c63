/**
 * AMD's GPUs under OpenGL.
 *
 * The opt-out from NaN goes by the SHA-256 of the input file, where Mesa hashes the GLSL source. Bit-field ops stay
 * whole, where `ac_nir_set_options` has them become `bfe` and `bfm`.
 */

import { sha256 } from '@noble/hashes/sha2';
import { bytesToHex } from '@noble/hashes/utils';
import { BurnishError } from '../../ir/error.ts';
import { vertexIdZeroBased } from '../../lowerings/system-values/vertex-id-zero-based.ts';
import { sweep } from '../../passes/module/sweep.ts';
import { sequence } from '../../pipelines/pipeline.ts';
import { OPENGL_STAGES } from '../abilities.ts';
import { LOWER_DIVISION, VECTORIZE } from '../common.ts';
import type { CompilerOptions } from '../compiler-options.ts';
import { galliumPipeline } from '../gallium/loop.ts';
import type { Target } from '../target.ts';
import { amdEstimate } from './model.ts';

/** Those of RDNA 2 in `ac_nir_set_options`, which RADV shares. */
export const AMD_OPTIONS: CompilerOptions = {
  fuse_ffma: true,
  lower_fdiv: true,
  lower_flrp16: true,
  lower_flrp32: true,
  lower_flrp64: true,
  lower_fmod: true,
  lower_fpow: true,
  lower_rotate: true,
  lower_scmp: true,
  use_interpolated_input_intrinsics: true,
};

export const radeonsi: Target<{ undefToNan: boolean; undefToZeroFor: readonly string[] }> = {
  name: 'radeonsi',
  defaults: { undefToNan: true, undefToZeroFor: [] },
  driver({ undefToNan, undefToZeroFor }, source) {
    const undefFill = !isListed(source, undefToZeroFor) && undefToNan ? 'nan' : 'zero';
    return {
      gpu: 'AMD RDNA 2 under OpenGL',
      estimate: amdEstimate,
      abilities: OPENGL_STAGES,
      pipeline: sequence(
        galliumPipeline(AMD_OPTIONS, [vertexIdZeroBased, LOWER_DIVISION, VECTORIZE], { undefFill }),
        sweep,
      ),
    };
  },
};

function isListed(source: Uint8Array | undefined, hashes: readonly string[]): boolean {
  const wrong = hashes.find((hash) => !/^[\da-f]{64}$/i.test(hash));
  if (wrong !== undefined)
    throw new BurnishError(`undefToZeroFor takes SHA-256 hashes of 64 hex digits, not '${wrong}'`);
  if (source === undefined || hashes.length === 0) return false;
  const own = bytesToHex(sha256(source));
  return hashes.some((hash) => hash.toLowerCase() === own);
}
