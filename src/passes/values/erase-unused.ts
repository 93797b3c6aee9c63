/**
 * Erases the instructions and params that have lost their last use, and what only they used.
 *
 *     %unused = iadd %a, %b     goes
 *
 * It looks only at what has changed. Values that only feed each other, and idle constructs, take `dce`.
 */
import type { Instruction } from '../../ir/instruction.ts';
import type { Param } from '../../ir/join.ts';
import { opsWhere } from '../../ir/ops/op.ts';
import type { Interest } from '../../ir/worklist.ts';
import { modulePass } from '../pass.ts';

const VALUES: Interest = { ops: opsWhere((op) => !op.isTerminator), reach: 0 };

export const eraseUnused = modulePass(
  { name: 'erase-unused', summary: 'Erases the instructions and params that nothing uses.' },
  ({ module: { editor }, worklist }) => {
    let progress = false;
    const visit = (inst: Instruction): void => {
      if (inst.op.isConstruct ? eraseParams(inst) : editor.eraseIfUnused(inst)) progress = true;
    };
    do worklist.forEach(VALUES, visit);
    while (worklist.isBehind && worklist.advance());
    return progress;
  },
);

const isUnused = (param: Param): boolean => !param.hasUses();

function eraseParams({ target, regions }: Instruction): boolean {
  let progress = target.removeParams(isUnused);
  for (let i = 0; i < regions.length; i++) if (regions[i].join?.removeParams(isUnused)) progress = true;
  return progress;
}
