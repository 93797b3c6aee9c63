/** The state tracker's loop, `st_nir_opts`, and the way to a back end of the drivers that build on it. */

import { explicitIo } from '../../lowerings/buffers/explicit-io.ts';
import { aluToScalar } from '../../lowerings/scalar/alu-to-scalar.ts';
import { pack } from '../../lowerings/scalar/pack.ts';
import { phisToScalar } from '../../lowerings/scalar/phis-to-scalar.ts';
import { varCopies } from '../../lowerings/scalar/var-copies.ts';
import { conditionalDiscard } from '../../passes/control-flow/conditional-discard.ts';
import { dce } from '../../passes/control-flow/dce.ts';
import { deadCf } from '../../passes/control-flow/dead-cf.ts';
import { loopUnroll } from '../../passes/control-flow/loop-unroll.ts';
import { removePhis } from '../../passes/control-flow/remove-phis.ts';
import { simplifyIf } from '../../passes/control-flow/simplify-if.ts';
import { copyPropVars } from '../../passes/memory/copy-prop-vars.ts';
import { deadWriteVars } from '../../passes/memory/dead-write-vars.ts';
import { idivConst } from '../../passes/values/idiv-const.ts';
import { phiPrecision } from '../../passes/values/phi-precision.ts';
import { undef } from '../../passes/values/undef.ts';
import { splitArrayVars } from '../../passes/variables/split-array-vars.ts';
import { varsToSsa } from '../../passes/variables/vars-to-ssa.ts';
import { constantFolding, copyProp, cse } from '../../passes/visitors.ts';
import type { Item, Pipeline, Step } from '../../pipelines/pipeline.ts';
import { loop, quiet, sequence, using } from '../../pipelines/pipeline.ts';
import { CONTINUES, frontEnd, LOWER_TEXTURES, lateRules, REMOVE_DEAD_TEMPORARIES, select } from '../common.ts';
import { type CompilerOptions, type TunedSteps, tunedSteps } from '../compiler-options.ts';
import { only } from '../conditions.ts';

export interface LoopOptions {
  readonly scalar?: boolean;
  /** The most iterations to write out, or 0 for none. */
  readonly unroll?: number;
  readonly undefFill?: 'auto' | 'nan' | 'zero';
  readonly invertIfs?: boolean;
}

export function galliumLoop(
  tuned: TunedSteps,
  { scalar = true, unroll = 32, undefFill = 'auto', invertIfs = true }: LoopOptions = {},
): Step {
  return loop(
    quiet(varsToSsa),
    REMOVE_DEAD_TEMPORARIES,
    copyPropVars,
    deadWriteVars,
    quiet(only(scalar, aluToScalar, phisToScalar), tuned.lowerAlu, pack),
    copyProp,
    removePhis,
    dce,
    CONTINUES,
    using(simplifyIf, { invert: invertIfs }),
    deadCf,
    cse,
    select(8, true, true),
    phiPrecision,
    tuned.algebraic,
    constantFolding,
    tuned.flrp,
    using(undef, { fill: undefFill }),
    conditionalDiscard,
    only(unroll > 0, using(loopUnroll, { maxIterations: unroll })),
  );
}

/** Splits the arrays that unrolling left with constant indices, and spares `idiv` the constant divisors. */
export const BEFORE_BACK_END = sequence(varCopies, splitArrayVars, using(idivConst, { minBits: 32 }));

/** The whole way, for a driver that adds only `lowerings` to it. They run once buffers are reached by offset. */
export function galliumPipeline(
  options: CompilerOptions,
  lowerings: readonly Item[] = [],
  loopOptions?: LoopOptions,
): Pipeline {
  const tuned = tunedSteps(options);
  const optimize = galliumLoop(tuned, loopOptions);
  return sequence(
    frontEnd(),
    LOWER_TEXTURES,
    optimize,
    BEFORE_BACK_END,
    tuned.io,
    explicitIo,
    ...lowerings,
    optimize,
    lateRules(tuned),
  );
}
