/**
 * Apple's GPUs, as Asahi Linux drives them. The compiler knows no binding model, so each API's driver lowers its own.
 *
 * Geometry and tessellation shaders stay such, where Asahi runs them as compute shaders. Under `vulkan`, a table stands
 * for the descriptor set that holds a buffer's address.
 */

import { quantizeF16 } from '../../lowerings/alu/quantize-f16.ts';
import { explicitIo } from '../../lowerings/buffers/explicit-io.ts';
import { agxBindless } from '../../lowerings/driver/agx-bindless.ts';
import { agxUbo } from '../../lowerings/driver/agx-ubo.ts';
import { gsIntrinsics } from '../../lowerings/driver/gs-intrinsics.ts';
import { reassociate } from '../../lowerings/driver/reassociate.ts';
import { sysvalTableLoad } from '../../lowerings/driver/sysval-table-load.ts';
import { helperWrites } from '../../lowerings/fixed-function/helper-writes.ts';
import { passthroughGs } from '../../lowerings/fixed-function/passthrough-gs.ts';
import { isHelperInvocation } from '../../lowerings/system-values/is-helper-invocation.ts';
import { sweep } from '../../passes/module/sweep.ts';
import { ifProgress, loop, type Step, sequence, using } from '../../pipelines/pipeline.ts';
import { OPENGL_STAGES } from '../abilities.ts';
import { CLEAN_UP, frontEnd, LOWER_DIVISION, LOWER_TEXTURES, lateRules, select } from '../common.ts';
import type { CompilerOptions } from '../compiler-options.ts';
import { tunedSteps } from '../compiler-options.ts';
import { only } from '../conditions.ts';
import { BEFORE_BACK_END, galliumLoop } from '../gallium/loop.ts';
import type { Target } from '../target.ts';
import { agxEstimate } from './model.ts';

const OPTIONS: CompilerOptions = {
  fuse_ffma: true,
  lower_bitfield_insert_to_shifts: true,
  lower_extract_byte: true,
  lower_fdiv: true,
  lower_ffract: true,
  lower_find_lsb: true,
  lower_flrp16: true,
  lower_flrp32: true,
  lower_flrp64: true,
  lower_fmod: true,
  lower_fpow: true,
  lower_fsign: true,
  lower_iabs: true,
  lower_ifind_msb: true,
  lower_isign: true,
  lower_ldexp: true,
  lower_rotate: true,
  lower_scmp: true,
  lower_uadd_carry: true,
  lower_usub_borrow: true,
  use_interpolated_input_intrinsics: true,
};

const FLATTEN_LIMIT = 64;

export const agx: Target<{ api: string; bindlessImages: boolean; invertIfs: boolean; passthrough: string }> = {
  name: 'agx',
  defaults: { api: 'gl', bindlessImages: false, invertIfs: true, passthrough: 'none' },
  choices: { api: ['gl', 'vulkan'], passthrough: ['none', ...(passthroughGs.choices?.primitive ?? [])] },
  driver({ api, bindlessImages, invertIfs, passthrough }) {
    const deviations = only(passthrough !== 'none', using(passthroughGs, { primitive: passthrough }));
    const tuned = tunedSteps(OPTIONS);
    const optimize = (flatten: number): Step => galliumLoop(tuned, { invertIfs, flatten });
    const regroup = (share: boolean): Step =>
      ifProgress(using(reassociate, { share }), loop(tuned.algebraic, CLEAN_UP));
    const bindings = api === 'gl' ? sequence(explicitIo, agxUbo) : using(explicitIo, { addressFormat: 'global' });
    return {
      gpu: 'Apple AGX',
      estimate: agxEstimate,
      abilities: OPENGL_STAGES,
      deviations,
      pipeline: sequence(
        deviations,
        frontEnd(),
        LOWER_TEXTURES,
        using(quantizeF16, { native: true }),
        optimize(FLATTEN_LIMIT),
        BEFORE_BACK_END,
        gsIntrinsics,
        using(helperWrites, { builtIn: true }),
        isHelperInvocation,
        only(api === 'gl' || bindlessImages, using(agxBindless, { allImages: bindlessImages })),
        tuned.io,
        bindings,
        sysvalTableLoad,
        LOWER_DIVISION,
        optimize(0),
        regroup(true),
        regroup(true),
        regroup(false),
        lateRules(tuned),
        // An arm that reads a uniform is flattened only once the preamble has the read, and nothing is merged after that.
        select(FLATTEN_LIMIT, false, true),
        sweep,
      ),
    };
  },
};
