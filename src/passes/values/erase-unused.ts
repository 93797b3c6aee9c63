/**
 * Erases the instructions and params that have lost their last use, and what only they used.
 *
 *     %unused = iadd %a, %b     goes
 *
 * It looks only at what has changed. Values that only feed each other, and idle constructs, take `dce`.
 */
import type { Param } from '../../ir/join.ts';
import { opsWhere } from '../../ir/ops/op.ts';
import type { Interest } from '../../ir/worklist.ts';
import { modulePass } from '../pass.ts';

const VALUES: Interest = { ops: opsWhere((op) => !op.isTerminator), reach: 0 };

export const eraseUnused = modulePass(
  { name: 'erase-unused', summary: 'Erases the instructions and params that nothing uses.' },
  ({ module: { editor }, worklist }) => {
    let progress = false;
    for (let found = worklist.instructions(VALUES); found.length > 0; found = worklist.advance().instructions(VALUES)) {
      for (let i = found.length - 1; i >= 0; i--) {
        const inst = found[i];
        if (!inst.op.isConstruct) {
          if (editor.eraseIfUnused(inst)) progress = true;
          continue;
        }
        if (inst.target.removeParams(isUnused)) progress = true;
        for (const { join } of inst.regions) if (join?.removeParams(isUnused)) progress = true;
      }
    }
    return progress;
  },
);

const isUnused = (param: Param): boolean => !param.hasUses();
