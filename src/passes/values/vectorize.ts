/**
 * Does lane-by-lane arithmetic as vector ops, in whichever order of lanes takes the fewest instructions.
 *
 *     vec2(a.x * b.x + 1, a.y * b.y + 2)      a * b + vec2(1, 2)
 *     (a.yx + b.yx).yx                        a + b
 *     a.zyx * b.zyx                           (a * b).zyx
 *     vec2(dot(v, p), dot(v, q))              v * mat2(p, q)
 *
 * No rewrite makes the code longer, and all but one make it shorter, so none can undo another.
 */
import { type ConstantPool, isConstant } from '../../ir/constants.ts';
import type { Instruction } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import { Effect } from '../../ir/ops/op.ts';
import { withScalar } from '../../ir/types.ts';
import { walk } from '../../ir/walk.ts';
import { functionPass } from '../pass.ts';
import { gather } from './composites/gather.ts';
import {
  immediateLanes,
  isGather,
  isLanewise,
  isSameLane,
  isSameSource,
  type Lane,
  scalarLane,
  sourceType,
  vectorLane,
  WHOLE,
} from './composites/lanes.ts';
import { Packer } from './composites/packer.ts';
import { Draft, hasOneUser, type Plan, Rewriter } from './draft.ts';

export const vectorize = functionPass(
  {
    name: 'vectorize',
    summary: 'Does lane-by-lane arithmetic as vector ops, and moves shuffles to where they cancel.',
  },
  (func, { module, floatMode }) => {
    const rewriter = new Rewriter(module);
    const pending: Instruction[] = [];
    walk(func.body, (inst) => {
      if (inst.type.kind === 'vector' || inst.op === Op.Extract) pending.push(inst);
    });
    // Last first, so that a plan covers the largest tree. What it builds may be the root of another.
    rewriter.onBuild = (inst): number => pending.push(inst);
    for (let inst = pending.pop(); inst !== undefined; inst = pending.pop()) {
      if (inst.isRemoved) continue;
      if (inst.op === Op.Shuffle && scaleInstead(inst, rewriter)) continue;
      if (isGather(inst) || inst.op === Op.Extract) packLanes(inst, rewriter, floatMode !== 'exact');
      else if (isLanewise(inst)) shuffleAfterwards(inst, rewriter);
    }
    return rewriter.progress;
  },
);

function packLanes(root: Instruction, rewriter: Rewriter, mayRegroupSums: boolean): void {
  if (root.op === Op.Extract && !hasOneUser(root.operands[0])) return;
  const lanes = immediateLanes(root, rewriter.module.constants);
  if (lanes[0].source === root || !mayShareWork(lanes)) return;
  rewriter.improve(root, [new Packer(root, rewriter, mayRegroupSums).pack(lanes)]);
}

/** A quick test that spares most gathers the planning. */
function mayShareWork(lanes: readonly Lane[]): boolean {
  return lanes.some(({ source, index }) => {
    if (!isLanewise(source) && source.op !== Op.Dot) return false;
    return index !== WHOLE || lanes.some((other) => other.source !== source && other.source.op === source.op);
  });
}

/** A lane that is spread only to multiply by need not be spread. This keeps the count, and frees the scalar. */
function scaleInstead(splat: Instruction, rewriter: Rewriter): boolean {
  if (splat.firstUse?.user.op !== Op.FMul || !isGather(splat)) return false;
  const { constants } = rewriter.module;
  const [lane, ...others] = immediateLanes(splat, constants);
  const products = splat.users();
  const isScaling = (user: Instruction): boolean =>
    user.op === Op.FMul && isLanewise(user) && user.operands[0] !== user.operands[1];
  if (!others.every((other) => isSameLane(other, lane)) || !products.every(isScaling)) return false;
  const scalar = rewriter.buildBefore(splat, gather([lane], constants));
  for (const product of products) {
    const vector = product.operands[product.operands[0] === splat ? 1 : 0];
    rewriter.replace(product, new Draft(Op.FScale, product.type, [vector, scalar]));
  }
  return true;
}

/** An op on vectors that were all shuffled alike is that shuffle of the op. */
function shuffleAfterwards(inst: Instruction, rewriter: Rewriter): void {
  const { op, operands, type } = inst;
  const model = operands.find((operand) => operand.op === Op.Shuffle && isGather(operand) && hasOneUser(operand));
  if (model === undefined || op.has(Effect.MayFault)) return;
  const { constants } = rewriter.module;
  const order = immediateLanes(model, constants);
  if (order[0].index === WHOLE || !order.every((lane) => isSameSource(lane, order[0]))) return;
  const shape = sourceType(order[0]);
  // Lanes that nothing reads are work for a GPU that does not drop them.
  if (shape.lanes > type.lanes && (op.expensive || op.has(Effect.Convergent))) return;
  const unshuffled: Plan[] = [];
  for (const operand of operands) {
    const plan = operand.type.lanes === 1 ? operand : unshuffle(immediateLanes(operand, constants), order, constants);
    if (plan === undefined) return;
    unshuffled.push(plan);
  }
  const result = new Draft(op, withScalar(shape, type.scalar), unshuffled);
  const lanes = order.map((lane) => vectorLane(result, lane.index));
  rewriter.improve(inst, [gather(lanes, constants)]);
}

/** A vector that gives `lanes` when it is shuffled as `order` was. */
function unshuffle(lanes: readonly Lane[], order: readonly Lane[], constants: ConstantPool): Plan | undefined {
  const [first] = lanes;
  const spare = isConstant(first.source) ? first : scalarLane(constants.undef(sourceType(first).scalar));
  const placed = new Array<Lane>(sourceType(order[0]).lanes).fill(spare);
  for (const [at, { index }] of order.entries()) placed[index] = lanes[at];
  return order.every(({ index }, at) => isSameLane(placed[index], lanes[at])) ? gather(placed, constants) : undefined;
}
