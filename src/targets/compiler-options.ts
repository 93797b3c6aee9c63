/** A driver's table of the ops that its GPU lacks, and the steps that follow from it. */

import { expandFunctions } from '../lowerings/alu/expand-functions.ts';
import { flrp } from '../lowerings/alu/flrp.ts';
import { forbiddenOps } from '../lowerings/alu/forbidden.ts';
import { lowerAlu } from '../lowerings/alu/lower-alu.ts';
import { lowerOps } from '../lowerings/alu/lower-ops.ts';
import { driverAlgebraic } from '../lowerings/driver/driver-algebraic.ts';
import { io } from '../lowerings/io/io.ts';
import type { PassOptions } from '../passes/pass.ts';
import { algebraicLate } from '../passes/values/algebraic-late.ts';
import { constantFolding } from '../passes/visitors.ts';
import type { Pipeline, Step } from '../pipelines/pipeline.ts';
import { ifProgress, sequence, using, when } from '../pipelines/pipeline.ts';
import { FIRST_ROUND, only } from './conditions.ts';

type Switch =
  | keyof typeof lowerOps.defaults
  | keyof typeof lowerAlu.defaults
  | `lower_flrp${16 | 32 | 64}`
  | 'use_interpolated_input_intrinsics';

/** The names are those of Mesa's `nir_shader_compiler_options`. What is left out is off. */
export type CompilerOptions = { readonly [Name in Switch]?: boolean };

/** The steps whose options come from the table, each under the name of its main pass. */
export interface TunedSteps {
  readonly algebraic: Pipeline;
  readonly algebraicLate: Step;
  readonly lowerAlu: Pipeline;
  readonly flrp: Pipeline;
  readonly io: Step;
}

export function tunedSteps(options: CompilerOptions): TunedSteps {
  const widths = ([16, 32, 64] as const).filter((width) => options[`lower_flrp${width}`]);
  // Fusing waits for `algebraic-late`, since `fma` hides sums and products from the rules.
  const ops = using(lowerOps, { ...switchesOf(lowerOps.defaults, options), fuse_ffma: false });
  const bitSwitches = switchesOf(lowerAlu.defaults, options);
  const bits = using(lowerAlu, bitSwitches);
  const mixes = using(flrp, { widths });
  const avoid = forbiddenOps([using(expandFunctions), ops, bits, mixes]);
  return {
    algebraic: sequence(ops, using(driverAlgebraic, { avoid })),
    algebraicLate: using(algebraicLate, { fuseFma: options.fuse_ffma ?? false, machineOps: true, avoid }),
    lowerAlu: only(Object.values(bitSwitches).includes(true), bits),
    // Nothing makes a mix again.
    flrp: only(widths.length > 0, when(FIRST_ROUND, ifProgress(mixes, constantFolding))),
    io: using(io, { barycentrics: options.use_interpolated_input_intrinsics ?? false }),
  };
}

function switchesOf(defaults: PassOptions, options: CompilerOptions): Record<string, boolean> {
  return Object.fromEntries(Object.entries(options).filter(([name]) => name in defaults));
}
