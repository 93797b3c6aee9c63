import type { Builder } from '../../ir/builder.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Join } from '../../ir/join.ts';
import * as Op from '../../ir/ops/index.ts';
import { absorb, addParamsLike } from './edit.ts';

/** Whether the loop's only `continue` ends its body. */
export function continuesOnlyAtEnd({ regions: [body, continuing] }: Instruction): boolean {
  const { jumps } = continuing.join as Join;
  return jumps.length === 1 && jumps[0] === body.terminator;
}

/** Whether the continuing region does nothing but hand values on. */
export function hasBareContinuing({ regions: [, continuing] }: Instruction): boolean {
  return continuing.isEmpty && continuing.terminator.op === Op.Repeat;
}

/** Moves the continuing region's code to the end of the body, which must hold the only `continue`. */
export function mergeContinuing(builder: Builder, loop: Instruction): void {
  const [body, continuing] = loop.regions;
  const header = body.join as Join;
  const latch = continuing.join as Join;
  absorb(body, continuing);
  const end = body.terminator;
  builder.replacing(end);
  if (end.op === Op.RepeatIf) {
    const test = builder.if(end.operands[0]);
    builder.atEnd(test.regions[0]).jump(test.target);
    builder.atEnd(test.regions[1]).jump(loop.target, [...end.edges[1].operands]);
  }
  const carried = [...(end.op === Op.RepeatIf ? end.edges[0] : end).operands];
  end.remove();
  latch.removeParams(() => true);
  builder.atEnd(continuing).jump(header, addParamsLike(latch, header));
  builder.atEnd(body).jump(latch, carried);
}
