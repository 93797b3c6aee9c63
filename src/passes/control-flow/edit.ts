/** Small edits of the region tree that several passes share. */
import { addCase, type Builder, jumpTo } from '../../ir/builder.ts';
import { NONE } from '../../ir/decorations.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { isParam, type Join, type Param } from '../../ir/join.ts';
import * as Op from '../../ir/ops/index.ts';
import type { Region } from '../../ir/region.ts';
import type { Value } from '../../ir/value.ts';

/** A switch with only a default case: it runs once, and `leave` skips the rest of it. */
export function isBlock(inst: Instruction): boolean {
  return inst.op === Op.Switch && inst.regions.length === 1 && inst.edges.length === 0;
}

/** Whether an arm of an `if` goes on to the code after it. */
export function yields(arm: Region): boolean {
  return arm.terminator.op === Op.Yield;
}

/** Whether an arm of an `if` does nothing but go on. */
export function isIdle(arm: Region): boolean {
  return arm.isEmpty && yields(arm);
}

/** Replaces each use of a join's params with the matching value. */
export function bindParams(join: Join, values: readonly Value[]): void {
  for (const param of join.params) param.replaceUsesWith(values[param.index]);
}

/** What `value` is once `jump` has been taken. */
export function valueAfter(jump: Instruction, value: Value): Value {
  return isParam(value) && value.join === jump.join ? jump.operands[value.index] : value;
}

export function afterJump(jump: Instruction, values: readonly Value[]): Value[] {
  return values.map((value) => valueAfter(jump, value));
}

/** Something to pass to a join from a jump that is never taken, or whose values are never read. */
export function undefsFor(builder: Builder, join: Join): Value[] {
  return join.params.map((param) => builder.constants.undef(param.type));
}

/** Puts one of a construct's regions in its place. No jump to the construct may be left in it, but for its terminator. */
export function replaceWithRegion(construct: Instruction, region: Region): void {
  const parent = construct.region as Region;
  const end = region.terminator;
  if (end.join === construct.target) {
    bindParams(construct.target, end.operands);
    parent.insertRange(region.first, end, construct);
    construct.remove();
  } else {
    parent.insertRange(region.first, undefined, construct);
    parent.removeFrom(construct);
  }
}

/** Continues `region` with the code of `next`, to whose start its terminator jumps. */
export function absorb(region: Region, next: Region): void {
  const jump = region.terminator;
  bindParams(jump.target, jump.operands);
  jump.remove();
  region.insertRange(next.first, undefined);
}

/** Sends a terminator elsewhere. Takes ownership of `values`. */
export function retarget(jump: Instruction, target: Join, values: readonly Value[]): void {
  jump.setTarget(undefined);
  jump.setOp(jumpTo(target));
  jump.setTarget(target);
  jump.setOperands(values);
}

/** Removes the joins of the cases that nothing falls into any more. */
export function dropCaseJoins(construct: Instruction): void {
  for (const enter of construct.edges) {
    const { target } = enter;
    if (target.jumps.length > 1) continue;
    bindParams(target, enter.operands);
    enter.remove();
    (target.region as Region).join = undefined;
  }
  construct.edges = construct.edges.filter((enter) => enter.join !== undefined);
}

/** The opposite of a condition, at the builder's cursor. */
function negation(builder: Builder, condition: Value): Value {
  return condition.op === Op.Not ? (condition as Instruction).operands[0] : builder.emit(Op.Not, [condition]);
}

/** `condition ? a : b` at the builder's cursor, in the plainest form. */
export function choice(builder: Builder, condition: Value, a: Value, b: Value): Value {
  if (a === b || b.op === Op.Undef) return a;
  if (a.op === Op.Undef) return b;
  const yes = builder.constants.bool(true);
  const no = builder.constants.bool(false);
  if (a === yes || a === condition) return b === no ? condition : builder.emit(Op.Or, [condition, b]);
  if (a === no && b === yes) return negation(builder, condition);
  if (b === no || b === condition) return builder.emit(Op.And, [condition, a]);
  return builder.emit(Op.Select, [condition, a, b]);
}

/** The arm that does something, if the other is idle. */
export function onlyArm({ regions: [whenTrue, whenFalse] }: Instruction): Region | undefined {
  if (isIdle(whenTrue)) return isIdle(whenFalse) ? undefined : whenFalse;
  return isIdle(whenFalse) ? whenTrue : undefined;
}

export function otherArm(arm: Region): Region {
  const { regions } = arm.owner as Instruction;
  return regions[regions[0] === arm ? 1 : 0];
}

export function isThenArm(arm: Region): boolean {
  return (arm.owner as Instruction).regions[0] === arm;
}

/** Exchanges the arms of an `if`, and gives it the opposite of its condition. */
export function invert(builder: Builder, branch: Instruction): void {
  branch.setOperand(0, negation(builder.replacing(branch), branch.operands[0]));
  branch.regions = branch.regions.toReversed();
}

/** Whether two terminators go to the same place, whatever they carry. */
export function goesToSamePlace(a: Instruction, b: Instruction): boolean {
  return a.op === b.op && a.join === b.join && !a.op.isOpaque;
}

/** Gives `to` a param like each of `from`'s, and returns them. */
export function addParamsLike(to: Join, from: Join): Param[] {
  return from.params.map(({ type, flags, name }) => Object.assign(to.addParam(type), { flags, name }));
}

/** Puts the whole of a region in a new block. The caller ends the region after it. */
export function wrapInBlock(builder: Builder, region: Region): Instruction {
  const block = builder.atStart(region).switch(builder.constants.i32(0));
  addCase(block, NONE, true).insertRange(block.next, undefined);
  return block;
}

/** Whether only ifs lie between a jump and the construct that it targets, as they must for a `leave`. */
export function crossesOnlyIfs(jump: Instruction): boolean {
  let owner = (jump.host.region as Region).owner as Instruction;
  while (owner.op === Op.If) owner = (owner.region as Region).owner as Instruction;
  return owner === jump.target.owner;
}

/** Whether it ends the invocation, or may, in a way that a continuing region does not allow. */
export function isKill({ op }: Instruction): boolean {
  return (
    op === Op.Discard || op === Op.Terminate || op === Op.DiscardIf || op === Op.TerminateIf || op === Op.OpaqueExit
  );
}

/** Whether nothing leaves a loop or block but the terminator of its first region. */
export function hasNoEarlyExit({ exits, regions }: Instruction): boolean {
  return exits.length === 0 || (exits.length === 1 && exits[0] === regions[0].terminator);
}
