/**
 * Qualcomm's Adreno, as Mesa's ir3 compiles for it. A shader is optimized once, and a copy is finished for each key.
 *
 * The loop is Mesa's `ir3_optimize_loop`. Unlike there, `io` and `io-offsets` run in each variant, since the key's
 * lowerings need variables; `lower-alu` and `pack` are in the loop; and a cube's gathers stay. Mesa lists compute
 * shaders only from a5xx, and geometry and tessellation only from a6xx.
 */

import { expandFunctions } from '../../lowerings/alu/expand-functions.ts';
import { trigWorkarounds } from '../../lowerings/alu/trig-workarounds.ts';
import { explicitIo } from '../../lowerings/buffers/explicit-io.ts';
import { ioOffsets } from '../../lowerings/buffers/io-offsets.ts';
import { uboRanges } from '../../lowerings/buffers/ubo-ranges.ts';
import { inputsToTop } from '../../lowerings/driver/inputs-to-top.ts';
import { fbRead } from '../../lowerings/io/fb-read.ts';
import { ioToElements } from '../../lowerings/io/io-to-elements.ts';
import { aluToScalar } from '../../lowerings/scalar/alu-to-scalar.ts';
import { loadConstToScalar } from '../../lowerings/scalar/load-const-to-scalar.ts';
import { pack } from '../../lowerings/scalar/pack.ts';
import { varCopies } from '../../lowerings/scalar/var-copies.ts';
import { helperInvocation } from '../../lowerings/system-values/helper-invocation.ts';
import { vertexIdZeroBased } from '../../lowerings/system-values/vertex-id-zero-based.ts';
import { tex } from '../../lowerings/textures/tex.ts';
import { tg4ToTex } from '../../lowerings/textures/tg4-to-tex.ts';
import { dce } from '../../passes/control-flow/dce.ts';
import { deadCf } from '../../passes/control-flow/dead-cf.ts';
import { removePhis } from '../../passes/control-flow/remove-phis.ts';
import { simplifyIf } from '../../passes/control-flow/simplify-if.ts';
import { copyPropVars } from '../../passes/memory/copy-prop-vars.ts';
import { deadWriteVars } from '../../passes/memory/dead-write-vars.ts';
import { sweep } from '../../passes/module/sweep.ts';
import { gcm } from '../../passes/motion/gcm.ts';
import { sink } from '../../passes/motion/sink.ts';
import { intrinsics } from '../../passes/values/intrinsics.ts';
import { undef } from '../../passes/values/undef.ts';
import { constantFolding, copyProp, cse } from '../../passes/visitors.ts';
import type { Step } from '../../pipelines/pipeline.ts';
import { ifProgress, loop, sequence, using, when } from '../../pipelines/pipeline.ts';
import { BASIC_STAGES, OPENGL_STAGES } from '../abilities.ts';
import {
  CLEAN_UP,
  CONTINUES,
  frontEnd,
  INLINE,
  LOCALS_TO_VALUES,
  LOWER_DIVISION,
  LOWER_TEXTURES,
  lateRules,
  REMOVE_DEAD_LOCALS,
  SPLIT_PHIS,
  select,
  unroll,
} from '../common.ts';
import type { CompilerOptions, TunedSteps } from '../compiler-options.ts';
import { tunedSteps } from '../compiler-options.ts';
import { only, stageIs } from '../conditions.ts';
import type { Driver, Target } from '../target.ts';
import { constantFileOf } from './constant-file.ts';
import { DEFAULT_KEY, type Key, keyLowerings } from './key.ts';
import { adrenoEstimate } from './model.ts';

const OPTIONS: CompilerOptions = {
  fuse_ffma: true,
  lower_bitfield_extract_to_shifts: true,
  lower_bitfield_insert_to_shifts: true,
  lower_extract_byte: true,
  lower_extract_word: true,
  lower_fdiv: true,
  lower_ffract: true,
  lower_flrp16: true,
  lower_flrp32: true,
  lower_flrp64: true,
  lower_fmod: true,
  lower_fpow: true,
  lower_isign: true,
  lower_ldexp: true,
  lower_mul_high: true,
  lower_rotate: true,
  lower_scmp: true,
  lower_uadd_carry: true,
  lower_usub_borrow: true,
  use_interpolated_input_intrinsics: true,
};

export const adreno = [300, 400, 500, 600].map(
  (gpuId): Target<{ gcm: number }> => ({
    name: `a${gpuId / 100}xx`,
    defaults: { gcm: 0 },
    choices: { gcm: ['0', '1', '2'] },
    driver: (options) => driverFor(gpuId, options.gcm),
  }),
);

/** A tangent is a sine over a cosine here, and those need the workaround as well. */
const EXPAND_TANGENTS = using(expandFunctions, {
  keep: expandFunctions.choices?.keep.filter((name) => name !== 'tan'),
});
const TRIGONOMETRY = sequence(EXPAND_TANGENTS, trigWorkarounds);

function driverFor(gpuId: number, gcmMode: number): Driver {
  const tuned = tunedSteps(OPTIONS);
  const optimize = optimizeLoop(tuned, gcmMode);
  const gathers = only(gpuId < 500, tg4ToTex);
  return {
    gpu: `Adreno ${gpuId / 100}xx`,
    estimate: adrenoEstimate(gpuId),
    abilities: gpuId < 400 ? BASIC_STAGES : OPENGL_STAGES,
    deviations: sequence(TRIGONOMETRY, gathers),
    pipeline: sequence(
      frontEnd(TRIGONOMETRY, when(stageIs('Fragment'), fbRead)),
      varCopies,
      ioToElements,
      helperInvocation,
      only(gpuId < 600, vertexIdZeroBased),
      gpuId < 400 ? using(tex, { lower_txp: ['3D'], lower_tg4_offsets: true }) : LOWER_TEXTURES,
      loadConstToScalar,
      gathers,
      optimize,
      explicitIo,
      optimize,
      // These are late so that constant offsets and divisors have come to light.
      ifProgress(loop(uboRanges, LOWER_DIVISION), optimize),
      REMOVE_DEAD_LOCALS,
    ),
    variants: {
      defaultKey: DEFAULT_KEY,
      variant(key: Key) {
        const lowerings = keyLowerings(key);
        return {
          // A sampler is known only once the calls are gone.
          deviations: only(lowerings.length > 0, INLINE, lowerings),
          pipeline: sequence(
            // The planes may come in a buffer.
            only(lowerings.length > 0, lowerings, explicitIo, optimize),
            // The key's lowerings need the inputs and outputs as variables.
            tuned.io,
            inputsToTop,
            ioOffsets,
            CLEAN_UP,
            lateRules(tuned),
            using(sink, { kinds: ['const-undef'] }),
            sweep,
          ),
        };
      },
    },
    constantFile: (module) => constantFileOf(module, gpuId),
  };
}

/** `ir3_optimize_loop`. */
function optimizeLoop(tuned: TunedSteps, gcmMode: number): Step {
  return loop(
    LOCALS_TO_VALUES,
    copyPropVars,
    deadWriteVars,
    aluToScalar,
    SPLIT_PHIS,
    pack,
    copyProp,
    dce,
    cse,
    only(gcmMode > 0, using(gcm, { valueNumber: gcmMode === 1 })),
    intrinsics,
    tuned.algebraic,
    tuned.lowerAlu,
    constantFolding,
    tuned.flrp,
    select(16, true, true),
    deadCf,
    CONTINUES,
    simplifyIf,
    unroll(32),
    removePhis,
    undef,
  );
}
