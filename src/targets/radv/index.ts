/** AMD's GPUs under Vulkan. */

import { idiv } from '../../lowerings/alu/idiv.ts';
import { shaderCalls } from '../../lowerings/driver/shader-calls.ts';
import { sweep } from '../../passes/module/sweep.ts';
import { reuseConstants } from '../../passes/motion/reuse-constants.ts';
import { sequence } from '../../pipelines/pipeline.ts';
import { EVERYTHING } from '../abilities.ts';
import { galliumPipeline } from '../gallium/loop.ts';
import { AMD_OPTIONS } from '../radeonsi/index.ts';
import { amdEstimate } from '../radeonsi/model.ts';
import type { Target } from '../target.ts';

export const radv: Target = {
  name: 'radv',
  defaults: {},
  driver() {
    return {
      gpu: 'AMD RDNA 2',
      estimate: amdEstimate,
      abilities: EVERYTHING,
      pipeline: sequence(
        reuseConstants,
        galliumPipeline(AMD_OPTIONS, [idiv]),
        // Last, since any pass that moves or merges values could carry one across a call again.
        shaderCalls,
        sweep,
      ),
    };
  },
};
