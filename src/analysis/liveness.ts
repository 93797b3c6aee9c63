/**
 * Live ranges over a function laid out in a line, as a linear-scan allocator sees it.
 *
 * Instructions are numbered in program order, a construct before its regions. A value needs its
 * register from the step that defines it to the step that last reads it. That spans the first arm
 * of an `if` when the second arm reads it, which is right for a GPU: it may run both in turn.
 */
import type { Instruction } from '../ir/instruction.ts';
import type { Join } from '../ir/join.ts';
import type { Func } from '../ir/module.ts';
import * as Op from '../ir/ops/index.ts';
import type { Region } from '../ir/region.ts';
import type { Type } from '../ir/types.ts';
import type { Value } from '../ir/value.ts';

/** The value is live after step `start`, and no longer after step `end`. Nothing reads it if they are equal. */
export interface LiveRange {
  /** -1 for a function's parameter. */
  readonly start: number;
  end: number;
}

export interface Liveness {
  /** The instruction at each step. An edge reads its operands at its host's. */
  readonly steps: readonly Instruction[];
  /** For the function's instructions and params, in order of `start`. Constants and globals have none. */
  readonly ranges: ReadonlyMap<Value, LiveRange>;
}

export function livenessOf(func: Func): Liveness {
  const scan = new Scan();
  scan.region(func.body);
  return { steps: scan.steps, ranges: scan.ranges };
}

/** The summed weight of the values that are live after each step. */
export function pressureOf({ steps, ranges }: Liveness, weightOf: (value: Value) => number): Float64Array {
  const pressure = new Float64Array(steps.length);
  for (const [value, { start, end }] of ranges) {
    if (end === start) continue;
    const weight = weightOf(value);
    pressure[Math.max(start, 0)] += weight;
    pressure[end] -= weight;
  }
  for (let step = 1; step < pressure.length; step++) pressure[step] += pressure[step - 1];
  return pressure;
}

/** How many numbers and booleans a value of this type holds. Handles and logical pointers hold none. */
export function componentsOf(type: Type): number {
  if (type.isScalarOrVector) return type.lanes;
  if (type.kind === 'struct') return type.members.reduce((sum, field) => sum + componentsOf(field.type), 0);
  if (type.kind === 'pointer') return type.mode === 'global' ? 1 : 0;
  return type.isComposite ? type.count * componentsOf(type.element) : 0;
}

class Scan {
  readonly steps: Instruction[] = [];
  readonly ranges = new Map<Value, LiveRange & { readonly depth: number }>();
  /** For each open loop, what is defined just outside it and read inside: the next iteration needs that again. */
  private readonly loops: LiveRange[][] = [];

  region(region: Region): void {
    this.defineParams(region.join);
    for (let inst = region.first; inst !== undefined; inst = inst.next) {
      this.steps.push(inst);
      this.read(inst);
      for (const edge of inst.edges) this.read(edge);
      if (inst.op.isConstruct) this.construct(inst);
      else if (inst.type.kind !== 'void') this.define(inst);
    }
  }

  private construct(construct: Instruction): void {
    const invariants: LiveRange[] = [];
    if (construct.op === Op.Loop) this.loops.push(invariants);
    for (const region of construct.regions) this.region(region);
    if (construct.op === Op.Loop) this.loops.pop();
    for (const range of invariants) range.end = this.now;
    this.defineParams(construct.target);
  }

  private read({ operands }: Instruction): void {
    for (const operand of operands) {
      const range = this.ranges.get(operand);
      if (range === undefined) continue;
      range.end = this.now;
      if (range.depth < this.loops.length) this.loops[range.depth].push(range);
    }
  }

  private defineParams(join: Join | undefined): void {
    if (join !== undefined) for (const param of join.params) this.define(param);
  }

  private define(value: Value): void {
    this.ranges.set(value, { start: this.now, end: this.now, depth: this.loops.length });
  }

  private get now(): number {
    return this.steps.length - 1;
  }
}
