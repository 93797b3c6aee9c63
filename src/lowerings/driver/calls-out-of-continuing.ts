/**
 * Moves a continuing region that holds a call to the start of the next iteration.
 *
 *     loop { A } continuing { call f }          loop (%first = true) { if !%first { call f }; A }
 *
 * A continuing region may not discard, so `inline` leaves a callee that does, and a GPU may have no
 * calls. The invocations that reconverge for the region still do so, at the top of the loop.
 */
import { Builder } from '../../ir/builder.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Join } from '../../ir/join.ts';
import type { Func, Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import { BOOL } from '../../ir/types.ts';
import { constructsInnerFirst, someInstruction } from '../../ir/walk.ts';
import { addParamsLike, bindParams, undefsFor } from '../../passes/control-flow/edit.ts';
import { functionPass } from '../../passes/pass.ts';

export const callsOutOfContinuing = functionPass(
  {
    name: 'calls-out-of-continuing',
    summary: "Moves a continuing region that holds a call into its loop's body, where any callee can be inlined.",
  },
  (func, { module }) => moveOutOfContinuing(module, func, ({ op }) => op === Op.Call),
);

export function moveOutOfContinuing(module: Module, func: Func, isMoved: (inst: Instruction) => boolean): boolean {
  const loops = constructsInnerFirst(func.body).filter(
    ({ op, regions }) => op === Op.Loop && someInstruction(regions[1], isMoved),
  );
  for (const loop of loops) rotate(loop, new Builder(module));
  return loops.length > 0;
}

function rotate(loop: Instruction, builder: Builder): void {
  const [body, continuing] = loop.regions;
  const [header, latch] = [body.join, continuing.join] as Join[];
  const previous = [...header.params];
  const handedOn = [...latch.params];
  const saved = addParamsLike(header, latch);
  const isFirst = header.addParam(BOOL);
  const [enter] = loop.edges;
  enter.setOperands([...enter.operands, ...undefsFor(builder, latch), builder.constants.bool(true)]);

  // The continuing region sees the params of the iteration that it ends, and the body sees what comes of them.
  const branch = builder.atStart(body).if(isFirst);
  const current = previous.map((param) => branch.target.addParam(param.type));
  for (const param of previous) {
    for (const user of param.users().filter(({ host }) => !continuing.contains(host.region))) {
      user.setOperands(user.operands.map((operand) => (operand === param ? current[param.index] : operand)));
    }
  }
  bindParams(latch, saved);

  const [skipped, later] = branch.regions;
  const end = continuing.terminator;
  builder.atEnd(skipped).jump(branch.target, previous);
  later.insertRange(continuing.first, end);
  if (end.op === Op.RepeatIf) {
    const test = builder.atEnd(later).if(end.operands[0]);
    builder.atEnd(test.regions[0]).jump(test.target);
    builder.atEnd(test.regions[1]).jump(loop.target, [...end.edges[1].operands]);
  }
  builder.atEnd(later).jump(branch.target, [...(end.op === Op.RepeatIf ? end.edges[0] : end).operands]);
  end.remove();

  const carried = addParamsLike(latch, branch.target);
  for (const jump of latch.jumps) jump.setOperands([...jump.operands, ...current]);
  builder.atEnd(continuing).jump(header, [...carried, ...handedOn, builder.constants.bool(false)]);
}
