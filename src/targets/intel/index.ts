/**
 * Intel's integrated GPUs, from Ironlake to Arc.
 *
 * The loop is Mesa's `brw_nir_optimize`. Unlike there, matrices stay whole in vec4 mode, and integer division stays an
 * instruction on every generation.
 */

import { BurnishError } from '../../ir/error.ts';
import { explicitIo } from '../../lowerings/buffers/explicit-io.ts';
import { aluToScalar } from '../../lowerings/scalar/alu-to-scalar.ts';
import { pack } from '../../lowerings/scalar/pack.ts';
import { varCopies } from '../../lowerings/scalar/var-copies.ts';
import { vertexIdZeroBased } from '../../lowerings/system-values/vertex-id-zero-based.ts';
import { dce } from '../../passes/control-flow/dce.ts';
import { deadCf } from '../../passes/control-flow/dead-cf.ts';
import { removePhis } from '../../passes/control-flow/remove-phis.ts';
import { simplifyIf } from '../../passes/control-flow/simplify-if.ts';
import { combineStores } from '../../passes/memory/combine-stores.ts';
import { copyPropVars } from '../../passes/memory/copy-prop-vars.ts';
import { deadWriteVars } from '../../passes/memory/dead-write-vars.ts';
import { findArrayCopies } from '../../passes/memory/find-array-copies.ts';
import { sweep } from '../../passes/module/sweep.ts';
import { idivConst } from '../../passes/values/idiv-const.ts';
import { intrinsics } from '../../passes/values/intrinsics.ts';
import { undef } from '../../passes/values/undef.ts';
import { constantFolding, copyProp, cse } from '../../passes/visitors.ts';
import type { Item, Pipeline } from '../../pipelines/pipeline.ts';
import { ifProgress, loop, sequence, using, when } from '../../pipelines/pipeline.ts';
import type { Ability } from '../abilities.ts';
import { EVERYTHING, OPENGL_STAGES } from '../abilities.ts';
import {
  CONTINUES,
  frontEnd,
  LOCALS_TO_VALUES,
  LOWER_TEXTURES,
  lateRules,
  REMOVE_DEAD_LOCALS,
  SPLIT_PHIS,
  select,
  TRIM_LOCAL_ARRAYS,
  unroll,
  VECTORIZE,
} from '../common.ts';
import type { CompilerOptions, TunedSteps } from '../compiler-options.ts';
import { tunedSteps } from '../compiler-options.ts';
import { not, only, stageIs } from '../conditions.ts';
import type { Target } from '../target.ts';
import { intelEstimate } from './model.ts';

function optionsFor(gen: number): CompilerOptions {
  return {
    fuse_ffma: gen >= 6,
    lower_ffma: gen < 6,
    lower_bitfield_reverse: gen < 7,
    lower_fdiv: true,
    lower_flrp16: true,
    lower_flrp32: gen < 6 || gen >= 11,
    lower_flrp64: true,
    lower_fmod: true,
    lower_fpow: gen >= 12,
    lower_isign: true,
    lower_ldexp: true,
    lower_rotate: gen < 11,
    lower_scmp: true,
    lower_uadd_carry: true,
    lower_usub_borrow: true,
    use_interpolated_input_intrinsics: true,
  };
}

function abilitiesOf(gen: number): readonly Ability[] {
  if (gen >= 12.5) return EVERYTHING;
  if (gen >= 7) return OPENGL_STAGES;
  return gen === 6
    ? ['vertex shaders', 'fragment shaders', 'geometry shaders']
    : ['vertex shaders', 'fragment shaders'];
}

export const intel: Target<{ gen: number; scalar: boolean }> = {
  name: 'intel',
  defaults: { gen: 9, scalar: true },
  choices: { gen: ['5', '6', '7', '8', '9', '11', '12', '12.5'] },
  driver({ gen, scalar }) {
    if (!scalar && gen >= 11)
      throw new BurnishError(`Intel Gen${gen} has no vec4 mode: scalar=false needs gen=9 or less`);
    const tuned = tunedSteps(optionsFor(gen));
    const optimize = (allowCopies: boolean): Pipeline => optimizeLoop(tuned, gen, scalar, allowCopies);
    return {
      gpu: `Intel Gen${gen}`,
      estimate: intelEstimate(gen, scalar),
      abilities: abilitiesOf(gen),
      pipeline: sequence(
        frontEnd(),
        LOWER_TEXTURES,
        optimize(true),
        varCopies,
        optimize(false),
        vertexIdZeroBased,
        tuned.io,
        explicitIo,
        optimize(false),
        ifProgress(VECTORIZE, optimize(false)),
        lateRules(tuned),
        sweep,
      ),
    };
  },
};

const ALWAYS_SCALAR = stageIs('Fragment', 'GLCompute');
const TESSELLATION = stageIs('TessellationControl', 'TessellationEvaluation');

/** `brw_nir_optimize`. */
function optimizeLoop(tuned: TunedSteps, gen: number, scalar: boolean, allowCopies: boolean): Pipeline {
  const ifScalar = (item: Item): Item => (scalar ? item : when(ALWAYS_SCALAR, item));
  const selects = (indirect: boolean): Pipeline => select(8, indirect, gen >= 6);
  return sequence(
    loop(
      TRIM_LOCAL_ARRAYS,
      LOCALS_TO_VALUES,
      only(allowCopies, findArrayCopies),
      copyPropVars,
      deadWriteVars,
      ifScalar(aluToScalar),
      copyProp,
      ifScalar(SPLIT_PHIS),
      copyProp,
      dce,
      cse,
      combineStores,
      // In vec4 tessellation shaders an indexed input is a read of memory.
      scalar ? selects(true) : [when(TESSELLATION, selects(false)), when(not(TESSELLATION), selects(true))],
      intrinsics,
      using(idivConst, { minBits: 32 }),
      tuned.algebraic,
      tuned.lowerAlu,
      constantFolding,
      tuned.flrp,
      deadCf,
      CONTINUES,
      simplifyIf,
      unroll(32),
      removePhis,
      undef,
      pack,
    ),
    REMOVE_DEAD_LOCALS,
  );
}
