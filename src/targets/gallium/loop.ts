/** The state tracker's loop, `st_nir_opts`, and the way to a back end of the drivers that build on it. */

import { explicitIo } from '../../lowerings/buffers/explicit-io.ts';
import { aluToScalar } from '../../lowerings/scalar/alu-to-scalar.ts';
import { pack } from '../../lowerings/scalar/pack.ts';
import { varCopies } from '../../lowerings/scalar/var-copies.ts';
import { conditionalDiscard } from '../../passes/control-flow/conditional-discard.ts';
import { dce } from '../../passes/control-flow/dce.ts';
import { deadCf } from '../../passes/control-flow/dead-cf.ts';
import { removePhis } from '../../passes/control-flow/remove-phis.ts';
import { simplifyIf } from '../../passes/control-flow/simplify-if.ts';
import { copyPropVars } from '../../passes/memory/copy-prop-vars.ts';
import { deadWriteVars } from '../../passes/memory/dead-write-vars.ts';
import { phiPrecision } from '../../passes/values/phi-precision.ts';
import { undef } from '../../passes/values/undef.ts';
import { splitArrayVars } from '../../passes/variables/split-array-vars.ts';
import { constantFolding, copyProp, cse } from '../../passes/visitors.ts';
import type { Item, Pipeline, Step } from '../../pipelines/pipeline.ts';
import { loop, quiet, sequence, using } from '../../pipelines/pipeline.ts';
import {
  CONTINUES,
  frontEnd,
  LOCALS_TO_VALUES,
  LOWER_TEXTURES,
  lateRules,
  REMOVE_DEAD_TEMPORARIES,
  SPLIT_PHIS,
  select,
  unroll,
} from '../common.ts';
import { type CompilerOptions, type TunedSteps, tunedSteps } from '../compiler-options.ts';
import { only } from '../conditions.ts';

export interface LoopOptions {
  readonly scalar?: boolean;
  /** The most iterations to write out, or 0 for none. */
  readonly unroll?: number;
  /** The most instructions in the arms of an if that becomes selects. */
  readonly flatten?: number;
  readonly undefFill?: 'auto' | 'nan' | 'zero';
  readonly invertIfs?: boolean;
}

export function galliumLoop(
  tuned: TunedSteps,
  { scalar = true, unroll: maxIterations = 32, flatten = 8, undefFill = 'auto', invertIfs = true }: LoopOptions = {},
): Step {
  return loop(
    LOCALS_TO_VALUES,
    REMOVE_DEAD_TEMPORARIES,
    copyPropVars,
    deadWriteVars,
    quiet(only(scalar, aluToScalar, SPLIT_PHIS), tuned.lowerAlu, pack),
    copyProp,
    removePhis,
    dce,
    CONTINUES,
    using(simplifyIf, { invert: invertIfs }),
    deadCf,
    cse,
    select(flatten, true, true),
    phiPrecision,
    tuned.algebraic,
    constantFolding,
    tuned.flrp,
    using(undef, { fill: undefFill }),
    conditionalDiscard,
    only(maxIterations > 0, unroll(maxIterations)),
  );
}

/** Splits the arrays that unrolling left with constant indices. */
export const BEFORE_BACK_END = sequence(varCopies, splitArrayVars);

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
