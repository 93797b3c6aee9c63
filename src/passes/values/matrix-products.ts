/**
 * Finds sums of products that are one instruction.
 *
 *     a.x * b.x + a.y * b.y + a.z * b.z       dot(a, b)
 *     p * v.x + q * v.y + r                   mat3(p, q, r) * vec3(v, 1)
 *
 * A driver may add the terms of these in any order, so it takes relaxed floats. Only a whole sum
 * is taken, unless its products read one vector: a dot product in the middle of a chain of fused
 * multiply-adds costs a GPU one more add.
 */

import { isRelaxed } from '../../analysis/float-freedom.ts';
import type { ConstantPool } from '../../ir/constants.ts';
import type { Instruction } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import { opFlags } from '../../ir/ops/op.ts';
import { matrixOf } from '../../ir/types.ts';
import { ARITHMETIC_FLAGS, Flag, type Value } from '../../ir/value.ts';
import type { Interest } from '../../ir/worklist.ts';
import {
  immediateLanes,
  isLanewise,
  isSameLane,
  isSameSource,
  type Lane,
  laneHeldBy,
  MAX_LANES,
  scalarLane,
  WHOLE,
} from '../../simplify/composites/lanes.ts';
import { Draft, type Plan, Rewriter } from '../../simplify/draft.ts';
import { modulePass } from '../pass.ts';
import { isOfOneVector } from './composites/matrices.ts';
import { coneOf, Packer } from './composites/packer.ts';

const TERMS: Interest = { ops: opFlags([Op.FAdd, Op.Fma, Op.FMul, Op.FScale, Op.Extract, Op.Shuffle]), reach: 3 };

export const matrixProducts = modulePass(
  {
    name: 'matrix-products',
    summary: 'Turns sums of products into dot products and matrix-vector products, with relaxed floats.',
  },
  ({ module, floatMode, worklist }) => {
    if (!isRelaxed(floatMode)) return false;
    const rewriter = new Rewriter(module);
    worklist.forEach(TERMS, (inst) => isSum(inst) && isLoose(inst) && !isPartialSum(inst) && contract(inst, rewriter));
    return rewriter.progress;
  },
);

/** A value that is added, or a product that would go with the sum. An `fma` stands for its own product. */
interface Addend {
  readonly value: Value;
  readonly isProduct: boolean;
}

/** An addend as a scalar weight times a factor of the sum's own type. */
interface Term {
  readonly addend: Addend;
  readonly weight: Lane;
  readonly factor: Value;
}

const MAX_TERMS = 8;

function isSum({ op }: Value): boolean {
  return op === Op.FAdd || op === Op.Fma;
}

function isLoose(value: Value): boolean {
  return isLanewise(value) && !value.has(Flag.Exact | Flag.KeepSpecials);
}

/** Whether `value` can be merged into `user` without changing where or how precisely it is computed. */
function dissolvesInto(value: Value, user: Instruction): boolean {
  if (!value.hasOneUse() || !isLoose(value) || (value.flags ^ user.flags) & ARITHMETIC_FLAGS) return false;
  return (value as Instruction).region === user.region;
}

function isPartialSum(sum: Instruction): boolean {
  const user = sum.firstUse?.user;
  if (user === undefined || !isSum(user) || (user.op === Op.Fma && user.operands[2] !== sum)) return false;
  return isLoose(user) && dissolvesInto(sum, user);
}

function contract(sum: Instruction, rewriter: Rewriter): void {
  const addends = addendsOf(sum);
  if (addends === undefined || (addends.every((addend) => !addend.isProduct) && !isLaneSum(addends))) return;
  const { module } = rewriter;
  let cone: Instruction[] | undefined;
  const plans = selections(addends, module.constants).map((terms) => {
    cone ??= coneOf(sum, rewriter);
    const rest = addends.filter((addend) => !terms.some((term) => term.addend === addend));
    const packer = new Packer(cone, module, true);
    return rest.reduce(plus, product(terms, packer));
  });
  rewriter.improve(sum, plans);
}

function plus(total: Plan, { value, isProduct }: Addend): Plan {
  const { op, operands } = value as Instruction;
  if (isProduct && op === Op.Fma) return new Draft(op, total.type, [operands[0], operands[1], total]);
  return new Draft(Op.FAdd, total.type, [total, value]);
}

