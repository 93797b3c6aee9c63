/**
 * Makes the ops that pack a vector into a scalar, or unpack one, work on scalars.
 *
 *     %w = pack_half2x16 %v            %w = pack_half_split %v0, %v1
 *     %v: i16x2 = bitcast %w           %v0: i16 = unpack_split<0> %w;  %v1: i16 = unpack_split<1> %w
 *
 * Normalized fields become arithmetic.
 */
import type { Instruction } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import type { OpInfo } from '../../ir/ops/op.ts';
import { F32, I32 } from '../../ir/types.ts';
import { Flag, type Value } from '../../ir/value.ts';
import { walk } from '../../ir/walk.ts';
import { functionPass } from '../../passes/pass.ts';
import { removeUnusedArithmetic, Scalarizer, times } from './scalarizer.ts';

export const pack = functionPass(
  { name: 'pack', summary: 'Makes packing, unpacking and casts between widths work on scalars.' },
  (func, { module }) => {
    const scalarizer = new Scalarizer(module);
    let progress = false;
    walk(func.body, (inst) => {
      const split = inst.has(Flag.Pinned) ? undefined : SPLITS.get(inst.op);
      if (split !== undefined && (inst.op !== Op.Bitcast || regroups(inst))) {
        // A 16-bit field needs more than medium precision.
        scalarizer.replacing(inst).flags &= ~Flag.Relaxed;
        inst.replaceWith(scalarizer.assemble(inst.type, split(scalarizer, inst)));
        progress = true;
      } else if (progress) scalarizer.forward(inst);
    });
    if (progress) removeUnusedArithmetic(func.body);
    return progress;
  },
);

type Split = (s: Scalarizer, inst: Instruction) => Value[];

const SPLITS = new Map<OpInfo, Split>([
  [Op.Bitcast, regrouped],
  [Op.PackDouble2x32, regrouped],
  [Op.UnpackDouble2x32, regrouped],
  [Op.PackHalf2x16, (s, { operands }) => [s.emit(Op.PackHalfSplit, s.lanes(operands[0]))]],
  [Op.UnpackHalf2x16, (s, { operands: [word] }) => times(2, (half) => s.emit(Op.UnpackHalfSplit, [word], [half]))],
  ...normalized(Op.PackUnorm4x8, Op.UnpackUnorm4x8, Op.ExtractU8, 8, false),
  ...normalized(Op.PackSnorm4x8, Op.UnpackSnorm4x8, Op.ExtractI8, 8, true),
  ...normalized(Op.PackUnorm2x16, Op.UnpackUnorm2x16, Op.ExtractU16, 16, false),
  ...normalized(Op.PackSnorm2x16, Op.UnpackSnorm2x16, Op.ExtractI16, 16, true),
]);

/** A pointer has no width, and its casts stay. */
function regroups({ type, operands: [source] }: Instruction): boolean {
  return type.width !== source.type.width && type.width > 0 && source.type.width > 0;
}

function regrouped(s: Scalarizer, { type, operands: [source] }: Instruction): Value[] {
  const lanes = s.lanes(source);
  const ratio = Math.max(type.lanes / lanes.length, lanes.length / type.lanes);
  if (type.lanes > lanes.length) {
    return lanes.flatMap((lane) => times(ratio, (part) => s.emitAs(type.scalar, Op.UnpackSplit, [lane], [part])));
  }
  return times(type.lanes, (lane) =>
    s.emitAs(type.scalar, Op.PackSplit, lanes.slice(lane * ratio, (lane + 1) * ratio)),
  );
}

function normalized(
  packs: OpInfo,
  unpacks: OpInfo,
  extract: OpInfo,
  width: number,
  signed: boolean,
): [OpInfo, Split][] {
  const scale = 2 ** (signed ? width - 1 : width) - 1;
  const toField = (s: Scalarizer, lane: Value, index: number): Value => {
    const clamped = s.clamp(lane, signed ? -1 : 0, 1);
    const whole = s.convert(signed ? Op.F2S : Op.F2U, s.apply(Op.RoundEven, s.multiply(clamped, scale)), I32);
    const field = signed ? s.apply(Op.IAnd, whole, 2 ** width - 1) : whole;
    return index === 0 ? field : s.apply(Op.IShl, field, index * width);
  };
  const fromField = (s: Scalarizer, word: Value, index: number): Value => {
    const lane = s.apply(Op.FDiv, s.convert(signed ? Op.S2F : Op.U2F, s.apply(extract, word, index), F32), scale);
    return signed ? s.apply(Op.FMax, lane, -1) : lane;
  };
  const packed: Split = (s, { operands: [vector] }) => {
    const fields = s.lanes(vector).map((lane, index) => toField(s, lane, index));
    return [s.chain(Op.IOr, fields)];
  };
  return [
    [packs, packed],
    [unpacks, (s, { type, operands: [word] }) => times(type.lanes, (index) => fromField(s, word, index))],
  ];
}
