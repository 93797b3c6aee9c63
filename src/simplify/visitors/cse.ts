/**
 * Reuses an earlier instruction that computes the same value.
 *
 *     %x = fadd %a, %b
 *     %y = fadd %b, %a      uses of %y become %x
 *
 * Twins share their operands, so they are found among the users of one. Only instructions whose
 * operands all have many users need a table. The survivor takes the stricter flags of the two.
 * Loads count only from memory that nothing can write.
 */

import { isRepeatable } from '../../analysis/effects.ts';
import { computesSame, hashOf } from '../../analysis/value-table.ts';
import { isConstant } from '../../ir/constants.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import { Effect, opsWhere } from '../../ir/ops/op.ts';
import { dominates } from '../../ir/order.ts';
import { stricterFlags, type Value } from '../../ir/value.ts';
import { walk } from '../../ir/walk.ts';
import type { Visitor } from '../engine.ts';

export const valueNumbering: Visitor = {
  ops: opsWhere((op) => op === Op.Load || !(op.isConstruct || op.isTerminator || op.has(Effect.Reads | Effect.Writes))),
  reach: 0,
  start({ module }) {
    const twins = new Twins(module);
    return (inst) => twins.merge(inst);
  },
};

/** Lets `survivor` stand for an equal instruction as well. */
export function mergeInto(survivor: Instruction, twin: Instruction): Instruction {
  survivor.flags = stricterFlags(survivor.flags, twin.flags);
  survivor.name ??= twin.name;
  return survivor;
}

const FEW_USES = 12;
/** Equal instructions in arms that do not see each other can be many. One that dominates is among the latest. */
const MOST_COMPARED = 64;

class Twins {
  private readonly module: Module;
  /** By hash, oldest first. It holds only instructions that have had their visit. */
  private readonly table = new Map<number, Instruction[]>();
  /** The values whose users are in the table. Undefined stands for the instructions that use only constants. */
  private readonly indexed = new Set<Value | undefined>();
  /** The twins that the instruction at hand dominates, and that no visit is waiting for. */
  private readonly later: Instruction[] = [];

  constructor(module: Module) {
    this.module = module;
  }

  /** Gives the twin that dominates it, if any. Otherwise it takes the place of those that it dominates. */
  merge(inst: Instruction): Instruction | undefined {
    const earlier = this.findEarlier(inst);
    const survivor = earlier === undefined ? inst : mergeInto(earlier, inst);
    const hasMerged = earlier !== undefined || this.later.length > 0;
    for (let twin = this.later.pop(); twin !== undefined; twin = this.later.pop()) {
      if (!twin.isRemoved) twin.replaceWith(mergeInto(survivor, twin));
    }
    return hasMerged ? survivor : undefined;
  }

  private findEarlier(inst: Instruction): Instruction | undefined {
    const { operands } = inst;
    let popular: Value | undefined;
    let rare: Value | undefined;
    for (let i = 0; i < operands.length; i++) {
      const operand = operands[i];
      if (operand.op.isConstant) continue;
      if (operand.hasOneUse()) return undefined;
      if (rare === undefined && hasFewUses(operand)) rare = operand;
      popular ??= operand;
    }
    if (!isRepeatable(inst)) return undefined;
    if (rare === undefined) return this.lookUp(inst, popular);
    for (let use = rare.firstUse; use !== undefined; use = use.next) if (this.replaces(use.user, inst)) return use.user;
    return undefined;
  }

  private lookUp(inst: Instruction, operand: Value | undefined): Instruction | undefined {
    if (!this.indexed.has(operand)) this.index(operand, inst);
    const bucket = this.bucketOf(inst);
    const oldest = Math.max(bucket.length - MOST_COMPARED, 0);
    for (let i = bucket.length - 1; i >= oldest; i--) if (this.replaces(bucket[i], inst)) return bucket[i];
    bucket.push(inst);
    return undefined;
  }

  private index(operand: Value | undefined, visited: Instruction): void {
    this.indexed.add(operand);
    const add = (inst: Instruction): void => {
      if (!inst.isQueued && inst !== visited && valueNumbering.ops[inst.op.code]) this.bucketOf(inst).push(inst);
    };
    for (let use = operand?.firstUse; use !== undefined; use = use.next) add(use.user);
    if (operand !== undefined) return;
    for (const { body } of this.module.functions) walk(body, (inst) => inst.operands.every(isConstant) && add(inst));
  }

  private bucketOf(inst: Instruction): Instruction[] {
    const hash = hashOf(inst);
    let bucket = this.table.get(hash);
    if (bucket === undefined) {
      bucket = [];
      this.table.set(hash, bucket);
    }
    return bucket;
  }

  private replaces(other: Instruction, inst: Instruction): boolean {
    if (other.op !== inst.op || other === inst || other.region === undefined) return false;
    if (!computesSame(other, inst) || !isRepeatable(other)) return false;
    if (dominates(other, inst)) return true;
    if (!other.isQueued && dominates(inst, other)) this.later.push(other);
    return false;
  }
}

function hasFewUses({ firstUse }: Value): boolean {
  let use = firstUse;
  for (let count = 0; use !== undefined && count < FEW_USES; count++) use = use.next;
  return use === undefined;
}
