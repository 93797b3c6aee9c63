import { describe, expect, test } from 'vitest';
import { describeRule } from '../../src/rules/pattern.ts';
import { ALGEBRAIC_RULES } from '../../src/rules/tables/index.ts';
import { FUSING_RULES, LATE_RULES } from '../../src/rules/tables/late.ts';
import { checkRule } from './checker/index.ts';

describe.each([
  { table: 'algebraic', rules: ALGEBRAIC_RULES, neverWorse: true },
  { table: 'late', rules: LATE_RULES, neverWorse: true },
  { table: 'fusing', rules: FUSING_RULES, neverWorse: false },
])('$table', ({ rules, neverWorse }) => {
  test.each(rules.map((rule) => [describeRule(rule), rule]))('%s', (_, rule) => {
    expect(() => checkRule(rule, { neverWorse })).not.toThrow();
  });
});
