/**
 * Does in arithmetic what a GPU's texture unit cannot. The options have Mesa's names.
 *
 * - `lower_txp`: for images of these dimensions, divides the coordinate and the depth reference by the projector.
 * - `saturate_s`, `_t`, `_r`: clamps that lane of the coordinate to the image, after projecting. Bit *n* of
 *   a mask is the sampler at binding *n* of descriptor set `set`, or of any set if that is -1.
 * - `lower_rect`: makes rectangle images 2D, and divides their coordinates by their size.
 * - `lower_tg4_offsets`: makes four gathers of one with four offsets.
 */

import { decorationNumber } from '../../ir/decorations.ts';
import { BurnishError } from '../../ir/error.ts';
import { type Instruction, producedBy } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import type { OpInfo } from '../../ir/ops/op.ts';
import { variableOf } from '../../ir/pointers.ts';
import type { Value } from '../../ir/value.ts';
import { walkModule } from '../../ir/walk.ts';
import { modulePass } from '../../passes/pass.ts';
import { Scalarizer, times } from '../scalar/scalarizer.ts';
import { isGather, Lookup, shapeOf } from './lookup.ts';
import { retypeRectangles } from './rectangles.ts';

const { ConstOffset, ConstOffsets, Grad, Offset, Offsets } = Op.ImageOperand;

const DEFAULTS = {
  lower_txp: [] as readonly string[],
  saturate_s: 0,
  saturate_t: 0,
  saturate_r: 0,
  set: -1,
  lower_rect: false as boolean,
  lower_tg4_offsets: false as boolean,
};

type Options = typeof DEFAULTS;

export const tex = modulePass(
  {
    name: 'tex',
    summary: 'Projects, clamps and normalizes texture coordinates, and splits gathers with four offsets.',
    defaults: DEFAULTS,
    choices: { lower_txp: ['1D', '2D', '3D', 'Cube', 'Rect'] },
  },
  ({ module }, options) => {
    const s = new Scalarizer(module);
    const progress = walkModule(module, (inst) => isLookup(inst) && lower(inst, s, options));
    return (options.lower_rect && retypeRectangles(module)) || progress;
  },
);

const UNPROJECTED = new Map<OpInfo, OpInfo>([
  [Op.SampleProj, Op.Sample],
  [Op.SampleProjLod, Op.SampleLod],
  [Op.SampleProjDref, Op.SampleDref],
  [Op.SampleProjDrefLod, Op.SampleDrefLod],
]);

function isLookup({ op, operands }: Instruction): boolean {
  return op.expensive && Op.fixedImageOperands(op) !== undefined && operands[0].type.kind === 'sampled_image';
}

function lower(inst: Instruction, s: Scalarizer, options: Options): boolean {
  const { dim } = shapeOf(inst);
  const saturated = saturatedAxes(inst, options);
  const normalizes = options.lower_rect && dim === 'Rect';
  const movesCoordinate = saturated.length > 0 || normalizes;
  const projects = UNPROJECTED.has(inst.op) && (movesCoordinate || options.lower_txp.includes(dim));
  const splits = options.lower_tg4_offsets && isGather(inst) && (inst.literals[0] & (ConstOffsets | Offsets)) !== 0;
  if (!(movesCoordinate || projects || splits)) return false;

  const lookup = new Lookup(inst, s);
  const { coordinate } = lookup;
  if (projects) project(lookup, s);
  if (normalizes) normalize(lookup, s);
  const limits = dim === 'Rect' && !normalizes && saturated.length > 0 ? lookup.size() : [1, 1, 1];
  for (const axis of saturated) coordinate[axis] = s.clamp(coordinate[axis], 0, limits[axis]);
  inst.replaceWith(splits ? gatherEach(lookup, inst, s) : lookup.emit(inst));
  return true;
}

/** A cube has no edge to clamp to. */
function saturatedAxes(inst: Instruction, { saturate_s, saturate_t, saturate_r, set }: Options): number[] {
  const { dim } = shapeOf(inst);
  if ((saturate_s | saturate_t | saturate_r) === 0 || dim === 'Cube') return [];
  const sampler = samplerOf(inst.operands[0]);
  const binding = decorationNumber(sampler, 'Binding') ?? Infinity;
  if (binding >= 32 || (set >= 0 && (decorationNumber(sampler, 'DescriptorSet') ?? 0) !== set)) return [];
  const masks = [saturate_s, saturate_t, saturate_r].slice(0, dim === '1D' ? 1 : dim === '3D' ? 3 : 2);
  return masks.flatMap((mask, axis) => ((mask >>> binding) & 1 ? axis : []));
}

function samplerOf(texture: Value): Instruction {
  const load = producedBy(producedBy(texture, Op.SampledImage)?.operands[1] ?? texture, Op.Load);
  const variable = load && variableOf(load.operands[0]);
  if (variable !== undefined) return variable;
  throw new BurnishError('tex: cannot tell which sampler a lookup uses, so cannot saturate it; inline the calls first');
}

function project(lookup: Lookup, s: Scalarizer): void {
  const { coordinate, axes, shape, extra } = lookup;
  const [projector] = coordinate.splice(axes + Number(shape.arrayed));
  for (let axis = 0; axis < axes; axis++) coordinate[axis] = s.apply(Op.FDiv, coordinate[axis], projector);
  lookup.extra = extra && s.apply(Op.FDiv, extra, s.convert(Op.F2F, projector, extra.type));
  lookup.op = UNPROJECTED.get(lookup.op) as OpInfo;
}

function normalize(lookup: Lookup, s: Scalarizer): void {
  const size = lookup.size();
  const scaled = (lanes: readonly Value[]): Value[] =>
    size.map((texels, axis) => s.apply(Op.FDiv, lanes[axis], texels));
  lookup.coordinate.splice(0, size.length, ...scaled(lookup.coordinate));
  const gradients = lookup.optional.get(Grad)?.map((gradient) => s.vector(scaled(s.lanes(gradient))));
  if (gradients !== undefined) lookup.optional.set(Grad, gradients);
}

/** A gather's last lane is the texel at its offset. */
function gatherEach(lookup: Lookup, inst: Instruction, s: Scalarizer): Value {
  const constants = lookup.take(ConstOffsets);
  const offsets = constants ?? (lookup.take(Offsets) as Value);
  return s.vector(
    times(4, (corner) => {
      lookup.optional.set(constants === undefined ? Offset : ConstOffset, [s.part(offsets, [corner])]);
      return s.lane(lookup.emit(inst), 3);
    }),
  );
}
