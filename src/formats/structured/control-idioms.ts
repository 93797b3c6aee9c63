/** Brings control flow into the shapes that source text has short words for. */
import { type Builder, joinAt } from '../../ir/builder.ts';
import { NONE } from '../../ir/decorations.ts';
import type { Instruction } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import { Effect } from '../../ir/ops/op.ts';
import type { Region } from '../../ir/region.ts';
import { BOOL } from '../../ir/types.ts';
import { constructsInnerFirst } from '../../ir/walk.ts';

const MAX_CONDITION_SIZE = 40;

export function formControlIdioms(body: Region, builder: Builder): void {
  for (const construct of constructsInnerFirst(body)) {
    if (construct.op === Op.Loop) mergeContinuing(construct, builder);
    else if (construct.op === Op.If) formShortCircuit(construct, builder);
  }
}

/** A continuing region that only the end of the body leads to is the body's own end. */
function mergeContinuing(loop: Instruction, builder: Builder): void {
  const [body, continuing] = loop.regions;
  const join = joinAt(continuing);
  const jump = body.terminator;
  if (join.jumps.length !== 1 || join.jumps[0] !== jump) return;
  for (const param of join.params) param.replaceUsesWith(jump.operands[param.index]);
  join.removeParams(() => true);
  const last = continuing.terminator;
  body.insertRange(continuing.first, last, jump);
  if (last.op === Op.RepeatIf) {
    const { regions, target } = builder.before(jump).if(last.operands[0]);
    builder.atEnd(regions[0]).jump(target);
    builder.atEnd(regions[1]).jump(loop.target, [...last.edges[1].operands]);
  }
  const next = [...(last.edges[0] ?? last).operands];
  last.remove();
  jump.setOperands(next);
  builder.atEnd(continuing).jump(
    joinAt(body),
    next.map(({ type }) => join.addParam(type)),
  );
}

/** `if a { yield b } else { yield false }` is `a && b`, if `b` is one expression with no effect. */
function formShortCircuit(branch: Instruction, builder: Builder): void {
  const { results, regions, exits } = branch;
  if (results.length !== 1 || results[0].type !== BOOL || exits.length !== 2) return;
  for (const [index, op] of [Op.And, Op.Or].entries()) {
    const [arm, other] = [regions[index], regions[1 - index]];
    if (!other.isEmpty || other.terminator.operands[0] !== builder.constants.bool(op === Op.Or)) continue;
    if (!isOneExpression(arm)) continue;
    branch.region?.insertRange(arm.first, arm.last, branch);
    results[0].replaceUsesWith(builder.before(branch).emit(op, [branch.operands[0], arm.terminator.operands[0]], NONE));
    branch.remove();
    return;
  }
}

function isOneExpression(arm: Region): boolean {
  let size = 0;
  for (let inst = arm.first as Instruction; inst !== arm.last; inst = inst.next as Instruction) {
    if (++size > MAX_CONDITION_SIZE || !inst.hasOneUse() || inst.op.has(Effect.Writes | Effect.Convergent))
      return false;
  }
  return true;
}
