/**
 * Moves conversions across a 32-bit param, so that the param itself is narrow.
 *
 *     f16(phi(a, b))          phi(f16(a), f16(b))
 *     phi(0, i32(n16))        i32(phi(0, n16))
 *
 * Rules cannot see through params, so conversions round one waste registers and hide loop counters.
 * Both forms need a conversion to or from a narrow type, so a shader without one is never changed.
 */
import { floatFormat } from '../../ir/bits.ts';
import { type Constant, type ConstantPool, isConstant } from '../../ir/constants.ts';
import { NONE } from '../../ir/decorations.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Param } from '../../ir/join.ts';
import * as Op from '../../ir/ops/index.ts';
import type { Evaluator, OpInfo } from '../../ir/ops/op.ts';
import type { Type } from '../../ir/types.ts';
import { ARITHMETIC_FLAGS, stricterFlags, type Value } from '../../ir/value.ts';
import { constructsInnerFirst, joinsOf } from '../../ir/walk.ts';
import { isLanewise, isTransparent } from '../../simplify/composites/lanes.ts';
import { Draft, Rewriter, usesOf } from '../../simplify/draft.ts';
import { functionPass } from '../pass.ts';
import { byValue, consumerOf, feedsOf } from './composites/demand.ts';

export const phiPrecision = functionPass(
  {
    name: 'phi-precision',
    summary: 'Moves conversions across the values that control flow merges, to keep them narrow.',
  },
  (func, { module }) => {
    const rewriter = new Rewriter(module);
    const params = constructsInnerFirst(func.body)
      .flatMap(joinsOf)
      .flatMap((join) => join.params);
    // A change can let the params next to it follow.
    const pending = new Set<Value>(params);
    const phis = new Set<Value>(params);
    rewriter.onBuild = (conversion): unknown => phis.has(conversion.operands[0]) && pending.add(conversion.operands[0]);
    for (const value of pending) {
      pending.delete(value);
      const param = value as Param;
      if (param.type.width !== 32 || !param.type.isScalarOrVector || !isTransparent(param) || !param.hasUses())
        continue;
      if (narrow(param, rewriter)) continue;
      const fed = usesOf(param).map(consumerOf);
      if (widen(param, rewriter)) for (const next of fed) if (phis.has(next)) pending.add(next);
    }
    return rewriter.progress;
  },
);

/** Each plain conversion, and the one that leads back. */
const INVERSES = new Map<OpInfo, OpInfo>([
  [Op.F2F, Op.F2F],
  [Op.U2U, Op.U2U],
  [Op.S2S, Op.S2S],
  [Op.S2F, Op.F2S],
  [Op.U2F, Op.F2U],
  [Op.F2S, Op.S2F],
  [Op.F2U, Op.U2F],
]);

/** The 16-bit conversion that `inst` amounts to. The two truncations of an integer are one. */
function narrowingOf(inst: Instruction): OpInfo | undefined {
  const op = Op.mediumpTwin(inst.op) ?? (inst.op === Op.S2S ? Op.U2U : inst.op);
  const isConversion = INVERSES.has(op) || op === Op.F2F16Rtne || op === Op.F2F16Rtz;
  return isConversion && inst.type.width === 16 && isLanewise(inst) ? op : undefined;
}

function narrow(param: Param, rewriter: Rewriter): boolean {
  const users = param.users();
  const common = narrowingOf(users[0]);
  if (common === undefined || users.some((user) => narrowingOf(user) !== common)) return false;
  const op = users.every((user) => user.op === users[0].op) ? users[0].op : common;
  const { type } = users[0];
  const flags = mergedFlags(users);
  const { constants } = rewriter.module;
  for (const [source, slots] of byValue(feedsOf(param))) {
    rewriter.redirect(slots, source, () =>
      isConstant(source) ? converted(op, source, type, constants) : new Draft(op, type, [source]).withFlags(flags),
    );
  }
  param.type = type;
  for (const user of users) user.replaceWith(param);
  rewriter.progress = true;
  return true;
}

function widen(param: Param, rewriter: Rewriter): boolean {
  const { jumps } = param.join;
  const sources = jumps.map((jump) => jump.operands[param.index]);
  const conversions = sources.filter((source) => !isConstant(source)) as Instruction[];
  if (conversions.length === 0 || !INVERSES.has(conversions[0].op)) return false;
  const { op, operands } = conversions[0];
  const { type } = operands[0];
  const isAlike = (inst: Instruction): boolean => inst.op === op && isLanewise(inst) && inst.operands[0].type === type;
  if (type.width >= 32 || !conversions.every(isAlike)) return false;
  const narrowed = sources.map((source) =>
    isConstant(source) ? preimage(op, source, type, rewriter.module.constants) : (source as Instruction).operands[0],
  );
  if (narrowed.includes(undefined)) return false;

  const wide = param.type;
  const flags = mergedFlags(conversions);
  const uses = usesOf(param);
  param.type = type;
  for (const [index, jump] of jumps.entries()) jump.setOperand(param.index, narrowed[index] as Value);
  rewriter.redirect(uses, param, () => new Draft(op, wide, [param]).withFlags(flags));
  for (const conversion of conversions) rewriter.module.editor.eraseIfUnused(conversion);
  return true;
}

function mergedFlags(conversions: readonly Instruction[]): number {
  return conversions.map((inst) => inst.flags & ARITHMETIC_FLAGS).reduce(stricterFlags);
}

export function converted(op: OpInfo, constant: Constant, type: Type, constants: ConstantPool): Constant {
  const evaluate = (op.evaluator as Evaluator)({ type, operands: [constant], literals: NONE });
  return constants.fromData(type, evaluate([constant.data]));
}

/** The constant of the narrow type that converts to `wide` bit for bit, on any GPU. */
export function preimage(op: OpInfo, wide: Constant, type: Type, constants: ConstantPool): Constant | undefined {
  const candidate = converted(INVERSES.get(op) as OpInfo, wide, type, constants);
  const lanes = type.kind === 'vector' ? candidate.parts : [candidate];
  return converted(op, candidate, wide.type, constants) === wide && !lanes.some(mayBeFlushed) ? candidate : undefined;
}

function mayBeFlushed(lane: Constant): boolean {
  if (lane.type.kind !== 'float' || lane.number === 0) return false;
  return Math.abs(lane.number) < floatFormat(lane.type.width).smallestNormal;
}
