/**
 * Gallium's state tracker alone: the shader as a driver receives it, still with its variables.
 *
 * The loop is Mesa's `st_nir_opts`. The table of options stands for no driver.
 */

import { varCopies } from '../../lowerings/scalar/var-copies.ts';
import { sweep } from '../../passes/module/sweep.ts';
import { sequence } from '../../pipelines/pipeline.ts';
import { OPENGL_STAGES } from '../abilities.ts';
import { frontEnd } from '../common.ts';
import type { CompilerOptions } from '../compiler-options.ts';
import { tunedSteps } from '../compiler-options.ts';
import { irCounts } from '../model/ir-counts.ts';
import type { Target } from '../target.ts';
import { checkRange } from '../target.ts';
import { galliumLoop } from './loop.ts';

const OPTIONS: CompilerOptions = { lower_flrp16: true, lower_flrp32: true, lower_flrp64: true };

export const gallium: Target<{ scalar: boolean; unroll: number }> = {
  name: 'gallium',
  defaults: { scalar: true, unroll: 32 },
  driver(options) {
    checkRange('unroll', options.unroll, 0, 1024);
    return {
      gpu: "Gallium's OpenGL state tracker",
      estimate: irCounts,
      abilities: OPENGL_STAGES,
      pipeline: sequence(frontEnd(), varCopies, galliumLoop(tunedSteps(OPTIONS), options), sweep),
    };
  },
};
