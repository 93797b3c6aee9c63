import type { Instruction } from './instruction.ts';
import * as Op from './ops/leaves.ts';
import type { Region } from './region.ts';
import type { Type } from './types.ts';
import { Value } from './value.ts';

/** A value that depends on how control arrived: a phi, or a function's parameter. */
export class Param extends Value {
  readonly join: Join;
  index: number;

  constructor(type: Type, join: Join, index: number) {
    super(Op.Param, type);
    this.join = join;
    this.index = index;
  }
}

export function isParam(value: Value): value is Param {
  return value.op === Op.Param;
}

/**
 * A place that jumps go to: the end of a construct, or the start of a loop's body, of its
 * continuing region, or of a switch case that another falls into. Operand `i` of each jump becomes
 * `params[i]`. A function's parameters are a join with no owner and no jumps.
 */
export class Join {
  /** The construct. */
  readonly owner: Instruction | undefined;
  /** The region that starts here, or undefined at the end of the construct. */
  readonly region: Region | undefined;
  params: Param[] = [];
  readonly jumps: Instruction[] = [];

  constructor(owner: Instruction | undefined, region: Region | undefined) {
    this.owner = owner;
    this.region = region;
  }

  /** The caller appends an operand to each jump. */
  addParam(type: Type): Param {
    const param = new Param(type.signless, this, this.params.length);
    this.params.push(param);
    return param;
  }

  /** Drops the chosen params, with the operands that feed them. No other use of them may be left. */
  removeParams(isRemoved: (param: Param) => boolean): boolean {
    if (!this.params.some(isRemoved)) return false;
    const kept = this.params.filter((param) => !isRemoved(param));
    for (const jump of this.jumps) jump.setOperands(kept.map((param) => jump.operands[param.index]));
    for (let index = 0; index < kept.length; index++) kept[index].index = index;
    this.params = kept;
    return true;
  }
}
