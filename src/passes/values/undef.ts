/**
 * Gives undefined values whichever meaning removes the most code.
 *
 *     select %c, %x, undef             %x
 *     construct undef, undef           undef
 *     store %p, vec(%x, undef)         store<1> %p, …
 *     fadd %x, undef                   fadd %x, 0.0     or NaN, which takes the add with it
 *
 * An undef that reaches a store, a jump, a branch or any other user that is not arithmetic stays,
 * since those have better rules. Some shaders work only because drivers read undef as 0, so NaN is
 * used in the `fast` float mode alone, unless `fill` says `nan` or `zero`.
 */

import { type Constant, type ConstantPool, isConstant } from '../../ir/constants.ts';
import { Feature } from '../../ir/features.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import { Effect, opsWhere } from '../../ir/ops/op.ts';
import { allLanes, isDeclared } from '../../ir/pointers.ts';
import { Flag, freshMark, type Value } from '../../ir/value.ts';
import type { Interest, Worklist } from '../../ir/worklist.ts';
import {
  isGather,
  isTransparent,
  isUndefined,
  laneBehind,
  tracedLanes,
  traceLane,
} from '../../simplify/composites/lanes.ts';
import { Rewriter } from '../../simplify/draft.ts';
import { setWriteMask } from '../../simplify/memory-rewrites.ts';
import { modulePass } from '../pass.ts';

const READERS = [Op.Store, Op.Bitcast, Op.Construct, Op.Insert, Op.Shuffle];
const USERS: Interest = { ops: opsWhere((op) => op.lanewise || op.approximate || READERS.includes(op)), reach: 1 };

export const undef = modulePass(
  {
    name: 'undef',
    summary: 'Drops selects and stores of undefined values, and gives the rest a value that arithmetic can fold.',
    // Where stores have no mask, a partial store is the longer one. A filled lane may also cost a shuffle.
    defaults: { fill: 'auto' as string, partialVectors: true as boolean },
  },
  ({ module, floatMode, worklist }, { fill, partialVectors }) => {
    const useNan =
      fill === 'nan' || (fill === 'auto' && floatMode === 'fast' && module.mayUse(Feature.NonFiniteConstants));
    return new UndefResolver(module, useNan, partialVectors).run(worklist);
  },
);

class UndefResolver {
  private readonly constants: ConstantPool;
  private readonly rewriter: Rewriter;
  private readonly useNan: boolean;
  private readonly partialVectors: boolean;

  constructor(module: Module, useNan: boolean, partialVectors: boolean) {
    this.constants = module.constants;
    this.rewriter = new Rewriter(module);
    this.useNan = useNan;
    this.partialVectors = partialVectors;
  }

  run(worklist: Worklist): boolean {
    const gathers: Instruction[] = [];
    worklist.forEach(USERS, (inst) => {
      if (!isTransparent(inst) || inst.has(Flag.Volatile)) return;
      if (inst.op === Op.Store) this.trimStore(inst);
      else if (inst.op === Op.Select && this.dropSelect(inst)) return;
      else if (isArithmetic(inst)) this.fillOperands(inst);
      else if (isGather(inst)) {
        if (this.isWhollyUndefined(inst)) this.rewriter.replace(inst, this.constants.undef(inst.type));
        else if (this.partialVectors) gathers.push(inst);
      }
    });
    // Last first, so that each gather's users have been judged.
    const onlyComputed = freshMark();
    for (const inst of gathers.reverse()) {
      if (!inst.hasUses() || !inst.users().every((user) => user.mark === onlyComputed || isArithmetic(user))) continue;
      inst.mark = onlyComputed;
      this.fillOperands(inst);
    }
    return this.rewriter.progress;
  }

  private isWhollyUndefined(gather: Instruction): boolean {
    const { constants } = this;
    for (let i = 0; i < gather.type.lanes; i++)
      if (!isUndefined(traceLane(laneBehind(gather, i, constants), constants))) return false;
    return true;
  }

  private dropSelect(select: Instruction): boolean {
    const [, a, b] = select.operands;
    if (a.op !== Op.Undef && b.op !== Op.Undef) return false;
    this.rewriter.replace(select, a.op === Op.Undef ? b : a);
    return true;
  }

  private trimStore(store: Instruction): void {
    const [pointer, value] = store.operands;
    if (
      !(value.op === Op.Undef || (value.type.kind === 'vector' && (value.op.isConstant || isGather(value)))) ||
      isDeclared(pointer, 'Volatile')
    )
      return;
    const written = store.literals[0] ?? allLanes(value.type);
    let mask = value.op === Op.Undef ? 0 : written;
    for (const [index, lane] of tracedLanes(value, this.constants).entries())
      if (isUndefined(lane)) mask &= ~(1 << index);
    if (mask === 0) {
      this.rewriter.module.editor.erase(store);
      this.rewriter.progress = true;
    } else if (mask !== written && this.partialVectors && pointer.type.mode !== 'global') {
      setWriteMask(store, mask);
      this.rewriter.progress = true;
    }
  }

  private fillOperands(inst: Instruction): void {
    for (let index = 0; index < inst.operands.length; index++) {
      const operand = inst.operands[index];
      if (!isConstant(operand) || !operand.type.isScalarOrVector) continue;
      if (operand.op !== Op.Undef && !operand.parts.some(isUndef)) continue;
      inst.setOperand(index, this.filled(operand, this.useNan && !inst.has(Flag.Exact)));
      this.rewriter.progress = true;
    }
  }

  /** A vector with some lanes defined repeats one of them, which keeps a splat a splat. */
  private filled(constant: Constant, useNan: boolean): Constant {
    const { type, parts } = constant;
    const defined = parts.find((part) => !isUndef(part));
    if (defined === undefined) return this.constants.of(type, useNan && type.scalar.kind === 'float' ? Number.NaN : 0);
    return this.constants.composite(
      type,
      parts.map((part) => (isUndef(part) ? defined : part)),
    );
  }
}

function isUndef(value: Value): boolean {
  return value.op === Op.Undef;
}

/** A division is left alone: a divisor of 0 would be worse than an unknown one. */
function isArithmetic({ op }: Instruction): boolean {
  return (op.lanewise || op.approximate || op === Op.Bitcast) && !op.has(Effect.MayFault);
}
