/** Every table of rules. `neverWorse` marks those that may add no instruction. */
import { BIT_RULES } from '../../src/rules/lowering/bits.ts';
import { FUNCTION_RULES } from '../../src/rules/lowering/functions.ts';
import { mixRules } from '../../src/rules/lowering/mixes.ts';
import { OPTION_RULES } from '../../src/rules/lowering/options.ts';
import { DRIVERS_OWN_RULES } from '../../src/rules/tables/drivers.ts';
import { ALGEBRAIC_RULES } from '../../src/rules/tables/index.ts';
import { FUSING_RULES, LATE_RULES } from '../../src/rules/tables/late.ts';
import { MACHINE_RULES } from '../../src/rules/tables/machine.ts';
import { PRODUCT_RULES } from '../../src/rules/tables/products.ts';

export const TABLES = [
  { table: 'algebraic', rules: ALGEBRAIC_RULES, neverWorse: true },
  { table: 'late', rules: LATE_RULES, neverWorse: true },
  { table: 'products', rules: PRODUCT_RULES, neverWorse: true },
  { table: 'fusing', rules: FUSING_RULES, neverWorse: false },
  { table: 'machine', rules: MACHINE_RULES, neverWorse: true },
  { table: 'drivers', rules: DRIVERS_OWN_RULES, neverWorse: false },
  { table: 'functions', rules: FUNCTION_RULES, neverWorse: false },
  ...Object.entries({ ...OPTION_RULES, ...BIT_RULES }).map(([table, rules]) => ({ table, rules, neverWorse: false })),
  ...[false, true].map((ffma) => ({
    table: `flrp, ffma ${ffma}`,
    rules: mixRules({ widths: [16, 32, 64], alwaysPrecise: false, ffma }),
    neverWorse: false,
  })),
];

export const RULES = [...new Set(TABLES.flatMap(({ rules }) => rules))];
