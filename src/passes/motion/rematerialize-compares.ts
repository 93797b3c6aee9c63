/**
 * Repeats a comparison in each block that selects or branches on it.
 *
 *     %c = flt %a, %b                %c = flt %a, %b
 *     if %c { select %c, … }         if %c { %d = flt %a, %b; select %d, … }
 *
 * A GPU with few flag registers would otherwise have to keep the result in an ordinary one and test
 * it again. `cse` undoes this, so it belongs at the end of a pipeline.
 */
import { Cloner } from '../../ir/clone.ts';
import type { Instruction } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import { Flag, type Value } from '../../ir/value.ts';
import { functionPass } from '../pass.ts';
import { Blocks } from './blocks.ts';
import { isCompare } from './sink.ts';

const TESTS = new Set([Op.Select, Op.If, Op.RepeatIf, Op.DiscardIf, Op.TerminateIf, Op.DemoteIf]);

export const rematerializeCompares = functionPass(
  { name: 'rematerialize-compares', summary: 'Repeats a comparison in each block that selects or branches on it.' },
  (func) => {
    const blocks = new Blocks(func);
    const compares = blocks.instructions.filter((inst) => isCompare(inst) && isOnlyTested(inst));
    /** For each comparison, its latest copy. The instructions of a block are visited together. */
    const latest = new Map<Value, Instruction>(compares.map((compare) => [compare, compare]));
    let progress = false;
    for (const user of blocks.instructions) {
      const original = user.operands[0];
      let copy = latest.get(original);
      if (copy === undefined) continue;
      if (blocks.of(copy) !== blocks.of(user)) {
        copy = new Cloner().instruction(copy);
        blocks.placeBefore(copy, user);
        latest.set(original, copy);
        progress = true;
      }
      user.setOperand(0, copy);
    }
    if (progress) for (const compare of compares) if (!compare.hasUses()) compare.remove();
    return progress;
  },
);

/** If anything else reads it, the result has to be kept anyway. */
function isOnlyTested(compare: Instruction): boolean {
  for (let use = compare.firstUse; use !== undefined; use = use.next) {
    if (use.index !== 0 || !TESTS.has(use.user.op)) return false;
  }
  return compare.hasUses() && !compare.has(Flag.Pinned);
}
