/** Makes a condition a constant wherever control has already tested it. */

import type { ConstantPool } from '../../ir/constants.ts';
import type { Instruction } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import type { Region } from '../../ir/region.ts';
import { BOOL } from '../../ir/types.ts';
import { freshMark, type Value } from '../../ir/value.ts';
import type { Worklist } from '../../ir/worklist.ts';
import { yields } from './edit.ts';

/** How far into a tree of `and`, `or` and `not` a test is followed. */
const MAX_DEPTH = 4;

export class KnownConditions {
  private readonly constants: ConstantPool;
  private readonly worklist: Worklist;
  private readonly knownTrue = freshMark();
  private readonly knownFalse = freshMark();
  /** The marked values, innermost last. */
  private readonly known: Value[] = [];

  constructor(constants: ConstantPool, worklist: Worklist) {
    this.worklist = worklist;
    this.constants = constants;
  }

  propagate(region: Region): boolean {
    const outer = this.known.length;
    if (outer === 0 && !this.worklist.hasConstructsToSee(region)) return false;
    let progress = false;
    for (let inst = outer > 0 ? region.first : region.firstLandmark; inst !== undefined; inst = this.after(inst)) {
      if (this.known.length > 0 && this.substitute(inst)) progress = true;
      for (let i = 0; i < inst.regions.length; i++) {
        const before = this.known.length;
        if (inst.op === Op.If) this.learn(inst.operands[0], i === 0, 0);
        if (this.propagate(inst.regions[i])) progress = true;
        this.forget(before);
      }
      if (inst.op === Op.If && inst.exits.length === 1) this.learn(inst.operands[0], yields(inst.regions[0]), 0);
    }
    this.forget(outer);
    return progress;
  }

  /** With nothing known, only a construct is of interest. */
  private after(inst: Instruction): Instruction | undefined {
    return this.known.length > 0 ? inst.next : inst.nextLandmark;
  }

  private substitute(inst: Instruction): boolean {
    let progress = false;
    for (let i = 0; i < inst.operands.length; i++) {
      const { mark } = inst.operands[i];
      if (mark !== this.knownTrue && mark !== this.knownFalse) continue;
      inst.setOperand(i, this.constants.bool(mark === this.knownTrue));
      progress = true;
    }
    return progress;
  }

  private learn(condition: Value, holds: boolean, depth: number): void {
    const { op, mark } = condition;
    if (op.isConstant || condition.type !== BOOL || mark === this.knownTrue || mark === this.knownFalse) return;
    if (!condition.hasOneUse()) {
      condition.mark = holds ? this.knownTrue : this.knownFalse;
      this.known.push(condition);
    }
    if (depth === MAX_DEPTH || (op !== Op.Not && op !== (holds ? Op.And : Op.Or))) return;
    for (const part of (condition as Instruction).operands) this.learn(part, op === Op.Not ? !holds : holds, depth + 1);
  }

  private forget(count: number): void {
    while (this.known.length > count) (this.known.pop() as Value).mark = 0;
  }
}
