/** WebGL 1 takes only loops that a compiler could unroll: `for (int i = A; i < B; i += C)`, with constants. */
import type { Context } from './context.ts';
import type { Expression, Statement, Variable } from './tree.ts';

/** Undefined, if the loop is not of that form and the limits are lifted. */
export function indexOfLoop(
  cx: Context,
  at: number,
  start: readonly Statement[],
  test: Expression | undefined,
  step: Expression | undefined,
): Variable | undefined {
  if (cx.version === 300) return undefined;
  const [first] = start;
  const index =
    start.length === 1 && first.kind === 'declare' && first.value?.kind === 'constant' ? first.variable : undefined;
  const joins = (expression: Expression | undefined, operators: RegExp): boolean =>
    (expression?.kind === 'apply' || expression?.kind === 'assign') &&
    operators.test(expression.detail.operator ?? '') &&
    expression.args[0].detail === index &&
    expression.args[1].kind === 'constant';
  if (index?.type.kind !== 'int' && index?.type.kind !== 'float')
    cx.exceedWebgl1(at, 'a loop must declare one int or float index, and start it at a constant');
  else if (!joins(test, /^([<>]=?|[=!]=)$/)) cx.exceedWebgl1(at, 'a loop must compare its index with a constant');
  else if (!joins(step, /^(\+\+|--|[+-]=)$/)) cx.exceedWebgl1(at, 'a loop must step its index by a constant');
  else return index;
  return undefined;
}
