/** Brings code into the shapes that WGSL has short words for. Like `formSwizzles`, it leaves IR for the writer alone. */
import { Builder, joinAt } from '../../../ir/builder.ts';
import { type Constant, isConstant } from '../../../ir/constants.ts';
import { NONE } from '../../../ir/decorations.ts';
import { type Instruction, producedBy } from '../../../ir/instruction.ts';
import type { Module } from '../../../ir/module.ts';
import * as Op from '../../../ir/ops/index.ts';
import { Effect } from '../../../ir/ops/op.ts';
import type { Region } from '../../../ir/region.ts';
import { BOOL } from '../../../ir/types.ts';
import { constructsInnerFirst, walkModule } from '../../../ir/walk.ts';
import { formSwizzles } from './swizzles.ts';
import { separateLayers } from './texture-calls.ts';

const MAX_CONDITION_SIZE = 40;

export function formIdioms(module: Module): void {
  const builder = new Builder(module);
  for (const { body } of module.functions) {
    for (const construct of constructsInnerFirst(body)) {
      if (construct.op === Op.Loop) mergeContinuing(construct, builder);
      else if (construct.op === Op.If) formShortCircuit(construct, builder);
    }
  }
  walkModule(module, (inst) => {
    if (inst.op === Op.IShl || inst.op === Op.UShr || inst.op === Op.SShr) unmaskCount(inst);
    else if (inst.operands[0]?.type.image !== undefined) separateLayers(inst, builder.before(inst));
  });
  for (const region of [...module.functions.map(({ body }) => body), module.globals]) formSwizzles(region, builder);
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

/** WGSL takes a count modulo 32 by itself. */
function unmaskCount(shift: Instruction): void {
  const mask = producedBy(shift.operands[1], Op.IAnd);
  const at = mask?.operands.findIndex((operand) => isConstant(operand) && (operand as Constant).splat?.bits === 31);
  if (mask !== undefined && at !== undefined && at >= 0) shift.setOperand(1, mask.operands[1 - at]);
}
