/**
 * Turns user clip planes into clip distances: `ClipDistance[i] = dot(plane i, position)` for each
 * bit of `planes`. A plane that is off, below one that is on, gets 0 and so clips nothing.
 *
 * The planes are consecutive `vec4`s from `offset` in the uniform buffer at `set` and `binding`, or
 * with `driver` the system value `UserClipPlane`. `clipVertex` is the location of an output to use
 * in place of the position. As in OpenGL, a shader that writes clip distances itself is left alone.
 */
import { builtInDecoration, decoration, decorationNumber } from '../../ir/decorations.ts';
import * as Op from '../../ir/ops/index.ts';
import { arrayOf, F32, member, structOf, vectorOf } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import { modulePass } from '../../passes/pass.ts';
import { eachStage, enabledPlanes, type Port, type Stage, VERTEX_STAGES } from './stage.ts';

/** The built-in that holds the eight planes, four components each. */
export const USER_CLIP_PLANE = 'UserClipPlane';

const VEC4 = vectorOf(F32, 4);
const PLANE_BYTES = 16;
const DEFAULTS = { planes: 0, set: 0, binding: 0, offset: 0, driver: false as boolean, clipVertex: -1 };

type Options = typeof DEFAULTS;
type PlaneReader = (plane: number) => Value;

export const clipVs = modulePass(
  { name: 'clip-vs', summary: 'Writes a clip distance for each user clip plane in the mask.', defaults: DEFAULTS },
  ({ module }, options) =>
    enabledPlanes(options.planes).length > 0 && eachStage(module, VERTEX_STAGES, (stage) => lower(stage, options)),
);

function lower(stage: Stage, options: Options): boolean {
  const own = stage.builtIn('out', 'ClipDistance');
  const vertex = clipVertexOf(stage, options.clipVertex);
  if (vertex === undefined || (own !== undefined && stage.uses(own))) return false;
  const planes = enabledPlanes(options.planes);
  const distances = stage.clipDistances('out', options.planes);
  const readPlane = options.driver ? fromDriver(stage) : fromUniform(stage, options);
  for (const exit of stage.exits()) {
    const position = stage.replacing(exit).load(stage.pointer(vertex));
    for (let plane = 0; plane < distances.type.count; plane++) {
      const isOn = planes.includes(plane);
      const distance = isOn ? stage.apply(Op.Dot, readPlane(plane), position) : stage.constants.zero(F32);
      stage.store(stage.pointer(distances, plane), distance);
    }
  }
  return true;
}

function clipVertexOf(stage: Stage, location: number): Port | undefined {
  if (location >= 0) {
    const port = stage.located('out').find((it) => it.location === location && it.type === VEC4);
    return port ?? stage.refuse(`it has no vec4 output at location ${location} to be the clip vertex`);
  }
  const position = stage.builtIn('out', 'Position');
  return position !== undefined && stage.uses(position) ? position : undefined;
}

function fromDriver(stage: Stage): PlaneReader {
  return (plane) => {
    const load = stage.emitAs(VEC4, Op.LoadSystemValue, [stage.constants.i32(0)], [0, 4 * plane]);
    load.decorations = [builtInDecoration(USER_CLIP_PLANE)];
    return load;
  };
}

/** Vulkan lets a second block describe a buffer that the shader already binds. */
function fromUniform(stage: Stage, { planes, set, binding, offset }: Options): PlaneReader {
  if (![set, binding, offset / PLANE_BYTES].every((number) => Number.isInteger(number) && number >= 0)) {
    stage.refuse(`the planes need a set, a binding, and an offset that is a multiple of ${PLANE_BYTES}`);
  }
  const rival = stage.module
    .variables()
    .find((it) => decorationNumber(it, 'DescriptorSet') === set && decorationNumber(it, 'Binding') === binding);
  if (rival !== undefined && rival.type.mode !== 'ubo') {
    stage.refuse(`set ${set} binding ${binding} is not a uniform buffer, so it cannot hold the clip planes`);
  }
  const array = member(arrayOf(VEC4, 32 - Math.clz32(planes), PLANE_BYTES), 'planes', [decoration('Offset', offset)]);
  const block = stage.declare('ubo', structOf([array], 'ClipPlanes', [decoration('Block')]), 'clip', [
    decoration('DescriptorSet', set),
    decoration('Binding', binding),
  ]);
  return (plane) => stage.load(stage.pointer(block, 0, plane));
}
