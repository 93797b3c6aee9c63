/** AMD's GPUs under Vulkan. */

import { idiv } from '../../lowerings/alu/idiv.ts';
import { explicitIo } from '../../lowerings/buffers/explicit-io.ts';
import { shaderCalls } from '../../lowerings/driver/shader-calls.ts';
import { sweep } from '../../passes/module/sweep.ts';
import { reuseConstants } from '../../passes/motion/reuse-constants.ts';
import { sequence } from '../../pipelines/pipeline.ts';
import { EVERYTHING } from '../abilities.ts';
import { frontEnd, LOWER_TEXTURES, lateRules } from '../common.ts';
import { tunedSteps } from '../compiler-options.ts';
import { BEFORE_BACK_END, galliumLoop } from '../gallium/loop.ts';
import { AMD_OPTIONS } from '../radeonsi/index.ts';
import { amdEstimate } from '../radeonsi/model.ts';
import type { Target } from '../target.ts';

export const radv: Target = {
  name: 'radv',
  defaults: {},
  driver() {
    const tuned = tunedSteps(AMD_OPTIONS);
    const optimize = galliumLoop(tuned);
    return {
      gpu: 'AMD RDNA 2',
      estimate: amdEstimate,
      abilities: EVERYTHING,
      pipeline: sequence(
        reuseConstants,
        frontEnd(),
        LOWER_TEXTURES,
        optimize,
        BEFORE_BACK_END,
        tuned.io,
        explicitIo,
        idiv,
        optimize,
        lateRules(tuned),
        // Last, since any pass that moves or merges values could carry one across a call again.
        shaderCalls,
        sweep,
      ),
    };
  },
};
