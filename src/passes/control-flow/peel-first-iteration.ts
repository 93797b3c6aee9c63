/**
 * Takes apart an `if` that starts a loop's body and goes one way only in the first iteration.
 *
 *     loop (%first = true) { if %first { A } else { B }; C } continuing { repeat false }
 *     A; loop { C } continuing { B; repeat }
 */
import { Cloner } from '../../ir/clone.ts';
import type { Constant } from '../../ir/constants.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { isParam, type Join } from '../../ir/join.ts';
import * as Op from '../../ir/ops/index.ts';
import type { Region } from '../../ir/region.ts';
import type { Value } from '../../ir/value.ts';
import { someInstruction } from '../../ir/walk.ts';
import { addParamsLike, bindParams, isKill, valueAfter } from './edit.ts';

export function peelFirstIteration(loop: Instruction): boolean {
  const [body, continuing] = loop.regions;
  const branch = body.first as Instruction;
  const [enter] = loop.edges;
  const repeat = continuing.terminator;
  if (branch.op !== Op.If || repeat.op !== Op.Repeat || branch.exits.length < 2) return false;
  const first = valueAfter(enter, branch.operands[0]);
  const later = laterValue(repeat, branch.operands[0]);
  if (first.op !== Op.Constant || later.op !== Op.Constant || first === later) return false;
  const [firstArm, laterArm] = (first as Constant).bits ? branch.regions : branch.regions.toReversed();
  if (branch.regions.some((arm) => someInstruction(arm, (inst) => escapes(inst, branch)))) return false;

  const firstValues = copyArm(firstArm, enter);
  const laterValues = copyArm(laterArm, repeat);
  bindParams(branch.target, addParamsLike(body.join as Join, branch.target));
  enter.setOperands([...enter.operands, ...firstValues]);
  repeat.setOperands([...repeat.operands, ...laterValues]);
  branch.remove();
  return true;
}

/** What a value of the header is in every iteration but the first. */
function laterValue(repeat: Instruction, value: Value): Value {
  const carried = valueAfter(repeat, value);
  if (!isParam(carried) || carried.join.region !== repeat.region) return carried;
  const sources = new Set(carried.join.jumps.map((jump) => jump.operands[carried.index]));
  return sources.size === 1 ? [...sources][0] : carried;
}

/** Whether it can only stand in the loop's body. */
function escapes(inst: Instruction, branch: Instruction): boolean {
  if (!inst.op.isJump) return inst.op === Op.Return || inst.op === Op.Unreachable || isKill(inst);
  return inst.target.owner !== branch && !branch.encloses(inst.target.owner as Instruction);
}

/** Copies an arm to before an edge into the header, and returns what it yields. */
function copyArm(arm: Region, edge: Instruction): readonly Value[] {
  const cloner = new Cloner();
  for (const param of edge.target.params) cloner.values.set(param, edge.operands[param.index]);
  cloner.range(arm.first, arm.last, edge.host.region as Region, edge.host);
  return cloner.operandsFor(arm.terminator);
}
