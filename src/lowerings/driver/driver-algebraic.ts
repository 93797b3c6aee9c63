/**
 * `algebraic` as Mesa's drivers have it: with relaxed floats but for exact code, and without the rules that they lack.
 * What a driver would have simplified anyway then costs the same in a model, and what it would have missed does not.
 */
import { rulePass } from '../../passes/rule-pass.ts';
import { AVOID, avoiding } from '../../passes/values/avoid.ts';
import { driversRules } from '../../rules/tables/drivers.ts';

export const driverAlgebraic = rulePass(
  { name: 'driver-algebraic', summary: "Simplifies arithmetic as Mesa's drivers do, with relaxed floats.", ...AVOID },
  ({ avoid }) => avoiding(avoid, driversRules()),
);
