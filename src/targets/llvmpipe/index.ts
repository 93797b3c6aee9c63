/** Mesa's software renderer, which compiles shaders for the CPU. Lavapipe is its Vulkan side. */

import { recordInfo } from '../../lowerings/driver/gather-info.ts';
import { sweep } from '../../passes/module/sweep.ts';
import { sequence } from '../../pipelines/pipeline.ts';
import { EVERYTHING } from '../abilities.ts';
import type { CompilerOptions } from '../compiler-options.ts';
import { galliumPipeline } from '../gallium/loop.ts';
import { irCounts } from '../model/ir-counts.ts';
import type { Target } from '../target.ts';

const OPTIONS: CompilerOptions = {
  lower_bitfield_extract_to_shifts: true,
  lower_bitfield_insert_to_shifts: true,
  lower_extract_byte: true,
  lower_extract_word: true,
  lower_ffma: true,
  lower_flrp16: true,
  lower_flrp32: true,
  lower_flrp64: true,
  lower_fmod: true,
  lower_ldexp: true,
  lower_rotate: true,
  lower_scmp: true,
  lower_uadd_carry: true,
  lower_usub_borrow: true,
};

export const llvmpipe: Target = {
  name: 'llvmpipe',
  defaults: {},
  driver() {
    return {
      gpu: 'llvmpipe',
      estimate: irCounts,
      abilities: EVERYTHING,
      // The facts are gathered last, so that they are those of the code that runs.
      pipeline: sequence(galliumPipeline(OPTIONS), sweep, recordInfo),
    };
  },
};
