/**
 * Regroups the lanes of vectors as source text spells them.
 *
 *     insert<3> %v, %w     becomes construct (shuffle<0, 1, 2> %v), %w, which is `vec4f(v.xyz, w)`
 *
 * What it leaves is for the writer alone: a shuffle has one source, a construct of one scalar is a splat, and
 * arithmetic may mix a vector with a scalar.
 */

import type { Builder } from '../../ir/builder.ts';
import { isConstant } from '../../ir/constants.ts';
import { NONE } from '../../ir/decorations.ts';
import type { Instruction } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import type { OpInfo } from '../../ir/ops/op.ts';
import type { Region } from '../../ir/region.ts';
import { vectorOf } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import { walk } from '../../ir/walk.ts';

interface Lane {
  readonly source: Value;
  readonly index: number;
}

/** For an op on vectors, each set of operands that may be scalars instead. */
export type ScalarForms = (op: OpInfo) => readonly (readonly number[])[];

export const EITHER_OPERAND: ReturnType<ScalarForms> = [[1], [0]];

export function formSwizzles(region: Region, builder: Builder, scalarForms: ScalarForms): void {
  const gathers = new Gathers(builder, scalarForms);
  const order: Instruction[] = [];
  walk(region, (inst) => {
    if (inst.type.kind !== 'vector' && inst.op !== Op.Extract) return;
    gathers.note(inst);
    order.push(inst);
  });
  // Users first, so that what they look through is dead by its turn.
  for (const inst of order.reverse()) gathers.rewrite(inst);
}

class Gathers {
  private readonly builder: Builder;
  private readonly scalarForms: ScalarForms;
  private readonly lanes = new Map<Value, readonly Lane[]>();

  constructor(builder: Builder, scalarForms: ScalarForms) {
    this.scalarForms = scalarForms;
    this.builder = builder;
  }

  note(inst: Instruction): void {
    const { op, type, operands, literals } = inst;
    if (op === Op.Construct && type.kind === 'vector') this.lanes.set(inst, this.lanesOfAll(operands));
    else if (op === Op.Insert && type.kind === 'vector')
      this.lanes.set(inst, this.lanesOf(operands[0]).with(literals[0], this.lanesOf(operands[1])[0]));
    else if (op === Op.Shuffle || (op === Op.Extract && operands[0].type.kind === 'vector')) {
      const all = this.lanesOfAll(operands);
      const defined = literals.find((lane) => lane < all.length) ?? 0;
      this.lanes.set(
        inst,
        literals.map((lane) => all[lane] ?? all[defined]),
      );
    }
  }

  rewrite(inst: Instruction): void {
    const lanes = this.lanes.get(inst);
    this.builder.before(inst);
    if (lanes === undefined) this.unsplat(inst);
    else if (!inst.hasUses()) {
      // A type or a decoration may name a global.
      if (inst.type.kind === 'vector' || inst.region !== this.builder.module.globals) inst.remove();
    } else if (inst.type.kind === 'vector' || lanes[0].source !== inst.operands[0]) {
      const value = this.gather(lanes);
      if (!isConstant(value)) value.name ??= inst.name;
      inst.replaceWith(value);
    }
  }

  private unsplat(inst: Instruction): void {
    if (inst.type.kind !== 'vector' || !inst.op.lanewise || inst.op === Op.FScale) return;
    const form = this.scalarForms(inst.op).find((indices) =>
      indices.every((index) => this.isSplat(inst.operands[index])),
    );
    for (const index of form ?? NONE)
      inst.setOperand(index, this.gather(this.knownLanes(inst.operands[index]).slice(0, 1)));
  }

  private isSplat(value: Value): boolean {
    const lanes = this.knownLanes(value);
    return lanes.length > 0 && isSplat(lanes);
  }

  private knownLanes(value: Value): readonly Lane[] {
    return this.lanes.get(value) ?? (isConstant(value) ? this.lanesOf(value) : NONE);
  }

  /** A vector that is put together for several users keeps its name, and is not looked through. */
  private lanesOf(value: Value): readonly Lane[] {
    const first = value.firstUse;
    const hasOneUser = first?.next === undefined || (first.next.user === first.user && first.next.next === undefined);
    const isSwizzle =
      value.op === Op.Shuffle && (value as Instruction).operands[0] === (value as Instruction).operands.at(-1);
    const known = hasOneUser || isSwizzle || value.type.isScalar ? this.lanes.get(value) : undefined;
    if (known !== undefined) return known;
    const isWhole = value.type.isScalar || !isConstant(value);
    const lanes: Lane[] = [];
    for (let index = 0; index < value.type.lanes; index++)
      lanes.push(isWhole ? { source: value, index } : { source: this.builder.extract(value, [index]), index: 0 });
    return lanes;
  }

  private lanesOfAll(values: readonly Value[]): readonly Lane[] {
    let lanes = this.lanesOf(values[0]);
    for (let i = 1; i < values.length; i++) lanes = lanes.concat(this.lanesOf(values[i]));
    return lanes;
  }

  private gather(lanes: readonly Lane[]): Value {
    const { builder } = this;
    const runs: { readonly source: Value; readonly indices: number[] }[] = [];
    for (const { source, index } of lanes) {
      const last = runs.at(-1);
      if (last?.source === source && source.type.kind === 'vector') last.indices.push(index);
      else runs.push({ source, indices: [index] });
    }
    const parts = runs.map(({ source, indices }) => {
      if (indices.length === source.type.lanes && indices.every((index, at) => index === at)) return source;
      const type = vectorOf(source.type.scalar, indices.length);
      return builder.emitAs(type, type.isScalar ? Op.Extract : Op.Shuffle, [source], indices);
    });
    if (parts.length === 1) return parts[0];
    const type = vectorOf(parts[0].type.scalar, lanes.length);
    return builder.construct(type, isSplat(lanes) && !isConstant(parts[0]) ? [parts[0]] : parts);
  }
}

function isSplat(lanes: readonly Lane[]): boolean {
  return lanes.every(({ source, index }) => source === lanes[0].source && index === lanes[0].index);
}
