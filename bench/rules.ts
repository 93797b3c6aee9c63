/** Which rules fire when a folder of shaders is optimized, and which never do. */

import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { program } from 'commander';
import { shadersIn } from '../src/cli/paths.ts';
import { compile } from '../src/compile/compile.ts';
import { FULL_KIT } from '../src/compile/kits/full.ts';
import { planFor, type Watcher } from '../src/compile/plan.ts';
import { Worklist } from '../src/ir/worklist.ts';
import { isRulePass } from '../src/passes/rule-pass.ts';
import { describeRule, type Rule } from '../src/rules/pattern.ts';
import { simplify } from '../src/simplify/engine.ts';
import { applying } from '../src/simplify/visitors/rules.ts';
import { printTable } from './table.ts';

program.argument('<folder>').parse();
const root = resolve(process.env.INIT_CWD ?? '', program.args[0]);
const plan = planFor(FULL_KIT, {});
const firings = new Map<Rule, number>();
const add = (rule: Rule, count: number): unknown => firings.set(rule, (firings.get(rule) ?? 0) + count);

/** Applies a pass's rules just ahead of the pass, which then finds nothing. */
const counting: Watcher = ({ pass, options }, module, run) => {
  if (!isRulePass(pass)) return run();
  const table = pass.tableFor(options);
  for (const rule of table.rules) add(rule, 0);
  const progress = simplify(
    applying(table, (rule) => add(rule, 1)),
    { ...plan.settings, module },
    Worklist.whole(module),
  );
  return run() || progress;
};

for (const name of shadersIn(root)) {
  try {
    compile(readFileSync(join(root, name)), { ...plan, file: name }, counting);
  } catch (error) {
    console.error((error as Error).message);
  }
}

const rows = [...firings]
  .sort(([, a], [, b]) => b - a)
  .map(([rule, count]) => [describeRule(rule), count] as [string, number]);
const idle = rows.filter(([, count]) => count === 0);
printTable('Fired', ['rule', 'times'], rows.slice(0, rows.length - idle.length));
console.log(`\nNever fired: ${idle.length} of ${rows.length}\n${idle.map(([name]) => name).join('\n')}`);
