import { opNames } from '../../ir/ops/op.ts';
import type { Pattern, Rule } from '../../rules/pattern.ts';

/** The option by which a pipeline that lowers some ops keeps a rule pass from making them again. */
export const AVOID = {
  defaults: { avoid: [] as readonly string[] },
  choices: {
    get avoid(): string[] {
      return opNames();
    },
  },
};

/** Without the rules that make one of the named ops where there was none. */
export function avoiding(names: readonly string[], rules: readonly Rule[]): readonly Rule[] {
  if (names.length === 0) return rules;
  return rules.filter(
    ({ search, replacement }) => !names.some((name) => mentions(replacement, name) && !mentions(search, name)),
  );
}

function mentions(pattern: Pattern, name: string): boolean {
  if (pattern.kind !== 'expression') return false;
  return pattern.op.name === name || pattern.operands.some((operand) => mentions(operand, name));
}
