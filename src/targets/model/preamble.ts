/** What Adreno and Apple compute once for a whole draw, in a preamble. The shader finds the results in uniform registers. */

import { isMovable } from '../../analysis/effects.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Func } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import type { Region } from '../../ir/region.ts';
import type { ShaderStage } from '../../ir/stages.ts';
import type { Value } from '../../ir/value.ts';
import { someInstruction } from '../../ir/walk.ts';
import { isArithmetic, type Kind, kindOf } from './kinds.ts';

/** Whether the preamble reads a buffer that the shader might not have come to read. */
export type PreambleReach = 'all reads' | 'certain reads';

const OF_THE_DRAW = new Set<Kind>(['constant_read', 'descriptor', 'query', 'ubo_read', 'buffer_read', 'read']);

export class Preamble {
  private readonly values = new Set<Value>();
  private readonly stage: ShaderStage;
  private readonly reach: PreambleReach | undefined;

  /** Without a reach, it is empty. */
  constructor(func: Func, stage: ShaderStage, reach: PreambleReach | undefined) {
    this.stage = stage;
    this.reach = reach;
    if (reach !== undefined) this.scan(func.body, true);
  }

  /** An `if` counts where nothing is left of it. */
  has(value: Value): boolean {
    return this.values.has(value);
  }

  private knows(value: Value): boolean {
    return this.has(value) || value.op.isConstant || value.op === Op.Variable;
  }

  /** Says whether it takes the whole region. `isCertain`: the preamble can tell whether the region is reached. */
  private scan(region: Region, isCertainAtStart: boolean): boolean {
    let isCertain = isCertainAtStart;
    let isWhole = true;
    for (let inst = region.first; inst !== undefined && inst.op !== Op.Yield; inst = inst.next) {
      if (inst.op.isConstruct ? this.takesConstruct(inst, isCertain) : this.takes(inst, isCertain))
        this.values.add(inst);
      else isWhole = false;
      isCertain &&= !inst.regions.some((arm) => someInstruction(arm, ({ op }) => op === Op.Return));
    }
    return isWhole;
  }

  private takesConstruct(construct: Instruction, isCertain: boolean): boolean {
    const isKnown = construct.op === Op.If && this.knows(construct.operands[0]);
    const arms = construct.regions.map((arm) => this.scan(arm, isCertain && isKnown));
    if (!isKnown) return false;
    for (const result of construct.results)
      if (construct.exits.every(({ operands }) => this.knows(operands[result.index]))) this.values.add(result);
    return !arms.includes(false) && construct.results.every((result) => this.has(result));
  }

  private takes(inst: Instruction, isCertain: boolean): boolean {
    if (!isMovable(inst) || !inst.operands.every((operand) => this.knows(operand))) return false;
    const kind = kindOf(inst, this.stage);
    if (isArithmetic(kind)) return true;
    return OF_THE_DRAW.has(kind) && (isCertain || this.reach === 'all reads' || !isBufferRead(kind));
  }
}

function isBufferRead(kind: Kind): boolean {
  return kind === 'ubo_read' || kind === 'buffer_read';
}
