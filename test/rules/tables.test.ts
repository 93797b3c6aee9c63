import { describe, expect, test } from 'vitest';
import { describeRule } from '../../src/rules/pattern.ts';
import { checkRule } from './checker/index.ts';
import { TABLES } from './tables.ts';

describe.each(TABLES)('$table', ({ rules, neverWorse }) => {
  test.each(rules.map((rule) => [describeRule(rule), rule]))('%s', (_, rule) => {
    expect(() => checkRule(rule, { neverWorse })).not.toThrow();
  });
});
