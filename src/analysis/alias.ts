/** Whether two pointers overlap, and which memory an instruction can touch without naming it. */
import { constantIndex } from '../ir/constants.ts';
import { type Decorated, hasDecoration, NONE } from '../ir/decorations.ts';
import type { Instruction } from '../ir/instruction.ts';
import * as Op from '../ir/ops/index.ts';
import { Effect, type OpInfo } from '../ir/ops/op.ts';
import { isDescriptorArray, isReadOnly, rootOf } from '../ir/pointers.ts';
import type { Mode } from '../ir/types.ts';
import type { Value } from '../ir/value.ts';

/** How a first pointer relates to a second: it `contains` a part of itself, which is `within` it. */
export type Alias = 'no' | 'may' | 'must' | 'contains' | 'within';

/** An index that both paths use is taken to have one value, so the answer holds within one iteration of a loop. */
export function alias(a: Value, b: Value): Alias {
  if (a === b) return 'must';
  const pathA = a.op === Op.Access ? (a as Instruction).operands : NONE;
  const pathB = b.op === Op.Access ? (b as Instruction).operands : NONE;
  const base = pathA.length > 0 ? pathA[0] : a;
  if (base !== (pathB.length > 0 ? pathB[0] : b)) return mayShareMemory(rootOf(a), rootOf(b)) ? 'may' : 'no';

  const stepsA = Math.max(pathA.length - 1, 0);
  const stepsB = Math.max(pathB.length - 1, 0);
  let isCertain = true;
  for (let i = 1; i <= stepsA && i <= stepsB; i++) {
    if (pathA[i] === pathB[i]) continue;
    // Two descriptors may be bound to the same buffer, at any offsets.
    if (i === 1 && base.type.mode === 'ssbo' && isDescriptorArray(base) && !isRestrict(base)) return 'may';
    if (areDistinct(pathA[i], pathB[i])) return 'no';
    isCertain = false;
  }
  if (!isCertain) return 'may';
  return stepsA === stepsB ? 'must' : stepsA < stepsB ? 'contains' : 'within';
}

/** Pointers overlap only if their modes are in one space. Descriptors and addresses can all lead to the same buffer. */
export function spaceOf(mode: Mode): Mode {
  return mode === 'global' || mode === 'texel' ? 'ssbo' : mode;
}

export function mayShareMemory(a: Value, b: Value): boolean {
  if (a === b) return true;
  const space = spaceOf(a.type.mode);
  if (space !== spaceOf(b.type.mode)) return false;
  if (a.op !== Op.Variable || b.op !== Op.Variable) return true;
  if (space === 'ssbo') return !isRestrict(a) && !isRestrict(b);
  return isSharedBlock(a) && isSharedBlock(b);
}

/** Shared variables with an explicit layout all start at the same address. */
export function isSharedBlock(variable: Value): boolean {
  let held = variable.type.element;
  while (held.kind === 'array') held = held.element;
  return variable.type.mode === 'shared' && hasDecoration(held, 'Block');
}

const saysRestrict = (holder: Decorated): boolean => hasDecoration(holder, 'Restrict');

function isRestrict(root: Value): boolean {
  if (root.op !== Op.Variable) return false;
  const { members } = root.type.element;
  return saysRestrict(root as Instruction) || (members.length > 0 && members.every(saysRestrict));
}

/** Whether two indices certainly differ: as `1` and `2` do, or `i` and `i + 1`. */
function areDistinct(a: Value, b: Value): boolean {
  if (a.op === Op.Constant && b.op === Op.Constant) return constantIndex(a) !== constantIndex(b);
  const offsetA = constantAddend(a);
  const offsetB = constantAddend(b);
  return (
    offsetA !== offsetB && otherAddend(a, offsetA) === otherAddend(b, offsetB) && !(isZero(offsetA) && isZero(offsetB))
  );
}

function constantAddend(index: Value): Value | undefined {
  if (index.op !== Op.IAdd) return undefined;
  const [left, right] = (index as Instruction).operands;
  return right.op === Op.Constant ? right : left.op === Op.Constant ? left : undefined;
}

function otherAddend(index: Value, addend: Value | undefined): Value {
  if (addend === undefined) return index;
  const [left, right] = (index as Instruction).operands;
  return right === addend ? left : right;
}

function isZero(addend: Value | undefined): boolean {
  return addend === undefined || constantIndex(addend) === 0;
}

const EMITTING = new Set([
  Op.EmitVertex,
  Op.EndPrimitive,
  Op.EmitVertexWithCounter,
  Op.EndPrimitiveWithCounter,
  Op.SetVertexCount,
]);

/** The space that an op reaches by offset or by slot. */
function loweredSpaceOf(op: OpInfo): Mode | undefined {
  const explicit = Op.explicitAccess(op);
  return explicit === undefined ? Op.slotAccess(op)?.mode : spaceOf(explicit.addressing.mode);
}

/**
 * Whether an instruction other than a load, store or copy may read or order memory in this space.
 * Of function memory that means only variables whose address escapes.
 */
export function mayObserve(inst: Instruction, space: Mode): boolean {
  const { op } = inst;
  if (op === Op.Call || op.isOpaque) return op.has(Effect.Reads);
  // A texel buffer can be a view of a storage buffer.
  if (op === Op.ImageRead || op === Op.ImageWrite) return space === 'ssbo';
  if (!op.has(Effect.Fence)) return op.has(Effect.Reads | Effect.Writes) && loweredSpaceOf(op) === space;
  if (EMITTING.has(op)) return space === 'out';
  if (op.has(Effect.Kills)) return space === 'ssbo';
  if (space !== 'function' && space !== 'private') return true;
  // What is left is a barrier, or an atomic, which reaches an invocation's own memory only by its pointer.
  return inst.operands[0].type.mode === space;
}

/** Whether memory in this space may hold something else after an instruction other than a load, store or copy. */
export function mayChange(inst: Instruction, space: Mode): boolean {
  return inst.op.has(Effect.Writes) && mayObserve(inst, space);
}

/** Whether an instruction may change what `pointer` leads to. A construct may. */
export function mayWrite(inst: Instruction, pointer: Value): boolean {
  if (inst.op === Op.Store || inst.op === Op.Copy) return alias(inst.operands[0], pointer) !== 'no';
  return inst.op.isConstruct || mayChange(inst, spaceOf(pointer.type.mode));
}

/** Whether an instruction may depend on what `pointer` leads to. A construct may. */
export function mayRead(inst: Instruction, pointer: Value): boolean {
  if (inst.op === Op.Load || inst.op === Op.Copy)
    return alias(inst.operands[inst.op === Op.Load ? 0 : 1], pointer) !== 'no';
  return inst.op.isConstruct || mayObserve(inst, spaceOf(pointer.type.mode));
}

/** Whether the memory is sure to stay the same from one instruction to a later one, looking at no more than `limit`. */
export function isUnchangedBetween(pointer: Value, from: Instruction, to: Instruction, limit: number): boolean {
  if (isReadOnly(pointer)) return true;
  let inst = from.next;
  for (let seen = 0; inst !== undefined && inst !== to && seen < limit && !mayWrite(inst, pointer); seen++)
    inst = inst.next;
  return inst === to;
}
