/** The statement tree has no fall-through, and no `break` out of a loop from within a switch. */
import { addCase, type Builder } from '../../ir/builder.ts';
import { NONE } from '../../ir/decorations.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Func } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import type { Region } from '../../ir/region.ts';
import { BOOL, I32 } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import { constructsInnerFirst } from '../../ir/walk.ts';
import { addParamsLike, bindParams, retarget, undefsFor } from '../../passes/control-flow/edit.ts';

export function lowerSwitches({ body }: Func, builder: Builder): boolean {
  let progress = false;
  for (const construct of constructsInnerFirst(body)) {
    if (construct.op !== Op.Switch) continue;
    if (lowerBreaks(construct, builder)) progress = true;
    if (construct.edges.length === 0) continue;
    lowerFallthrough(construct, builder);
    progress = true;
  }
  return progress;
}

/** A break leaves the switch with a flag and its values, and is made again after it. */
function lowerBreaks(construct: Instruction, builder: Builder): boolean {
  const breaks = construct.regions.flatMap(breaksIn);
  if (breaks.length === 0) return false;
  const { constants } = builder;
  const { target } = construct;
  const loopEnd = breaks[0].target;
  const unset = undefsFor(builder, target);
  for (const exit of construct.exits)
    exit.setOperands([...exit.operands, constants.bool(false), ...undefsFor(builder, loopEnd)]);
  for (const jump of breaks) retarget(jump, target, [...unset, constants.bool(true), ...jump.operands]);
  const flag = Object.assign(target.addParam(BOOL), { name: 'done' });
  const values = addParamsLike(target, loopEnd);
  const test = builder.after(construct).if(flag);
  builder.atEnd(test.regions[0]).jump(loopEnd, values);
  builder.atEnd(test.regions[1]).jump(test.target);
  return true;
}

/** Inner switches have none left, and inner loops keep theirs. */
function breaksIn(region: Region): Instruction[] {
  return region
    .instructions()
    .flatMap((inst) => (inst.op === Op.If ? inst.regions.flatMap(breaksIn) : inst.op === Op.Break ? [inst] : []));
}

/**
 * One switch finds the number of the first case to run. The other keeps only a default, in which each case stands
 * under `if first <= n`, and yields what the next one takes.
 */
function lowerFallthrough(construct: Instruction, builder: Builder): void {
  const { constants } = builder;
  const { regions: cases, edges } = construct;
  const chooser = builder.before(construct).switch(construct.operands[0]);
  const first = Object.assign(chooser.target.addParam(I32), { name: 'first' });
  for (const [index, { labels, isDefault }] of cases.entries())
    builder.atEnd(addCase(chooser, labels, isDefault)).jump(chooser.target, [constants.i32(index)]);

  const direct = new Map(edges.map(({ target, operands }): [unknown, Value[]] => [target, [...operands]]));
  for (const edge of edges) edge.remove();
  construct.edges = NONE;
  construct.regions = [];
  construct.setOperand(0, constants.i32(0));
  const block = addCase(construct, NONE, true);
  for (const [index, region] of cases.slice(0, -1).entries()) {
    const test = builder.atEnd(block).if(builder.emit(Op.ULe, [first, constants.i32(index)]));
    const { terminator } = region;
    const { join } = cases[index + 1];
    test.regions[0].insertRange(region.first, undefined);
    if (join !== undefined) bindParams(join, addParamsLike(test.target, join));
    if (terminator.op === Op.Fallthrough) retarget(terminator, test.target, [...terminator.operands]);
    builder.atEnd(test.regions[1]).jump(test.target, direct.get(join) ?? NONE);
  }
  block.insertRange(cases[cases.length - 1].first, undefined);
}
