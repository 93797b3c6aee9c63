/**
 * Finds sums of products that are one instruction.
 *
 *     a.x * b.x + a.y * b.y + a.z * b.z       dot(a, b)
 *     p * v.x + q * v.y + r                   mat3(p, q, r) * vec3(v, 1)
 *
 * A driver may add the terms of these in any order, so exact sums stay as they are. Only a whole sum
 * is taken, unless its products read one vector: a dot product in the middle of a chain of fused
 * multiply-adds costs a GPU one more add.
 */
import type { ConstantPool } from '../../ir/constants.ts';
import type { Instruction } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import { matrixOf } from '../../ir/types.ts';
import { ARITHMETIC_FLAGS, Flag, type Value } from '../../ir/value.ts';
import { walk } from '../../ir/walk.ts';
import { functionPass } from '../pass.ts';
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
} from './composites/lanes.ts';
import { Packer } from './composites/packer.ts';
import { Draft, type Plan, Rewriter } from './draft.ts';

export const matrixProducts = functionPass(
  { name: 'matrix-products', summary: 'Turns sums of products into dot products and matrix-vector products.' },
  (func, { module, floatMode }) => {
    if (floatMode === 'exact') return false;
    const rewriter = new Rewriter(module);
    walk(func.body, (inst) => {
      if (inst.op === Op.FAdd && isLoose(inst) && !isPartialSum(inst)) contract(inst, rewriter);
    });
    return rewriter.progress;
  },
);

/** One term of a sum, as a scalar weight times a factor of the sum's own type. */
interface Term {
  readonly value: Value;
  readonly weight: Lane;
  readonly factor: Value;
}

const MAX_TERMS = 8;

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
  return user?.op === Op.FAdd && isLoose(user) && dissolvesInto(sum, user);
}

function contract(sum: Instruction, rewriter: Rewriter): void {
  const addends = addendsOf(sum);
  if (addends === undefined) return;
  const { constants } = rewriter.module;
  const readings = addends.map((addend) => readingsOf(addend, sum, constants));
  const plans = selections(addends, readings, constants).map((terms) => {
    const packer = new Packer(sum, rewriter, true);
    const rest = addends.filter((addend) => !terms.some((term) => term.value === addend));
    return rest.reduce<Plan>((total, addend) => new Draft(Op.FAdd, sum.type, [total, addend]), product(terms, packer));
  });
  rewriter.improve(sum, plans);
}

/** Left to right. Undefined if there are too many, or if one occurs twice. */
function addendsOf(sum: Instruction): Value[] | undefined {
  const addends: Value[] = [];
  const stack = sum.operands.toReversed();
  for (let value = stack.pop(); value !== undefined; value = stack.pop()) {
    if (value.op === Op.FAdd && dissolvesInto(value, sum)) stack.push(...(value as Instruction).operands.toReversed());
    else if (addends.includes(value)) return undefined;
    else addends.push(value);
    if (addends.length + stack.length > MAX_TERMS) return undefined;
  }
  return addends;
}

/** Each way to read a product as a weight and a factor. */
function readingsOf(value: Value, sum: Instruction, constants: ConstantPool): Term[] {
  if ((value.op !== Op.FMul && value.op !== Op.FScale) || !dissolvesInto(value, sum)) return [];
  const { operands } = value as Instruction;
  const terms: Term[] = [];
  for (const [index, operand] of operands.entries()) {
    const [weight, ...others] = immediateLanes(operand, constants);
    const factor = operands[1 - index];
    if (factor.type === sum.type && others.every((lane) => isSameLane(lane, weight)))
      terms.push({ value, weight, factor });
  }
  return terms;
}

/** The sets of terms that are worth costing. */
function selections(addends: readonly Value[], readings: readonly Term[][], constants: ConstantPool): Term[][] {
  const found: Term[][] = [];
  const alongVector = weightedByOneVector(readings);
  if (alongVector.length > 1) found.push(alongVector);
  const others = addends.flatMap((addend, index) =>
    alongVector.some((term) => term.value === addend) ? [] : [readings[index].at(-1) ?? unitTerm(addend, constants)],
  );
  const all = [...alongVector, ...others];
  const units = readings.filter((terms) => terms.length === 0).length;
  const isLaneSum = addends.every((addend) => isSameSource(laneHeldBy(addend), laneHeldBy(addends[0])));
  const isProduct =
    units === 0 || isLaneSum || (units === 1 && alongVector.length === all.length - 1 && all.length > 2);
  if (isProduct && others.length > 0 && all.length <= MAX_LANES) found.push(isLaneSum ? all.sort(byFactorLane) : all);
  return found;
}

function unitTerm(value: Value, constants: ConstantPool): Term {
  return { value, weight: scalarLane(constants.of(value.type.scalar, 1)), factor: value };
}

function byFactorLane(a: Term, b: Term): number {
  return laneHeldBy(a.factor).index - laneHeldBy(b.factor).index;
}

/** The most terms whose weights are different lanes of one vector, in the order of those lanes. */
function weightedByOneVector(readings: readonly Term[][]): Term[] {
  let most: Term[] = [];
  for (const { weight } of readings.flat()) {
    if (weight.index === WHOLE) continue;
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
