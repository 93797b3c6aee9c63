/**
 * Simplifies subgroup ops, and the system values that the workgroup's size settles.
 *
 *     subgroup_any true                                      true
 *     subgroup_broadcast_first %uniform                      %uniform
 *     select %c, (shuffle %x, %i), (shuffle %x, %j)          shuffle %x, (select %c, %i, %j)
 *     LocalInvocationId.z, in a workgroup one deep           0
 *
 * No op is moved to where other invocations are active.
 */

import { workgroupSizeOf } from '../../analysis/execution-modes.ts';
import { Uniformity } from '../../analysis/uniformity.ts';
import { type ConstantPool, constantIndex } from '../../ir/constants.ts';
import { builtInOf } from '../../ir/decorations.ts';
import { type Instruction, producedBy } from '../../ir/instruction.ts';
import { isLibrary } from '../../ir/linkage.ts';
import type { Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import { Effect, type OpInfo } from '../../ir/ops/op.ts';
import { variableOf } from '../../ir/pointers.ts';
import { Flag, type Value } from '../../ir/value.ts';
import { walk } from '../../ir/walk.ts';
import { Draft, type Plan, Rewriter } from '../../simplify/draft.ts';
import { modulePass } from '../pass.ts';

export const intrinsics = modulePass(
  { name: 'intrinsics', summary: 'Simplifies subgroup ops on uniform values, and system values that are known.' },
  ({ module }) => {
    const rewriter = new Rewriter(module);
    const flatAxes = flatAxesOf(module);
    for (const func of module.functions) {
      let uniformity: Uniformity | undefined;
      const isUniform = (value: Value): boolean => {
        uniformity ??= new Uniformity(func);
        return uniformity.isUniform(value);
      };
      const selects: Instruction[] = [];
      walk(func.body, (inst) => {
        if (inst.has(Flag.Pinned | Flag.Volatile)) return;
        if (inst.op === Op.Select && inst.operands[1].op === Op.SubgroupShuffle) selects.push(inst);
        const value = inst.op.has(Effect.SeesLanes)
          ? subgroupResult(inst, isUniform, module.constants)
          : knownSystemValue(inst, flatAxes, module.constants);
        if (value !== undefined) rewriter.replace(inst, value);
      });
      // Last, since the analysis knows nothing of new instructions.
      for (const select of selects) if (!select.isRemoved) rewriter.improve(select, [asOneShuffle(select)]);
    }
    return rewriter.progress;
  },
);

const SUBGROUP_SCOPE = 3;

const RELATIVE_SHUFFLES = [Op.SubgroupShuffleXor, Op.SubgroupShuffleUp, Op.SubgroupShuffleDown];

/** Given one value by every invocation, these return it. An exclusive scan does not. */
const IDEMPOTENT = new Set<OpInfo>([
  ...[Op.SubgroupAll, Op.SubgroupAny, Op.SubgroupBroadcastFirst, Op.SubgroupBroadcast, Op.SubgroupShuffle],
  ...[...RELATIVE_SHUFFLES, Op.SubgroupQuadBroadcast, Op.SubgroupQuadSwap],
  ...[Op.SubgroupSMin, Op.SubgroupUMin, Op.SubgroupFMin, Op.SubgroupSMax, Op.SubgroupUMax, Op.SubgroupFMax],
  ...[Op.SubgroupIAnd, Op.SubgroupIOr, Op.SubgroupAnd, Op.SubgroupOr],
]);

function subgroupResult(
  inst: Instruction,
  isUniform: (value: Value) => boolean,
  constants: ConstantPool,
): Value | undefined {
  const { op, literals, type } = inst;
  const [scope, value, distance] = inst.operands;
  if (op === Op.Call || op.isOpaque || constantIndex(scope) !== SUBGROUP_SCOPE) return undefined;
  if (op === Op.SubgroupBallot) return value === constants.bool(false) ? constants.zero(type) : undefined;
  if (RELATIVE_SHUFFLES.includes(op) && constantIndex(distance) === 0) return value;
  // A NaN is not equal to itself.
  if (op === Op.SubgroupAllEqual)
    return value.type.scalar.kind !== 'float' && isUniform(value) ? constants.bool(true) : undefined;
  return IDEMPOTENT.has(op) && literals[0] !== Op.GroupOperation.ExclusiveScan && isUniform(value) ? value : undefined;
}

/** How far before a select its shuffles may stand. */
const MAX_DISTANCE = 32;

function asOneShuffle(select: Instruction): Plan | undefined {
  const [condition, ...arms] = select.operands;
  const [a, b] = arms.map((arm) => producedBy(arm, Op.SubgroupShuffle));
  if (a === undefined || b === undefined || condition.type.lanes > 1) return undefined;
  const [scope, value, lane] = a.operands;
  if (b.operands[0] !== scope || b.operands[1] !== value || b.operands[2].type !== lane.type) return undefined;
  if (!hasSameInvocations(a, select) || !hasSameInvocations(b, select)) return undefined;
  const chosen = new Draft(Op.Select, lane.type, [condition, lane, b.operands[2]]).withFlags(0);
  return new Draft(Op.SubgroupShuffle, select.type, [scope, value, chosen]);
}

function hasSameInvocations(earlier: Instruction, later: Instruction): boolean {
  let inst = later.previous;
  for (let steps = 0; steps < MAX_DISTANCE && inst !== undefined && inst !== earlier; steps++) {
    if (inst.op.isConstruct || inst.op.has(Effect.Kills)) return false;
    inst = inst.previous;
  }
  return inst === earlier && !earlier.has(Flag.Pinned);
}

/** For each axis, whether every workgroup of the module is one invocation long on it. */
function flatAxesOf(module: Module): boolean[] {
  const sizes = module.entryPoints.map((entry) => workgroupSizeOf(module, entry)).filter((size) => size !== undefined);
  const areAllKnown = sizes.length > 0 && !isLibrary(module);
  return [0, 1, 2].map((axis) => areAllKnown && sizes.every((size) => size[axis] === 1));
}

function knownSystemValue(inst: Instruction, flatAxes: readonly boolean[], constants: ConstantPool): Value | undefined {
  const load = producedBy(inst.op === Op.Extract ? inst.operands[0] : inst, Op.Load);
  if (load === undefined || load.operands[0].type.mode !== 'in') return undefined;
  const [pointer] = load.operands;
  const variable = variableOf(pointer);
  const builtIn = variable && builtInOf(variable);
  if (builtIn !== 'LocalInvocationId' && builtIn !== 'LocalInvocationIndex') return undefined;
  const step = producedBy(pointer, Op.Access)?.operands[1];
  const axis = inst === load ? step && constantIndex(step) : inst.literals[0];
  return (axis === undefined ? flatAxes.every(Boolean) : flatAxes[axis]) ? constants.zero(inst.type) : undefined;
}