/** Left to right. Undefined if there are too many. */
function addendsOf(sum: Instruction): Addend[] | undefined {
  const addends: Addend[] = [];
  const stack: Value[] = [sum];
  for (let value = stack.pop(); value !== undefined; value = stack.pop()) {
    const { op, operands } = value as Instruction;
    const dissolves = value === sum || dissolvesInto(value, sum);
    if (dissolves && op === Op.FAdd) stack.push(operands[1], operands[0]);
    else addends.push({ value, isProduct: dissolves && (op === Op.FMul || op === Op.FScale || op === Op.Fma) });
    if (dissolves && op === Op.Fma) stack.push(operands[2]);
    if (addends.length + stack.length > MAX_TERMS) return undefined;
  }
  return addends;
}

function isLaneSum(addends: readonly Addend[]): boolean {
  return isOfOneVector(addends.map(({ value }) => laneHeldBy(value)));
}

/** Each way to read a product as a weight and a factor. */
function readingsOf(addend: Addend, constants: ConstantPool): Term[] {
  if (!addend.isProduct) return [];
  const { operands, type } = addend.value as Instruction;
  const terms: Term[] = [];
  for (const index of [0, 1]) {
    const factor = operands[1 - index];
    if (factor.type !== type) continue;
    const lanes = immediateLanes(operands[index], constants);
    if (lanes.every((lane) => isSameLane(lane, lanes[0]))) terms.push({ addend, weight: lanes[0], factor });
  }
  return terms;
}

/** The sets of terms that are worth costing. */
function selections(addends: readonly Addend[], constants: ConstantPool): Term[][] {
  if (isLaneSum(addends)) {
    return addends.length > MAX_LANES ? [] : [addends.map((addend) => unitTerm(addend, constants)).sort(byFactorLane)];
  }
  const readings = addends.map((addend) => readingsOf(addend, constants));
  const alongVector = weightedByOneVector(readings);
  const found = alongVector.length > 1 ? [alongVector] : [];
  if (addends.length > MAX_LANES || alongVector.length === addends.length) return found;
  const others = addends.filter((addend) => !alongVector.some((term) => term.addend === addend));
  if (readings.every((terms) => terms.length > 0)) {
    found.push([...alongVector, ...others.map((addend) => readings[addends.indexOf(addend)].at(-1) as Term)]);
  } else if (alongVector.length > 1 && others.length === 1 && !others[0].isProduct) {
    found.push([...alongVector, unitTerm(others[0], constants)]);
  }
  return found;
}

function unitTerm(addend: Addend, constants: ConstantPool): Term {
  const factor = addend.value;
  return { addend, weight: scalarLane(constants.of(factor.type.scalar, 1)), factor };
}

function byFactorLane(a: Term, b: Term): number {
  return laneHeldBy(a.factor).index - laneHeldBy(b.factor).index;
}

/** The most terms whose weights are different lanes of one vector, in the order of those lanes. */
function weightedByOneVector(readings: readonly Term[][]): Term[] {
  let most: Term[] = [];
  const weights: Lane[] = [];
  for (const choices of readings) for (const { weight } of choices) if (weight.index !== WHOLE) weights.push(weight);
  for (const weight of weights) {
    const terms: Term[] = [];
    for (const choices of readings) {
      const term = choices.find(
        (choice) =>
          isSameSource(choice.weight, weight) && !terms.some((taken) => isSameLane(taken.weight, choice.weight)),
      );
      if (term !== undefined && terms.length < MAX_LANES) terms.push(term);
    }
    if (terms.length > most.length) most = terms;
  }
  return most.sort((a, b) => a.weight.index - b.weight.index);
}

function product(terms: readonly Term[], packer: Packer): Plan {
  const { type } = terms[0].factor;
  const weights = packer.pack(terms.map((term) => term.weight));
  const factors = terms.map((term) => term.factor);
  if (type.lanes === 1) return new Draft(Op.Dot, type, [weights, packer.pack(factors.map(laneHeldBy))]);
  return new Draft(Op.MatVec, type, [new Draft(Op.Construct, matrixOf(type, factors.length), factors), weights]);
}
