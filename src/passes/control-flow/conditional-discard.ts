/**
 * Turns an `if` around nothing but a discard, terminate or demote into one instruction of that kind.
 *
 *     if %c { discard }           becomes discard_if %c
 *     if %c { discard_if %d }     becomes discard_if (and %c, %d)
 *
 * The then-arm must be the one that kills: `simplify-if` puts it there.
 */
import { Builder } from '../../ir/builder.ts';
import type { Instruction } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import type { OpInfo } from '../../ir/ops/op.ts';
import { Flag } from '../../ir/value.ts';
import { constructsInnerFirst } from '../../ir/walk.ts';
import { functionPass } from '../pass.ts';
import { isIdle, yields } from './edit.ts';

export const conditionalDiscard = functionPass(
  { name: 'conditional-discard', summary: 'Turns an if around a discard, terminate or demote into one instruction.' },
  (func, { module }) => {
    const builder = new Builder(module);
    let progress = false;
    for (const construct of constructsInnerFirst(func.body)) {
      if (construct.op === Op.If && !construct.has(Flag.DontFlatten) && convert(construct, builder)) progress = true;
    }
    return progress;
  },
);

const CONDITIONAL: ReadonlyMap<OpInfo, OpInfo> = new Map([
  [Op.Discard, Op.DiscardIf],
  [Op.DiscardIf, Op.DiscardIf],
  [Op.Terminate, Op.TerminateIf],
  [Op.TerminateIf, Op.TerminateIf],
  [Op.Demote, Op.DemoteIf],
  [Op.DemoteIf, Op.DemoteIf],
]);

function convert(branch: Instruction, builder: Builder): boolean {
  const [whenTrue, whenFalse] = branch.regions;
  const kill = whenTrue.first as Instruction;
  const op = CONDITIONAL.get(kill.op);
  if (op === undefined || !isIdle(whenFalse) || branch.results.length > 0) return false;
  if (!whenTrue.isEmpty && !(kill.next === whenTrue.last && yields(whenTrue))) return false;
  builder.replacing(kill).before(branch);
  const [condition] = branch.operands;
  builder.emit(op, [kill.op === op ? builder.emit(Op.And, [condition, kill.operands[0]]) : condition]);
  branch.remove();
  return true;
}
