/**
 * Makes each address one path from its root, without steps and casts that go nowhere.
 *
 *     %a = access %s, 1
 *     %b = access %a, %i              %b = access %s, 1, %i
 *
 * Only then can the alias query compare two paths. A cast that changes the pointee, the stride or
 * the mode stays.
 */

import { constantIndex } from '../../ir/constants.ts';
import { type Instruction, producedBy } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import { opFlags } from '../../ir/ops/op.ts';
import { Flag, type Value } from '../../ir/value.ts';
import type { Visitor } from '../engine.ts';

export const pathJoining: Visitor = {
  ops: opFlags([Op.Access, Op.PtrAccess, Op.Bitcast, Op.IntToPointer]),
  reach: 1,
  start: () => simplifyAddress,
};

function simplifyAddress(inst: Instruction): Value | undefined {
  if (inst.type.kind !== 'pointer' || !isBare(inst)) return undefined;
  if (inst.op === Op.Bitcast || inst.op === Op.IntToPointer) return bypassing(inst, beforeCasts(inst));
  if (inst.op === Op.Access)
    return (inst.operands.length === 1 ? bypassing(inst, inst.operands[0]) : undefined) ?? joinPaths(inst);
  if (constantIndex(inst.operands[1]) !== 0) return undefined;
  inst.setOp(Op.Access);
  inst.setOperands(inst.operands.toSpliced(1, 1));
  return inst;
}

function isBare(inst: Instruction): boolean {
  return !inst.has(Flag.Pinned) && inst.decorations.length === 0;
}

/** What a cast, or a round trip through another pointer type or a whole address, started from. */
function beforeCasts(cast: Instruction): Value {
  const [source] = cast.operands;
  if (source.type === cast.type) return source;
  const inner = producedBy(source, Op.Bitcast) ?? producedBy(source, Op.PointerToInt);
  const keepsAllBits = inner?.op === Op.Bitcast || source.type.width === 64;
  return inner !== undefined && keepsAllBits && isBare(inner) ? inner.operands[0] : source;
}

function bypassing(inst: Instruction, pointer: Value): Value | undefined {
  const losesFlag = inst.has(Flag.NonUniform) && !pointer.has(Flag.NonUniform);
  return pointer.type === inst.type && !losesFlag ? pointer : undefined;
}

function joinPaths(outer: Instruction): Value | undefined {
  const inner = outer.operands[0] as Instruction;
  // A pointer that several paths start from is the root by which they can be told apart.
  const isPath = inner.op === Op.Access || (inner.op === Op.PtrAccess && inner.hasOneUse());
  if (!isPath || !isBare(inner)) return undefined;
  outer.setOp(inner.op);
  outer.flags |= inner.flags & Flag.NonUniform;
  outer.setOperands([...inner.operands, ...outer.operands.slice(1)]);
  if (!inner.hasUses()) inner.remove();
  return outer;
}
