/** The forms that people give to operators, which the IR has in one form only. */
import { type Constant, type ConstantPool, isConstant } from '../../ir/constants.ts';
import type { Instruction } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import type { Value } from '../../ir/value.ts';
import { type Binary, binary, type Expression } from './expression.ts';

const MIRRORED: Readonly<Record<string, string>> = { '<': '>', '<=': '>=', '==': '==', '!=': '!=' };
const OPPOSITE: Readonly<Record<string, string>> = {
  '<': '>=',
  '<=': '>',
  '>': '<=',
  '>=': '<',
  '==': '!=',
  '!=': '==',
};

export function isComparison(operator: string): boolean {
  return operator in MIRRORED;
}

/** With a constant on the right. */
export function comparison({ operands: [first] }: Instruction, a: Expression, operator: string, b: Expression): Binary {
  const [left, sign, right] = isConstant(first) ? [b, MIRRORED[operator], a] : [a, operator, b];
  // With a NaN, `a < b` and `a >= b` are both false.
  const hasOpposite = first.type.scalar.kind !== 'float' || operator === '==' || operator === '!=';
  return binary(left, sign, right, hasOpposite ? OPPOSITE[sign] : undefined);
}

/** For a sum with a negative constant, the positive one to subtract instead. */
export function subtrahendOf(
  { operands: [first, second] }: Instruction,
  constants: ConstantPool,
): Constant | undefined {
  if (second.op !== Op.Constant || !second.type.isScalar || isConstant(first)) return undefined;
  const { number } = second as Constant;
  const negated = second.type.kind === 'int' ? -(number | 0) : -number;
  return negated > 0 && negated < 2 ** 31 ? constants.of(second.type, negated) : undefined;
}

export function isSplatOf(value: Value, number: number): boolean {
  return isConstant(value) && Object.is(value.splat?.number, number);
}
