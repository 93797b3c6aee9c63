/** The small faults that a miscompile might put in one instruction. */
import { type Constant, constantIndex, isConstant } from '../src/ir/constants.ts';
import type { Instruction } from '../src/ir/instruction.ts';
import type { Module } from '../src/ir/module.ts';
import * as Op from '../src/ir/ops/index.ts';
import { allOps, type OpInfo } from '../src/ir/ops/op.ts';
import { walk } from '../src/ir/walk.ts';
import type { Random } from '../src/verify/inputs/hash.ts';

export const KINDS = ['another op', 'swapped operands', 'another index', 'another constant'] as const;

export interface Mutation {
  readonly kind: (typeof KINDS)[number];
  /** The result may be invalid. */
  apply(random: Random): void;
}

/** Every way to change one instruction of a function, in an order that copies of the module share. */
export function mutationsOf(module: Module): Mutation[] {
  const mutations: Mutation[] = [];
  for (const func of module.functions) {
    walk(func.body, (inst) => {
      const ways = [anotherOp(inst), swappedOperands(inst), anotherIndex(inst, module), anotherConstant(inst, module)];
      for (const [index, apply] of ways.entries()) if (apply) mutations.push({ kind: KINDS[index], apply });
    });
  }
  return mutations;
}

type Change = Mutation['apply'] | undefined;

const ARITHMETIC = allOps().filter((op) => op.evaluator !== undefined);

function anotherOp(inst: Instruction): Change {
  if (inst.op.evaluator === undefined || inst.literals.length > 0) return undefined;
  const fits = (op: OpInfo): boolean => op !== inst.op && op.signature.accepts(inst);
  if (!ARITHMETIC.some(fits)) return undefined;
  return (random) => {
    inst.setOp(random.pick(ARITHMETIC.filter(fits)));
  };
}

function swappedOperands(inst: Instruction): Change {
  const { op, operands } = inst;
  const first = op === Op.Select ? 1 : 0;
  const [a, b] = operands.slice(first);
  if (op.evaluator === undefined || op.commutative || a === b || a.type !== b?.type) return undefined;
  return () => inst.setOperands(operands.with(first, b).with(first + 1, a));
}

function anotherIndex(inst: Instruction, { constants }: Module): Change {
  const { op, operands, literals } = inst;
  const other = (index: number, count: number, random: Random): number => (index + 1 + random.below(count - 1)) % count;
  if (op === Op.Extract || op === Op.Insert || op === Op.Shuffle) {
    return (random) => {
      const at = op === Op.Shuffle ? random.below(literals.length) : 0;
      inst.literals = literals.with(at, other(literals[at], Math.max(operands[0].type.count, 2), random));
    };
  }
  if (op !== Op.Access) return undefined;
  const steps: { at: number; index: number; count: number }[] = [];
  let type = operands[0].type.element;
  for (let at = 1; at < operands.length; at++) {
    const index = constantIndex(operands[at]);
    if (index !== undefined && type.count > 1) steps.push({ at, index, count: type.count });
    type = type.part(index ?? 0);
  }
  if (steps.length === 0) return undefined;
  return (random) => {
    const { at, index, count } = random.pick(steps);
    inst.setOperand(at, constants.of(operands[at].type, other(index, count, random)));
  };
}

function anotherConstant(inst: Instruction, { constants }: Module): Change {
  const places = [...inst.operands.keys()].filter((at) => {
    const operand = inst.operands[at];
    return isConstant(operand) && operand.op === Op.Constant && operand.type.isScalarOrVector;
  });
  if (inst.op === Op.Access || places.length === 0) return undefined;
  const nudged = (constant: Constant, random: Random): Constant => {
    const { type, parts, number } = constant;
    if (type.kind === 'float') return constants.of(type, number === 0 ? 0.25 : number * 1.25);
    if (type.isScalar) return constants.of(type, BigInt(constant.bits) + 1n);
    const lane = random.below(parts.length);
    return constants.composite(type, parts.with(lane, nudged(parts[lane], random)));
  };
  return (random) => {
    const at = random.pick(places);
    inst.setOperand(at, nudged(inst.operands[at] as Constant, random));
  };
}
