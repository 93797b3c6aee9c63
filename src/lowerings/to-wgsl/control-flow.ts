/** WGSL has no fall-through, no `break` out of a loop from within a switch, and one kind of discard. */
import { addCase, Builder } from '../../ir/builder.ts';
import { NONE } from '../../ir/decorations.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Func, Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import type { Region } from '../../ir/region.ts';
import { BOOL, I32, VOID } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import { constructsInnerFirst, walk } from '../../ir/walk.ts';
import { addParamsLike, bindParams, retarget, undefsFor } from '../../passes/control-flow/edit.ts';

export function lowerControlFlow(module: Module): boolean {
  const builder = new Builder(module);
  let progress = false;
  for (const func of module.functions) {
    if (walk(func.body, (inst) => lowerKill(inst, func, builder))) progress = true;
    for (const construct of constructsInnerFirst(func.body)) {
      if (construct.op !== Op.Switch) continue;
      if (lowerBreaks(construct, builder)) progress = true;
      if (construct.edges.length === 0) continue;
      lowerFallthrough(construct, builder);
      progress = true;
    }
  }
  return progress;
}

/** WGSL's `discard` goes on as a helper, so one that ends the invocation also returns. */
function lowerKill(inst: Instruction, { returnType }: Func, builder: Builder): boolean {
  const { op } = inst;
  const isConditional = op === Op.DemoteIf || op === Op.DiscardIf || op === Op.TerminateIf;
  if (!isConditional && op !== Op.Discard && op !== Op.Terminate) return false;
  builder.before(inst);
  const branch = isConditional ? builder.if(inst.operands[0]) : undefined;
  if (branch !== undefined) {
    builder.atEnd(branch.regions[1]).jump(branch.target);
    builder.atEnd(branch.regions[0]);
  }
  builder.emit(Op.Demote, NONE);
  if (branch !== undefined && op === Op.DemoteIf) builder.jump(branch.target);
  else builder.emit(Op.Return, returnType === VOID ? NONE : [builder.constants.undef(returnType)]);
  inst.remove();
  return true;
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
