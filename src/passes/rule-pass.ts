import { Worklist } from '../ir/worklist.ts';
import type { Rule } from '../rules/pattern.ts';
import { RuleTable } from '../rules/table.ts';
import { simplify } from '../simplify/engine.ts';
import { applying } from '../simplify/visitors/rules.ts';
import { type Description, modulePass, type Pass, type PassOptions } from './pass.ts';

/** A pass that is a list of rules. The list is there for tools to check it, or to count what fires. */
export interface RulePass<Options extends PassOptions = PassOptions> extends Pass<Options> {
  tableFor(options: Options): RuleTable;
}

/** `rulesFor` is asked once for each set of options. */
export function rulePass<Options extends PassOptions>(
  description: Description<Options>,
  rulesFor: (options: Options) => readonly Rule[],
): RulePass<Options> {
  const tables = new Map<string, RuleTable>();
  // A pipeline's step has the same options each time, which spares spelling them out.
  const tablesOfSteps = new WeakMap<Options, RuleTable>();
  const tableFor = (options: Options): RuleTable => {
    let table = tablesOfSteps.get(options);
    if (table !== undefined) return table;
    const key = JSON.stringify(options);
    table = tables.get(key) ?? new RuleTable(rulesFor(options));
    tables.set(key, table);
    tablesOfSteps.set(options, table);
    return table;
  };
  const pass = modulePass(description, (context, options) => {
    const table = tableFor(options);
    // A lowering must miss nothing.
    return simplify(applying(table), context, table.isLowering ? Worklist.whole(context.module) : context.worklist);
  });
  return { ...pass, tableFor };
}

export function isRulePass(pass: Pass): pass is RulePass {
  return 'tableFor' in pass;
}
