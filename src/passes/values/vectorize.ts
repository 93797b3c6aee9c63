/**
 * Does lane-by-lane arithmetic as vector ops, in whichever order of lanes takes the fewest instructions.
 *
 *     vec2(a.x * b.x + 1, a.y * b.y + 2)      a * b + vec2(1, 2)
 *     (a.yx + b.yx).yx                        a + b
 *     a.zyx * b.zyx                           (a * b).zyx
 *     vec2(dot(v, p), dot(v, q))              v * mat2(p, q)
 *
 * Each rewrite makes the code shorter or takes a vector for a scalar, so none can undo another.
 */

import { isRelaxed } from '../../analysis/float-freedom.ts';
import { isConstant } from '../../ir/constants.ts';
import type { Instruction } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import { opsWhere } from '../../ir/ops/op.ts';
import type { Value } from '../../ir/value.ts';
import type { Interest } from '../../ir/worklist.ts';
import { gather } from '../../simplify/composites/gather.ts';
import {
  immediateLanes,
  isGather,
  isLanewise,
  isSameLane,
  type Lane,
  scalarLane,
  sourceType,
  vectorLane,
  WHOLE,
} from '../../simplify/composites/lanes.ts';
import { Draft, hasOneUser, type Plan, Rewriter } from '../../simplify/draft.ts';
import { modulePass } from '../pass.ts';
import { isOfOneVector } from './composites/matrices.ts';
import { coneOf, Packer } from './composites/packer.ts';

const MOVES = [Op.Construct, Op.Insert, Op.Shuffle, Op.Extract, Op.Bitcast];
const LANES: Interest = { ops: opsWhere((op) => op.lanewise || MOVES.includes(op)), reach: 3 };

export const vectorize = modulePass(
  {
    name: 'vectorize',
    summary: 'Does lane-by-lane arithmetic as vector ops, and moves shuffles to where they cancel.',
  },
  ({ module, floatMode, worklist }) => {
    const rewriter = new Rewriter(module);
    const pending: Instruction[] = [];
    const consider = (inst: Instruction): void => {
      if (inst.type.kind === 'vector' || (inst.op === Op.Extract && isLanewise(inst.operands[0]))) pending.push(inst);
    };
    worklist.forEach(LANES, consider);
    // Last first, so that a plan covers the largest tree. What it builds may be the root of another.
    rewriter.onBuild = consider;
    for (let inst = pending.pop(); inst !== undefined; inst = pending.pop()) {
      if (inst.isRemoved) continue;
      if (inst.op === Op.Shuffle && scaleInstead(inst, rewriter)) continue;
      if (isGather(inst) || inst.op === Op.Extract) packLanes(inst, rewriter, isRelaxed(floatMode));
      else if (isLanewise(inst) && !computeOneLane(inst, rewriter)) shuffleAfterwards(inst, rewriter);
    }
    return rewriter.progress;
  },
);

const MAX_TREE_DEPTH = 3;

function packLanes(root: Instruction, rewriter: Rewriter, mayRegroupSums: boolean): void {
  if (root.op === Op.Extract && !hasOneUser(root.operands[0])) return;
  if (!root.operands.some(mayHoldWork)) return;
  const lanes = immediateLanes(root, rewriter.module.constants);
  if (lanes[0].source === root || !mayShareWork(lanes)) return;
  rewriter.improve(root, [new Packer(coneOf(root, rewriter), rewriter.module, mayRegroupSums).pack(lanes)]);
}

/** Whether an operand of a gather is, or is a lane of, an op that would die with it. */
function mayHoldWork(operand: Value): boolean {
  const source = operand.op === Op.Extract && operand.type.isScalar ? (operand as Instruction).operands[0] : operand;
  return (isLanewise(source) || source.op === Op.Dot) && hasOneUser(source);
}

/** A quick test that spares most gathers the planning: two ops might merge, or another gather might cancel. */
function mayShareWork(lanes: readonly Lane[]): boolean {
  return lanes.some(({ source, index }) => {
    if (!hasOneUser(source) || !(isLanewise(source) || source.op === Op.Dot)) return false;
    if (lanes.some((other) => other.source !== source && other.source.op === source.op)) return true;
    return index !== WHOLE && readsGather(source as Instruction, MAX_TREE_DEPTH);
  });
}

function readsGather({ operands }: Instruction, depth: number): boolean {
  return operands.some((operand) => {
    if (operand.type.lanes === 1 || !hasOneUser(operand)) return false;
    return isGather(operand) || (depth > 0 && isLanewise(operand) && readsGather(operand as Instruction, depth - 1));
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

/** An op on splats is the splat of a scalar op. That is less work, so it is done even where it is no shorter. */
function computeOneLane(inst: Instruction, rewriter: Rewriter): boolean {
  const { op, type, operands } = inst;
  if (!operands.every(mayBeSplat)) return false;
  const { constants } = rewriter.module;
  const columns = operands.map((operand) => immediateLanes(operand, constants));
  if (!columns.every((lanes) => lanes.every((lane) => isSameLane(lane, lanes[0])))) return false;
  const scalars = columns.map(([lane]) => gather([lane], constants));
  const scalar = new Draft(op === Op.FScale ? Op.FMul : op, type.scalar, scalars);
  const plan = new Draft(Op.Construct, type, new Array<Plan>(type.lanes).fill(scalar));
  const losesSplat = inst.users().every((user) => user.op === Op.Any || user.op === Op.All || user.op === Op.Extract);
  if (rewriter.savings(inst, plan) < (losesSplat ? -1 : 0)) return false;
  rewriter.replace(inst, plan);
  return true;
}

function mayBeSplat(value: Value): boolean {
  if (!isGather(value)) return value.type.lanes === 1 || isConstant(value);
  const { op, operands } = value;
  if (op === Op.Construct) return operands[0].op === Op.Extract || operands[0] === operands[1];
  return op === Op.Shuffle;
}

/** A tree of ops on vectors that were shuffled alike is that shuffle of the tree. */
function shuffleAfterwards(inst: Instruction, rewriter: Rewriter): void {
  const { constants } = rewriter.module;
  const shuffles = shufflesUnder(inst, MAX_TREE_DEPTH, []);
  if (shuffles.length < 2) return;
  const order = immediateLanes(shuffles[0], constants);
  if (!isOfOneVector(order) || new Set(order.map((lane) => lane.index)).size < order.length) return;
  const unread = scalarLane(constants.undef(inst.type.scalar));
  const placed = new Array<Lane>(sourceType(order[0]).lanes).fill(unread);
  for (const [at, { index }] of order.entries()) placed[index] = vectorLane(inst, at);
  const unshuffled = new Packer(coneOf(inst, rewriter), rewriter.module, false).pack(placed);
  const lanes = order.map((lane) => vectorLane(unshuffled, lane.index));
  rewriter.improve(inst, [gather(lanes, constants)]);
}

/** Two of the shuffles that serve only this tree of ops, if it has as many. */
function shufflesUnder(inst: Instruction, depth: number, found: Value[]): Value[] {
  for (const operand of inst.operands) {
    if (found.length === 2 || operand.type.lanes === 1 || !hasOneUser(operand) || found.includes(operand)) continue;
    if (operand.op === Op.Shuffle && isGather(operand) && !isSplat(operand)) found.push(operand);
    else if (depth > 0 && isLanewise(operand)) shufflesUnder(operand as Instruction, depth - 1, found);
  }
  return found;
}

function isSplat({ literals }: Instruction): boolean {
  return literals.every((lane) => lane === literals[0]);
}
