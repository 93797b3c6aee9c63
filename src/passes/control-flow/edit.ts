/** Small edits of the region tree that several passes share. */
import { type Builder, jumpTo } from '../../ir/builder.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Join } from '../../ir/join.ts';
import * as Op from '../../ir/ops/index.ts';
import type { Region } from '../../ir/region.ts';
import type { Value } from '../../ir/value.ts';

/** A switch with only a default case: it runs once, and `leave` skips the rest of it. */
export function isBlock(inst: Instruction): boolean {
  return inst.op === Op.Switch && inst.regions.length === 1;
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
  jump.op = jumpTo(target);
  jump.setTarget(target);
  jump.setOperands(values);
}

/** Removes the join at the start of a case that nothing falls into any more. */
export function dropCaseJoin(region: Region): void {
  const construct = region.owner as Instruction;
  const [enter] = (region.join as Join).jumps;
  bindParams(enter.target, enter.operands);
  construct.edges = construct.edges.filter((edge) => edge !== enter);
  enter.remove();
  region.join = undefined;
}

/** The opposite of a condition, at the builder's cursor. */
export function negation(builder: Builder, condition: Value): Value {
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
