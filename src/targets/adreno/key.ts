/** The state of OpenGL that Adreno has no hardware for, so that each setting needs its own variant of a shader. */

import { BurnishError } from '../../ir/error.ts';
import { clampColorOutputs } from '../../lowerings/fixed-function/clamp-color-outputs.ts';
import { clipFs } from '../../lowerings/fixed-function/clip-fs.ts';
import { clipVs } from '../../lowerings/fixed-function/clip-vs.ts';
import { twoSidedColor } from '../../lowerings/fixed-function/two-sided-color.ts';
import { tex } from '../../lowerings/textures/tex.ts';
import { modulePass } from '../../passes/pass.ts';
import type { Pipeline } from '../../pipelines/pipeline.ts';
import { sequence, using, when } from '../../pipelines/pipeline.ts';
import { only, stageIs } from '../conditions.ts';
import { checkRange } from '../target.ts';

/** The first ten fields are Mesa's. The others say what OpenGL knows by name and SPIR-V does not. */
export const DEFAULT_KEY = {
  ucp_enables: 0,
  color_two_side: false as boolean,
  vclamp_color: false as boolean,
  fclamp_color: false as boolean,
  vsaturate_s: 0,
  vsaturate_t: 0,
  vsaturate_r: 0,
  fsaturate_s: 0,
  fsaturate_t: 0,
  fsaturate_r: 0,
  /** Locations between the vertex and the fragment shader. */
  colors: [] as readonly number[],
  back_colors: [] as readonly number[],
  clip_vertex: -1,
  /** The set, binding and byte offset of the planes. Without them, the planes are parameters of the driver. */
  ucp_uniform: [] as readonly number[],
  /** The descriptor set whose bindings the masks count, or -1 for all. */
  sampler_set: -1,
};

export type Key = typeof DEFAULT_KEY;

/** Empty for a key that changes nothing. */
export function keyLowerings(key: Key): Pipeline {
  check(key);
  const { ucp_enables: planes, colors: front, back_colors: back } = key;
  const [set, binding, offset] = key.ucp_uniform;
  const source = set === undefined ? { driver: true } : { set, binding, offset };
  const saturate = (saturate_s: number, saturate_t: number, saturate_r: number): Pipeline =>
    only(
      (saturate_s | saturate_t | saturate_r) !== 0,
      using(tex, { saturate_s, saturate_t, saturate_r, set: key.sampler_set }),
    );
  const vertex = sequence(
    only(planes !== 0, using(clipVs, { planes, clipVertex: key.clip_vertex, ...source })),
    only(key.vclamp_color, using(clampColorOutputs, { locations: [...front, ...back] })),
    saturate(key.vsaturate_s, key.vsaturate_t, key.vsaturate_r),
  );
  const fragment = sequence(
    only(planes !== 0, using(clipFs, { planes })),
    only(key.fclamp_color, clampColorOutputs),
    only(key.color_two_side, using(twoSidedColor, { front, back })),
    saturate(key.fsaturate_s, key.fsaturate_t, key.fsaturate_r),
  );
  return sequence(
    only(vertex.length + fragment.length > 0, checkOneStage),
    only(vertex.length > 0, when(stageIs('Vertex'), vertex)),
    only(fragment.length > 0, when(stageIs('Fragment'), fragment)),
  );
}

/** A sampler's masks and a colour's location mean one thing in each stage, and the lowerings work on all. */
const checkOneStage = modulePass(
  { name: 'check-one-stage', summary: 'Refuses a module with several stages.' },
  ({ module }) => {
    const stages = new Set(module.entryPoints.map(({ stage }) => stage));
    if (stages.size > 1)
      throw new BurnishError(`a key is for one stage, and this module has ${[...stages].join(', ')}`);
    return false;
  },
);

function check(key: Key): void {
  for (const [name, value] of Object.entries(key)) {
    if (typeof value === 'boolean') continue;
    checkRange(name, value, DEFAULT_KEY[name as keyof Key] === -1 ? -1 : 0, name === 'ucp_enables' ? 0xff : 0xffffffff);
  }
  if ((key.vclamp_color || key.color_two_side) && key.colors.length === 0) {
    throw new BurnishError('vclamp_color and color_two_side need the locations of the colours, as colors=[0,1]');
  }
  if (key.color_two_side && key.back_colors.length !== key.colors.length) {
    throw new BurnishError('color_two_side needs a location in back_colors for each in colors');
  }
  if (key.ucp_uniform.length !== 0 && key.ucp_uniform.length !== 3) {
    throw new BurnishError('ucp_uniform is a set, a binding and a byte offset, as [0,1,64]');
  }
}
