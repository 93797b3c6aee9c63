/** How loosely an expression binds. */
import { type Binary, binary, type Expression } from '../../structured/expression.ts';
import { PRECEDENCE } from '../words.ts';

export const PRIMARY = 0;
export const UNARY = 1;
export const CONDITIONAL = UNARY + 1 + Math.max(...PRECEDENCE.values());

export function loosenessOf(node: Expression): number {
  if (node.kind === 'binary') return CONDITIONAL - (PRECEDENCE.get(node.operator) as number);
  return node.kind === 'unary' ? UNARY : node.kind === 'conditional' ? CONDITIONAL : PRIMARY;
}

/** The operands change places where that saves parentheses. */
export function commuted(left: Expression, operator: string, right: Expression): Binary {
  const plain = binary(left, operator, right);
  const own = loosenessOf(plain);
  return loosenessOf(right) === own && loosenessOf(left) !== own ? binary(right, operator, left) : plain;
}
