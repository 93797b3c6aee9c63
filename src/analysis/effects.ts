/** What a pass may do with one instruction. A construct's regions are for the caller to look into. */
import { type Constant, constantIndex } from '../ir/constants.ts';
import { hasDecoration } from '../ir/decorations.ts';
import { type Instruction, isInstruction } from '../ir/instruction.ts';
import * as Op from '../ir/ops/index.ts';
import { Effect } from '../ir/ops/op.ts';
import { isDescriptorArray, isReadOnly, rootOf } from '../ir/pointers.ts';
import { Flag, type Value } from '../ir/value.ts';
import { MAY_BE_UNBOUND } from './driver-state.ts';

/** Whether its operands alone decide its result, so that an equal instruction that dominates it can stand in. */
export function isRepeatable(inst: Instruction): boolean {
  const { op } = inst;
  if (inst.has(Flag.Pinned | Flag.Volatile)) return false;
  if (op === Op.Load) return isReadOnly(inst.operands[0]);
  if (op.isConstruct || op.isTerminator || op === Op.Variable || op === Op.SpecConstant) return false;
  return !op.has(Effect.Reads | Effect.Writes | Effect.SeesLanes);
}

/** Whether it may move to any place that runs only when it would have run. */
export function isMovable(inst: Instruction): boolean {
  return isRepeatable(inst) && !inst.op.has(Effect.Convergent);
}

/**
 * Whether it uses a descriptor picked by an index that has to be the same in all invocations that
 * run it together. Only the branch around it may make that so, and then it may not merge with a twin in another arm.
 */
export function needsUniformIndex({ operands }: Instruction): boolean {
  return operands.some(comesFromUniformIndex);
}

function comesFromUniformIndex(value: Value): boolean {
  if (value.type.kind !== 'pointer' && !value.type.isHandle) return false;
  if (!isInstruction(value) || value.has(Flag.NonUniform)) return false;
  const [root, index] = value.operands;
  const picksDescriptor = value.op === Op.Access && index !== undefined && isDescriptorArray(root);
  return picksDescriptor ? !isSameForAll(index) : needsUniformIndex(value);
}

function isSameForAll(index: Value): boolean {
  if (index.op !== Op.Load) return index.op.isConstant || index.op === Op.SpecConstant;
  const [pointer] = (index as Instruction).operands;
  return (pointer.type.mode === 'push' || pointer.type.mode === 'ubo') && isSafeAddress(pointer);
}

/** Whether it may also run where the input did not run it. */
export function isSpeculatable(inst: Instruction): boolean {
  if (!isMovable(inst)) return false;
  if (inst.op === Op.Load) return !mayBeUnbound(inst.operands[0]) && isSafeAddress(inst.operands[0]);
  if (inst.op === Op.Access) return isSafeAddress(inst);
  if (inst.op === Op.UDiv || inst.op === Op.UMod) return isSafeDivisor(inst.operands[1], false);
  if (inst.op === Op.SDiv || inst.op === Op.SRem || inst.op === Op.SMod) return isSafeDivisor(inst.operands[1], true);
  return inst.op.has(Effect.MayFault) ? isSafeLoweredLoad(inst) : inst.op !== Op.PtrAccess;
}

/**
 * Whether reading needs a descriptor that may be invalid. Vulkan lets a pipeline layout mark any binding as partially
 * bound, and then only the descriptors that an invocation does access have to be valid.
 */
export function mayBeUnbound({ type }: Value): boolean {
  return type.mode === 'ubo';
}

/** A fixed place in memory that is certainly there. A vertex of a patch need not be. */
function isSafeLoweredLoad(inst: Instruction): boolean {
  const { op, operands } = inst;
  if (op === Op.LoadInterpolatedInput) return operands[1].op === Op.Constant;
  const isLoad =
    op === Op.LoadInput || op === Op.LoadSystemValue || op === Op.LoadTable || Op.explicitAccess(op) !== undefined;
  if (!isLoad || op === Op.GLOBAL_CONSTANT.load || hasDecoration(inst, MAY_BE_UNBOUND)) return false;
  return operands.every((operand) => operand.op === Op.Constant);
}

/** Whether a path certainly stays inside a variable that is certainly there. An element of a descriptor array need not be. */
export function isSafeAddress(pointer: Value, highest: (index: Value) => number | undefined = constantIndex): boolean {
  const root = rootOf(pointer);
  if (root.op !== Op.Variable) return false;
  if (pointer === root) return true;
  const { mode, element } = root.type;
  if (element.kind === 'array' && (mode === 'handle' || mode === 'ubo' || mode === 'ssbo')) return false;
  const { operands } = pointer as Instruction;
  let type = operands[0].type.element;
  for (let i = 1; i < operands.length; i++) {
    const index = highest(operands[i]);
    if (index === undefined || index >= type.count) return false;
    type = type.part(index);
  }
  return isSafeAddress(operands[0], highest);
}

export function isSafeDivisor(divisor: Value, signed: boolean): boolean {
  if (divisor.op !== Op.Constant) return false;
  const { parts, bits, type } = divisor as Constant;
  if (type.kind === 'vector') return parts.every((lane) => isSafeDivisor(lane, signed));
  return Number(bits) !== 0 && !(signed && BigInt.asIntN(type.width, BigInt(bits)) === -1n);
}
