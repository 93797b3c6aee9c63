/**
 * Drops each `continue` that stands where the body would end anyway, and then, if only the last
 * is left, moves the continuing region to the end of the body.
 *
 *     loop { A; if %c { B; continue }; continue } continuing { C; repeat }
 *     loop { A; if %c { B }; C; continue } continuing { repeat }
 *
 * The other passes then see a whole iteration as one region.
 */
import { Builder } from '../../ir/builder.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Join } from '../../ir/join.ts';
import * as Op from '../../ir/ops/index.ts';
import { walk } from '../../ir/walk.ts';
import { functionPass } from '../pass.ts';
import { Funnel } from './funnel.ts';
import { continuesOnlyAtEnd, hasBareContinuing, mergeContinuing } from './loop-form.ts';

export const trivialContinues = functionPass(
  {
    name: 'trivial-continues',
    summary: 'Drops continues at the end of a loop body, and merges the continuing region into it.',
  },
  (func, { module }) => {
    const builder = new Builder(module);
    return walk(func.body, (inst) => inst.op === Op.Loop && simplifyLoop(inst, builder));
  },
);

function simplifyLoop(loop: Instruction, builder: Builder): boolean {
  if (continuesOnlyAtEnd(loop)) {
    if (hasBareContinuing(loop)) return false;
  } else {
    const funnel = new Funnel(loop.regions[0], loop.regions[1].join as Join);
    if (funnel.merges === 0 || funnel.addedDepth > 0) return false;
    funnel.apply(builder);
  }
  if (!hasBareContinuing(loop)) mergeContinuing(builder, loop);
  return true;
}
