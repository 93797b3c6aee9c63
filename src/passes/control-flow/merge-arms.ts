/**
 * Keeps one copy of what every way through an `if` or `switch` does.
 *
 *     if %c { %t = fmul %a, %b; … } else { %u = fmul %a, %b; … }     computes the product first
 *     if %c { store %p, %a } else { store %p, %b }                   stores a result afterwards
 *     %r = if %c { yield (fneg %a) } else { yield (fneg %b) }         negates a result afterwards
 *
 * Convergent ops stay, since each arm's invocations run them apart from the others. So do the uses of
 * a descriptor whose index may be uniform only within each arm.
 */

import { isDrawConstant } from '../../analysis/draw-constants.ts';
import { isMovable, isRepeatable, isSpeculatable, needsUniformIndex } from '../../analysis/effects.ts';
import { isSameOperation, ValueTable } from '../../analysis/value-table.ts';
import { isMove } from '../../analysis/work.ts';
import type { ConstantPool } from '../../ir/constants.ts';
import { Wake } from '../../ir/edit.ts';
import { type Instruction, isInstruction } from '../../ir/instruction.ts';
import type { Param } from '../../ir/join.ts';
import * as Op from '../../ir/ops/index.ts';
import { Effect, type OpInfo } from '../../ir/ops/op.ts';
import { isDeclared } from '../../ir/pointers.ts';
import type { Region } from '../../ir/region.ts';
import { hasSideEffects } from '../../ir/side-effects.ts';
import { Flag, stricterFlags } from '../../ir/value.ts';
import { functionPass } from '../pass.ts';

export const mergeArms = functionPass(
  {
    name: 'merge-arms',
    summary: 'Moves code that all arms of an if or switch share to before or after it.',
    wakesOn: Wake.Ifs | Wake.Switches,
  },
  (func, { module, worklist }) => {
    const table = new ValueTable();
    let progress = false;
    for (const construct of worklist.constructsIn(func.body)) {
      if (!worklist.hasChangedWithin(construct)) continue;
      if (construct.op === Op.If && hoistShared(construct, table)) progress = true;
      if (construct.op === Op.Loop || construct.exits.length < 2) continue;
      if (sinkStores(construct)) progress = true;
      // The iteration takes in the results that it adds.
      const { results } = construct;
      for (let i = 0; i < results.length; i++)
        if (sinkSources(construct, results[i], module.constants)) progress = true;
    }
    return progress;
  },
);

/** Twins have the same operands, which therefore come from before the `if`. */
function hoistShared(branch: Instruction, table: ValueTable): boolean {
  const [whenTrue, whenFalse] = branch.regions;
  if (whenTrue.isEmpty || whenFalse.isEmpty) return false;
  let progress = false;
  forEachHoistable(whenTrue, (inst) => table.intern(inst));
  if (table.size === 0) return false;
  forEachHoistable(whenFalse, (inst) => {
    const twin = table.intern(inst);
    if (twin.region === whenFalse) return;
    twin.flags = stricterFlags(twin.flags, inst.flags);
    if (twin.region === whenTrue) twin.moveBefore(branch);
    inst.replaceWith(twin);
    progress = true;
  });
  table.truncate(0);
  return progress;
}

/** Visits the instructions that would do the same at the start of their arm. */
function forEachHoistable(arm: Region, visit: (inst: Instruction) => unknown): void {
  let mayHaveLeft = false;
  let mayHaveWritten = false;
  for (let inst = arm.first; inst !== undefined; inst = inst.next) {
    const mayMove = mayHaveLeft ? isSpeculatable(inst) : isMovable(inst) || (!mayHaveWritten && isPlain(inst, Op.Load));
    mayHaveLeft ||= inst.op.isConstruct || inst.op.has(Effect.Kills);
    mayHaveWritten ||= hasSideEffects(inst);
    if (mayMove && !needsUniformIndex(inst)) visit(inst);
  }
}

function isPlain(inst: Instruction, op: OpInfo): boolean {
  if (inst.op !== op || inst.has(Flag.Pinned | Flag.Volatile)) return false;
  return !isDeclared(inst.operands[0], 'Volatile');
}

