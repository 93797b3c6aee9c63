/**
 * Replaces a gather with four samples of the first level, for a GPU that cannot gather.
 *
 *     gather %t, %uv, 1     lane 1 of sample_lod %t, %uv at the offsets (0, 1), (1, 1), (1, 0) and (0, 0)
 *
 * As in Adreno's driver, the coordinate is not moved to a texel's centre. The result is the gather's
 * only under nearest filtering, and where the coordinate is past the centre of its texel. A cube
 * takes no offsets, so its gathers stay.
 */
import { signedValue } from '../../ir/bits.ts';
import { type Constant, constantIndex } from '../../ir/constants.ts';
import type { Instruction } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import type { Value } from '../../ir/value.ts';
import { walk } from '../../ir/walk.ts';
import { functionPass } from '../../passes/pass.ts';
import { Scalarizer } from '../scalar/scalarizer.ts';
import { isGather, Lookup, shapeOf } from './lookup.ts';

const { Bias, ConstOffset, ConstOffsets, Lod, Offset, Offsets } = Op.ImageOperand;

export const tg4ToTex = functionPass(
  { name: 'tg4-to-tex', summary: 'Replaces a gather with four samples, which approximate it under nearest filtering.' },
  (func, { module }) => {
    const s = new Scalarizer(module);
    return walk(func.body, (inst) => {
      if (!isPlainGather(inst)) return false;
      inst.replaceWith(s.vector(CORNERS.map((_, corner) => sampleCorner(inst, corner, s))));
      return true;
    });
  },
);

/** Whether this pass replaces it. */
export function isPlainGather(inst: Instruction): boolean {
  return isGather(inst) && shapeOf(inst).dim !== 'Cube' && (inst.literals[0] & (Bias | Lod)) === 0;
}

const CORNERS = [
  [0, 1],
  [1, 1],
  [1, 0],
  [0, 0],
];
/** What Vulkan promises for the offset of a sample. A gather's may be further, or not constant. */
const [LEAST_OFFSET, GREATEST_OFFSET] = [-8, 7];

function sampleCorner(gather: Instruction, corner: number, s: Scalarizer): Value {
  const lookup = new Lookup(gather, s);
  const four = lookup.take(ConstOffsets) ?? lookup.take(Offsets);
  const offset = four === undefined ? (lookup.take(ConstOffset) ?? lookup.take(Offset)) : s.part(four, [corner]);
  const step = four === undefined ? CORNERS[corner] : [0, 0];

  const lanes = offset === undefined ? [] : s.lanes(offset);
  const total = step.map((by, axis) => by + (offset === undefined ? 0 : numberIn(lanes[axis])));
  const fits = total.every((by) => by >= LEAST_OFFSET && by <= GREATEST_OFFSET);
  if (!fits) moveCoordinate(lookup, lanes, s);
  lookup.optional.set(ConstOffset, [s.vector((fits ? total : step).map((by) => s.constants.i32(by)))]);
  if (lookup.shape.dim === 'Rect') lookup.op = gather.op === Op.Gather ? Op.Sample : Op.SampleDref;
  else {
    lookup.op = gather.op === Op.Gather ? Op.SampleLod : Op.SampleDrefLod;
    lookup.optional.set(Lod, [s.constants.of(lookup.coordinate[0].type, 0)]);
  }
  if (gather.op === Op.GatherDref) return lookup.emit(gather, gather.type.scalar);
  const component = lookup.extra as Value;
  lookup.extra = undefined;
  const texel = lookup.emit(gather);
  const known = constantIndex(component);
  return known === undefined ? s.emit(Op.ExtractDynamic, [texel, component]) : s.lane(texel, known);
}

/** NaN if it is not a constant. */
function numberIn(lane: Value): number {
  return lane.op === Op.Constant ? Number(signedValue((lane as Constant).bits, lane.type.width)) : Number.NaN;
}

function moveCoordinate(lookup: Lookup, texels: readonly Value[], s: Scalarizer): void {
  const { coordinate } = lookup;
  const size = lookup.shape.dim === 'Rect' ? undefined : lookup.size();
  for (const [axis, count] of texels.entries()) {
    const distance = s.convert(Op.S2F, count, coordinate[axis].type);
    coordinate[axis] = s.add(coordinate[axis], size === undefined ? distance : s.apply(Op.FDiv, distance, size[axis]));
  }
}
