/** How tightly WGSL's operators bind. They have no total order: most mixtures need parentheses. */
import { type Binary, binary, type Expression } from '../../structured/expression.ts';

export const PRIMARY = 0;
export const UNARY = 1;
const PRODUCT = 2;
export const SUM = 3;
const SHIFT = 4;
const RELATION = 5;

interface Precedence {
  readonly level: number;
  /** The loosest operand that it takes bare. */
  readonly operand: number;
  /** Whether its left operand may also be of its own level. */
  readonly chains: boolean;
}

function group(operators: string, level: number, operand: number, chains: boolean): [string, Precedence][] {
  return operators.split(' ').map((operator) => [operator, { level, operand, chains }]);
}

const PRECEDENCES = new Map([
  ...group('* / %', PRODUCT, UNARY, true),
  ...group('+ -', SUM, PRODUCT, true),
  ...group('<< >>', SHIFT, UNARY, false),
  ...group('< <= > >= == !=', RELATION, SUM, false),
  ...group('&&', 6, RELATION, true),
  ...group('||', 7, RELATION, true),
  ...group('&', 8, UNARY, true),
  ...group('|', 9, UNARY, true),
  ...group('^', 10, UNARY, true),
]);

export function precedenceOf(operator: string): Precedence {
  return PRECEDENCES.get(operator) as Precedence;
}

/** How loosely it binds. */
export function levelOf(node: Expression): number {
  return node.kind === 'binary' ? precedenceOf(node.operator).level : node.kind === 'unary' ? UNARY : PRIMARY;
}

export function enclosesLeft({ left, operator }: Binary): boolean {
  const { level, operand, chains } = precedenceOf(operator);
  const own = levelOf(left);
  return own > operand && !(chains && own === level);
}

/** The operands change places where that saves parentheses. */
export function commuted(left: Expression, operator: string, right: Expression): Binary {
  const { level, operand, chains } = precedenceOf(operator);
  const saves = chains && levelOf(right) === level && levelOf(left) <= operand;
  return saves ? binary(right, operator, left) : binary(left, operator, right);
}
