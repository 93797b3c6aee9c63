/**
 * Broadcom's VideoCore VI, the GPU of the Raspberry Pi 4, for OpenGL and Vulkan alike.
 *
 * The loop is Mesa's `v3d_optimize_nir`. Unlike there, `io` runs at once for every stage, and `pack` is in the loop.
 */

import { explicitIo } from '../../lowerings/buffers/explicit-io.ts';
import { loadStoreVectorize } from '../../lowerings/buffers/load-store-vectorize.ts';
import { v3dScalarAccess } from '../../lowerings/buffers/v3d-scalar-access.ts';
import { inputsToTop } from '../../lowerings/driver/inputs-to-top.ts';
import { aluToScalar } from '../../lowerings/scalar/alu-to-scalar.ts';
import { loadConstToScalar } from '../../lowerings/scalar/load-const-to-scalar.ts';
import { pack } from '../../lowerings/scalar/pack.ts';
import { varCopies } from '../../lowerings/scalar/var-copies.ts';
import { v3dSubgroups } from '../../lowerings/system-values/v3d-subgroups.ts';
import { conditionalDiscard } from '../../passes/control-flow/conditional-discard.ts';
import { dce } from '../../passes/control-flow/dce.ts';
import { deadCf } from '../../passes/control-flow/dead-cf.ts';
import { removePhis } from '../../passes/control-flow/remove-phis.ts';
import { simplifyIf } from '../../passes/control-flow/simplify-if.ts';
import { combineStores } from '../../passes/memory/combine-stores.ts';
import { copyPropVars } from '../../passes/memory/copy-prop-vars.ts';
import { deadWriteVars } from '../../passes/memory/dead-write-vars.ts';
import { findArrayCopies } from '../../passes/memory/find-array-copies.ts';
import { sweep } from '../../passes/module/sweep.ts';
import { sink } from '../../passes/motion/sink.ts';
import { idivConst } from '../../passes/values/idiv-const.ts';
import { intrinsics } from '../../passes/values/intrinsics.ts';
import { undef } from '../../passes/values/undef.ts';
import { globalVarsToLocal } from '../../passes/variables/global-vars-to-local.ts';
import { removeDeadVariables } from '../../passes/variables/remove-dead-variables.ts';
import { removeUnusedIoVars } from '../../passes/variables/remove-unused-io-vars.ts';
import { constantFolding, copyProp, cse } from '../../passes/visitors.ts';
import type { Step } from '../../pipelines/pipeline.ts';
import { ifProgress, loop, sequence, using, when } from '../../pipelines/pipeline.ts';
import { BASIC_STAGES } from '../abilities.ts';
import {
  CONTINUES,
  frontEnd,
  LOCALS_TO_VALUES,
  LOWER_DIVISION,
  LOWER_TEXTURES,
  lateRules,
  REMOVE_DEAD_LOCALS,
  REMOVE_DEAD_TEMPORARIES,
  SPLIT_PHIS,
  select,
  TRIM_LOCAL_ARRAYS,
  unroll,
} from '../common.ts';
import type { CompilerOptions, TunedSteps } from '../compiler-options.ts';
import { tunedSteps } from '../compiler-options.ts';
import { only, stageIs } from '../conditions.ts';
import type { Target } from '../target.ts';
import { checkRange } from '../target.ts';
import { v3dEstimate } from './model.ts';

const OPTIONS: CompilerOptions = {
  lower_bit_count: true,
  lower_bitfield_extract_to_shifts: true,
  lower_bitfield_insert_to_shifts: true,
  lower_bitfield_reverse: true,
  lower_extract_byte: true,
  lower_extract_word: true,
  lower_fdiv: true,
  lower_ffma: true,
  lower_ffract: true,
  lower_find_lsb: true,
  lower_flrp16: true,
  lower_flrp32: true,
  lower_flrp64: true,
  lower_fmod: true,
  lower_fpow: true,
  lower_fsqrt: true,
  lower_ifind_msb: true,
  lower_isign: true,
  lower_ldexp: true,
  lower_mul_high: true,
  lower_rotate: true,
  lower_scmp: true,
  lower_uadd_carry: true,
  lower_usub_borrow: true,
};

export const v3d: Target<{ nextStageReads: readonly number[] }> = {
  name: 'v3d',
  defaults: { nextStageReads: [] },
  driver({ nextStageReads }) {
    checkRange('nextStageReads', nextStageReads, 0, 15);
    const tuned = tunedSteps(OPTIONS);
    const deviations =
      nextStageReads.length > 0 ? [using(removeUnusedIoVars, { mode: 'out', used: nextStageReads })] : [];
    return {
      gpu: 'VideoCore VI',
      estimate: v3dEstimate,
      abilities: [...BASIC_STAGES, 'geometry shaders'],
      deviations,
      pipeline: sequence(
        frontEnd(),
        LOWER_TEXTURES,
        // When the shader is created.
        loadConstToScalar,
        optimize(tuned, 'copies'),
        varCopies,
        optimize(tuned, 'variables'),
        REMOVE_DEAD_LOCALS,
        // When the next stage is known.
        when(
          stageIs('Vertex', 'Geometry'),
          only(deviations.length > 0, deviations, globalVarsToLocal, optimize(tuned, 'variables')),
          using(removeDeadVariables, { modes: ['in'] }),
        ),
        // When it is compiled.
        v3dSubgroups,
        tuned.io,
        inputsToTop,
        explicitIo,
        v3dScalarAccess,
        LOWER_DIVISION,
        optimize(tuned, 'offsets'),
        lateRules(tuned),
        sink,
        sweep,
      ),
    };
  },
};

/** The memory unit moves whole words, up to four that lie within 16 aligned bytes. */
const VECTORIZE = using(loadStoreVectorize, { words: true, boundary: 16, robust: false });

/** `v3d_optimize_nir`. `memory` is how the shader reaches memory by now. */
function optimize(tuned: TunedSteps, memory: 'copies' | 'variables' | 'offsets'): Step {
  return loop(
    TRIM_LOCAL_ARRAYS,
    LOCALS_TO_VALUES,
    only(memory === 'copies', findArrayCopies),
    copyPropVars,
    deadWriteVars,
    combineStores,
    REMOVE_DEAD_TEMPORARIES,
    aluToScalar,
    SPLIT_PHIS,
    pack,
    copyProp,
    removePhis,
    dce,
    deadCf,
    cse,
    select(24, true, true),
    tuned.algebraic,
    constantFolding,
    intrinsics,
    using(idivConst, { minBits: 32 }),
    tuned.lowerAlu,
    CONTINUES,
    conditionalDiscard,
    removePhis,
    simplifyIf,
    undef,
    only(memory === 'offsets', ifProgress(VECTORIZE, aluToScalar, pack)),
    tuned.flrp,
    unroll(16),
  );
}
