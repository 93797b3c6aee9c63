/**
 * A browser folds a constant expression to zero where GLSL leaves its result undefined: `smoothstep(1., 0., .3)`,
 * `pow(-2., 2.)`, `1 << 40`. At run time a GPU just applies the formula, and shaders rely on that. The optimizer brings
 * such operands together, so one of them has to go through a variable.
 */
import type { Instruction } from '../../../ir/instruction.ts';
import * as Op from '../../../ir/ops/index.ts';
import type { Expression } from '../../structured/expression.ts';
import { BINARY_OPERATORS, FUNCTIONS, UNARY_OPERATORS } from './spellings.ts';

const ALWAYS_DEFINED = /^([-+*&|^~]|&&|\|\||<=?|[=!]=|abs|sign|floor|ceil|trunc|min|max|step|any|all|transpose)$/;

/** The operand that needs a variable, if any does, given the text of each. */
export function operandToDelay({ op }: Instruction, args: readonly Expression[]): number | undefined {
  if (op.evaluator === undefined || op === Op.S2F || op === Op.U2F || !args.every((arg) => arg.isStatic))
    return undefined;
  const name = BINARY_OPERATORS.get(op) ?? UNARY_OPERATORS.get(op) ?? FUNCTIONS[300].get(op) ?? '';
  if (ALWAYS_DEFINED.test(name)) return undefined;
  // The one that a source most often varies: drivers have their own ways with a constant exponent or bound.
  return name === 'smoothstep' || name === '<<' || name === '>>' ? args.length - 1 : 0;
}
