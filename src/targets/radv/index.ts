/**
 * AMD's GPUs under Vulkan.
 *
 * It runs the state tracker's loop, not RADV's own. Local arrays outlast a ray call as private variables, not on the
 * stack.
 */

import { shaderCalls } from '../../lowerings/driver/shader-calls.ts';
import { vertexIdZeroBased } from '../../lowerings/system-values/vertex-id-zero-based.ts';
import { dce } from '../../passes/control-flow/dce.ts';
import { deadCf } from '../../passes/control-flow/dead-cf.ts';
import { dissolveBlocks } from '../../passes/control-flow/dissolve-blocks.ts';
import { removePhis } from '../../passes/control-flow/remove-phis.ts';
import { sweep } from '../../passes/module/sweep.ts';
import { reuseConstants } from '../../passes/motion/reuse-constants.ts';
import { ifProgress, loop, sequence } from '../../pipelines/pipeline.ts';
import { EVERYTHING } from '../abilities.ts';
import { LOWER_DIVISION, VECTORIZE } from '../common.ts';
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
        galliumPipeline(AMD_OPTIONS, [vertexIdZeroBased, LOWER_DIVISION, VECTORIZE]),
        // Nothing after it may move or merge values: in a shader that is not cut, one could cross a call again.
        ifProgress(shaderCalls, loop(deadCf, removePhis, dissolveBlocks, dce)),
        sweep,
      ),
    };
  },
};
