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
import { Wake } from '../../ir/edit.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Join } from '../../ir/join.ts';
import * as Op from '../../ir/ops/index.ts';
import { functionPass } from '../pass.ts';
import { Funnel } from './funnel.ts';
import { continuesOnlyAtEnd, hasBareContinuing, mergeContinuing } from './loop-form.ts';
import { Headroom } from './nesting.ts';

export const trivialContinues = functionPass(
  {
    name: 'trivial-continues',
    summary: 'Drops continues at the end of a loop body, and merges the continuing region into it.',
    wakesOn: Wake.Loops,
  },
  (func, { module, worklist }) => {
    const builder = new Builder(module);
    const headroom = new Headroom(func);
    const loops = worklist.constructsIn(func.body).filter(({ op }) => op === Op.Loop);
    return loops.reverse().filter((loop) => !loop.isRemoved && simplifyLoop(loop, builder, headroom)).length > 0;
  },
);

function simplifyLoop(loop: Instruction, builder: Builder, headroom: Headroom): boolean {
  if (continuesOnlyAtEnd(loop)) {
    if (hasBareContinuing(loop)) return false;
  } else {
    const latch = loop.regions[1].join as Join;
    const funnel = new Funnel(loop.regions[0], latch);
    if (funnel.merges === 0) return false;
    // In `if %c { A; continue }; B; break`, B may move into the other arm: no merge comes of it.
    const isLone = latch.jumps.length === 1 && funnel.merges === 1;
    if (isLone ? !headroom.allows(funnel.addedDepth) : funnel.addedDepth > 0) return false;
    funnel.apply(builder);
  }
  if (!hasBareContinuing(loop)) mergeContinuing(builder, loop);
  return true;
}
