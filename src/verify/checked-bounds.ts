/**
 * Decides a bounds test that an enclosing one has made already, for the proof of dead regions.
 *
 *     if 4 <= length && i <= length - 4 { … i + 3 < length … }       the inner test holds
 */
import { constantIndex, isConstant } from '../ir/constants.ts';
import type { Instruction } from '../ir/instruction.ts';
import { isParam } from '../ir/join.ts';
import * as Op from '../ir/ops/index.ts';
import type { Value } from '../ir/value.ts';
import { walk } from '../ir/walk.ts';
import { functionPass } from '../passes/pass.ts';

export const checkedBounds = functionPass(
  { name: 'checked-bounds', summary: 'Decides a test of an index that an enclosing test of its whole range implies.' },
  (func, { module }) =>
    walk(func.body, (inst) => {
      if (inst.op !== Op.ULt || !inst.type.isScalar || !inst.hasUses() || !isChecked(inst)) return false;
      inst.replaceUsesWith(module.constants.bool(true));
      return true;
    }),
);

function isChecked(test: Instruction): boolean {
  const [index, length] = test.operands;
  const offset = constantIn(index, Op.IAdd);
  const start = offset === undefined ? index : (index as Instruction).operands[0];
  const known = knownAt(test).filter(({ op }) => op === Op.ULe);
  const hasAtLeast = (count: number): boolean =>
    known.some(({ operands: [low, high] }) => high === length && (constantIndex(low) ?? 0) >= count);
  return known.some(({ operands: [low, high] }) => {
    const count = constantIn(high, Op.ISub);
    if (count === undefined || low !== start || (high as Instruction).operands[0] !== length) return false;
    return (offset ?? 0) < count && hasAtLeast(count);
  });
}

/** The second operand, if the value comes of `op` and that is a constant. */
function constantIn(value: Value, op: Value['op']): number | undefined {
  return value.op === op ? constantIndex((value as Instruction).operands[1]) : undefined;
}

/** The conditions of the then-arms around an instruction, with their conjuncts. */
function knownAt({ region }: Instruction): Instruction[] {
  const known = new Set<Value>();
  for (let arm = region; arm?.owner !== undefined; arm = arm.parent)
    if (arm.owner.op === Op.If && arm === arm.owner.regions[0]) known.add(arm.owner.operands[0]);
  for (const value of known) for (const part of conjunctsOf(value)) known.add(part);
  return [...known] as Instruction[];
}

/** Of `a && b`, whether it is an op or a branch. */
function conjunctsOf(value: Value): readonly Value[] {
  if (value.op === Op.And) return (value as Instruction).operands;
  if (!isParam(value) || value.join.owner?.op !== Op.If || value.join.jumps.length !== 2) return [];
  const { operands, regions } = value.join.owner;
  const [second, otherwise] = regions.map(({ terminator }) => terminator.operands[value.index]);
  return isConstant(otherwise) && otherwise.data === 0 ? [operands[0], second] : [];
}
