/**
 * Gives a function one `return`, at the end of its body, so that the body can stand in a caller.
 *
 * The body goes in a block that each return leaves. No jump gets out of a loop or a switch and the
 * block at once, so a return inside one takes a flag and its value out through new results.
 */
import type { Builder } from '../../ir/builder.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Param } from '../../ir/join.ts';
import type { Func } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import type { Region } from '../../ir/region.ts';
import { BOOL, VOID } from '../../ir/types.ts';
import { Flag, type Value } from '../../ir/value.ts';
import { someInstruction } from '../../ir/walk.ts';
import { undefsFor, wrapInBlock } from '../control-flow/edit.ts';

export function hasSingleExit({ body }: Func): boolean {
  if (body.terminator.op !== Op.Return) return false;
  return !someInstruction(body, (inst) => inst.op === Op.Return && inst !== body.last);
}

export function makeSingleExit(func: Func, builder: Builder): void {
  const block = wrapInBlock(builder, func.body);
  if (func.returnType !== VOID) block.target.addParam(func.returnType).flags = func.flags & Flag.Relaxed;
  builder.atEnd(func.body).emit(Op.Return, [...block.results]);
  new ReturnLowering(block, builder).lower(block.regions[0], block);
}

class ReturnLowering {
  private readonly block: Instruction;
  private readonly builder: Builder;
  /** For each construct that a return crosses, the result that says so. The value, if any, comes after it. */
  private readonly flags = new Map<Instruction, Param>();

  constructor(block: Instruction, builder: Builder) {
    this.block = block;
    this.builder = builder;
  }

  /** `scope` is the outermost construct that one jump from the region can leave. */
  lower(region: Region, scope: Instruction): void {
    for (let inst = region.first; inst !== undefined; inst = inst.next) {
      if (inst.op === Op.Return) this.exit(inst, scope);
      if (!inst.op.isConstruct) continue;
      const opensScope = inst.op === Op.Loop || (inst.op === Op.Switch && scope.op !== Op.Loop);
      for (const nested of inst.regions) this.lower(nested, opensScope ? inst : scope);
      const flag = this.flags.get(inst);
      if (flag !== undefined) this.returnAfter(inst, flag);
    }
  }

  private exit(ret: Instruction, scope: Instruction): void {
    const { builder } = this;
    let values: Value[] = [...ret.operands];
    if (scope !== this.block) {
      const { index } = this.flags.get(scope) ?? this.addResults(scope);
      values = [...undefsFor(builder, scope.target).slice(0, index), builder.constants.bool(true), ...values];
    }
    builder.replacing(ret).jump(scope.target, values);
    ret.remove();
  }

  private addResults(scope: Instruction): Param {
    const { constants } = this.builder;
    const flag = scope.target.addParam(BOOL);
    for (const exit of scope.exits) exit.appendOperand(constants.bool(false));
    for (const { type, flags } of this.block.results) {
      scope.target.addParam(type).flags = flags;
      for (const exit of scope.exits) exit.appendOperand(constants.undef(type));
    }
    this.flags.set(scope, flag);
    return flag;
  }

  /** The walk comes to this return next, and takes it one scope further out. */
  private returnAfter(scope: Instruction, flag: Param): void {
    const test = this.builder.after(scope).if(flag);
    this.builder.atEnd(test.regions[0]).emit(Op.Return, scope.results.slice(flag.index + 1));
    this.builder.atEnd(test.regions[1]).jump(test.target);
  }
}