/** The last instruction with an effect, if that is a store that may move. */
function storeBefore(cursor: Instruction): Instruction | undefined {
  let inst = cursor.previous;
  while (inst !== undefined && isRepeatable(inst)) inst = inst.previous;
  return inst !== undefined && isPlain(inst, Op.Store) && !needsUniformIndex(inst) ? inst : undefined;
}

const followsStore = (exit: Instruction): boolean => storeBefore(exit) !== undefined;

/** From the last store before each exit backwards, for as long as they match. */
function sinkStores(construct: Instruction): boolean {
  const { exits } = construct;
  if (!exits.every(followsStore)) return false;
  const cursors = [...exits];
  for (let progress = false; ; progress = true) {
    const stores: Instruction[] = [];
    for (const [index, cursor] of cursors.entries()) {
      const inst = storeBefore(cursor);
      if (inst === undefined) return progress;
      stores.push(inst);
      cursors[index] = inst.next as Instruction;
    }
    if (!sink(construct, stores)) return progress;
  }
}

function sinkSources(construct: Instruction, result: Param, constants: ConstantPool): boolean {
  const { exits } = construct;
  if (!result.hasUses()) return false;
  for (let i = 0; i < exits.length; i++) {
    const source = exits[i].operands[result.index];
    if (source.op !== exits[0].operands[result.index].op || source.op.evaluator === undefined) return false;
    if (!isInstruction(source) || source.region !== exits[i].region || !source.hasOneUse() || !isMovable(source))
      return false;
  }
  const sources = exits.map(({ operands }) => operands[result.index] as Instruction);
  // After the construct, that work would be each invocation's own.
  if (sources.every((source) => !isMove(source) && isDrawConstant(source)) && !isDrawConstant(construct.operands[0]))
    return false;
  if (!sink(construct, sources)) return false;
  for (const source of sources) source.replaceUsesWith(constants.undef(result.type));
  result.replaceUsesWith(sources[0]);
  return true;
}

/** Replaces `twins`, one for each exit, with the first, after the construct. At most one operand may differ. */
function sink(construct: Instruction, twins: readonly Instruction[]): boolean {
  const [kept] = twins;
  if (!twins.every((twin) => isSameOperation(twin, kept))) return false;
  const differing = [...kept.operands.keys()].filter((index) => {
    const operand = kept.operands[index];
    return twins.some((twin) => twin.operands[index] !== operand) || construct.encloses(operand);
  });
  if (differing.length > 1 || !differing.every((index) => twins.every((twin) => canVary(twin, index, kept))))
    return false;
  for (const index of differing) {
    const merged = construct.target.addParam(kept.operands[index].type);
    merged.flags = twins.reduce<number>((flags, twin) => flags & twin.operands[index].flags, Flag.Relaxed);
    for (const [at, exit] of construct.exits.entries()) exit.appendOperand(twins[at].operands[index]);
    kept.setOperand(index, merged);
  }
  for (const twin of twins) {
    kept.flags = stricterFlags(kept.flags, twin.flags);
    if (twin !== kept) twin.remove();
  }
  kept.moveBefore(construct.next as Instruction);
  return true;
}

const INDIFFERENT_TO_CONSTANTS: ReadonlySet<OpInfo> = new Set([
  Op.IAdd,
  Op.ISub,
  Op.IOr,
  Op.IXor,
  Op.FAdd,
  Op.FSub,
  Op.FMul,
  Op.FScale,
  Op.Construct,
  Op.Insert,
]);

/** Whether the operand may become a result, at no cost in registers or in what a constant allows. */
function canVary(inst: Instruction, index: number, model: Instruction): boolean {
  const operand = inst.operands[index];
  const { type } = operand;
  if (type !== model.operands[index].type || operand.has(Flag.Pinned)) return false;
  if (inst.op === Op.Store) return index === 1 && type.isScalarOrVector;
  if (!type.isScalarOrVector || type.lanes > inst.type.lanes || type.width !== inst.type.width) return false;
  return !operand.op.isConstant || INDIFFERENT_TO_CONSTANTS.has(inst.op);
}
