/** Applies a table of rules, and folds constants on the way. */
import { opsWhere } from '../../ir/ops/op.ts';
import { Matcher } from '../../rules/matcher.ts';
import type { Rule } from '../../rules/pattern.ts';
import type { RuleTable } from '../../rules/table.ts';
import type { Visitor } from '../engine.ts';

const ARITHMETIC = opsWhere((op) => op.evaluator !== undefined || op.lanewise);
/** As deep as the searches go. */
const REACH = 3;

/** `listener` is told of each rewrite. */
export function applying(table: RuleTable, listener?: (rule: Rule) => void): Visitor {
  return {
    ops: ARITHMETIC,
    reach: REACH,
    start({ module, floatMode }) {
      const matcher = new Matcher(table, module, floatMode);
      return (inst) => {
        if (!inst.hasUses()) return undefined;
        const constant = matcher.folder.fold(inst);
        const rewrite = constant === undefined ? matcher.rewrite(inst) : undefined;
        if (rewrite === undefined) return constant;
        listener?.(rewrite.rule);
        if (rewrite.value === rewrite.built.at(-1)) rewrite.value.name = inst.name;
        return rewrite.value;
      };
    },
  };
}
