/**
 * The registers of a function, as a driver will see them.
 *
 * Drivers split composites into scalars, so each lane lives until its own last use, and putting lanes
 * together or taking them apart takes no register. What all invocations agree on stays in a constant file
 * or a scalar unit. (`analysis/liveness.ts` is for code that a target has split already.) A value that the second arm of an `if` reads is live in the first, since a GPU may run both.
 */
import { componentsOf } from '../../analysis/liveness.ts';
import { NONE } from '../../ir/decorations.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { isParam, type Join, type Param } from '../../ir/join.ts';
import * as Op from '../../ir/ops/index.ts';
import { Effect } from '../../ir/ops/op.ts';
import type { Region } from '../../ir/region.ts';
import type { Type } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import type { Blocks } from './blocks.ts';

/** What holds one lane, from the step that fills it to the step that last reads it. */
export interface Register {
  readonly owner: Value;
  /** In words. */
  readonly size: number;
  start: number;
  end: number;
  /** How many loops are round its start. */
  readonly depth: number;
}

/** A register for each lane of a value, or none for a lane that is uniform. */
export type Lanes = readonly (Register | undefined)[];

/** A larger composite lives and dies as a whole. */
const MOST_LANES = 64;

export class Registers {
  readonly all: Register[] = [];
  private readonly blocks: Blocks;
  private readonly ofInstructions: Lanes[] = [];
  private readonly ofParams = new Map<Value, Lanes>();
  /** For each open loop, the registers filled just outside it and read inside: the next iteration needs them again. */
  private readonly loops: Register[][] = [];

  constructor(body: Region, blocks: Blocks) {
    this.blocks = blocks;
    this.scan(body);
  }

  of(value: Value): Lanes {
    if (isParam(value)) return this.ofParams.get(value) ?? NONE;
    const index = this.blocks.indexOf(value);
    return index < 0 ? NONE : this.ofInstructions[index];
  }

  /** The words that a value keeps busy while it lives. */
  sizeOf(value: Value): number {
    const lanes = this.of(value);
    let size = 0;
    for (let i = 0; i < lanes.length; i++) {
      const register = lanes[i];
      if (register !== undefined && register.end > register.start) size += register.size;
    }
    return size;
  }

  private scan(region: Region): void {
    this.defineParams(region.join);
    for (let inst = region.first; inst !== undefined; inst = inst.next) {
      if (onlyPicksLanes(inst)) this.ofInstructions.push(this.lanesPickedBy(inst));
      else this.scanOperation(inst);
    }
  }

  private scanOperation(inst: Instruction): void {
    const step = this.ofInstructions.length;
    const isUniform = !this.read(inst, step) && staysUniform(inst);
    this.ofInstructions.push(isUniform || !inst.hasUses() ? NONE : this.allocate(inst, step));
    for (let i = 0; i < inst.edges.length; i++) this.read(inst.edges[i], step);
    if (!inst.op.isConstruct) return;
    if (inst.op === Op.Loop) this.loops.push([]);
    for (const region of inst.regions) this.scan(region);
    const end = this.ofInstructions.length;
    if (inst.op === Op.Loop) for (const register of this.loops.pop() as Register[]) register.end = end;
    this.defineParams(inst.target);
  }

  /** Says whether any operand is in a register. */
  private read({ operands }: Instruction, step: number): boolean {
    const { loops } = this;
    let readsAny = false;
    for (let i = 0; i < operands.length; i++) {
      const lanes = this.of(operands[i]);
      for (let lane = 0; lane < lanes.length; lane++) {
        const register = lanes[lane];
        if (register === undefined) continue;
        readsAny = true;
        register.end = step;
        if (register.depth < loops.length) loops[register.depth].push(register);
      }
    }
    return readsAny;
  }

  private defineParams(join: Join | undefined): void {
    for (const param of join?.params ?? NONE) {
      if (!this.isUniformCounter(param)) this.ofParams.set(param, this.allocate(param, this.ofInstructions.length));
    }
  }

  /** A guess, which mostly holds: that a counter which starts alike in all invocations stays so. */
  private isUniformCounter(param: Param): boolean {
    const { owner, region } = param.join;
    if (owner?.op !== Op.Loop || region !== owner.regions[0] || this.sizeOf(owner.edges[0].operands[param.index]) > 0)
      return false;
    return param.users().some(({ op, operands }) => op === Op.IAdd && operands[1].op.isConstant);
  }

  private allocate(owner: Value, start: number): Lanes {
    const { type } = owner;
    const components = Math.max(componentsOf(type), 1);
    const lanes = new Array<Register>(isSplit(type) ? components : 1);
    const size = (sizeOfLane(type) * components) / lanes.length;
    for (let lane = 0; lane < lanes.length; lane++) {
      lanes[lane] = { owner, size, start, end: start, depth: this.loops.length };
      this.all.push(lanes[lane]);
    }
    return lanes;
  }

  private lanesPickedBy({ op, type, operands, literals }: Instruction): Lanes {
    if (op === Op.Extract) {
      const offset = offsetOf(operands[0].type, literals);
      return this.of(operands[0]).slice(offset, offset + componentsOf(type));
    }
    const all: (Register | undefined)[] = [];
    for (const operand of operands) {
      const lanes = this.of(operand);
      for (let lane = 0, count = componentsOf(operand.type); lane < count; lane++) {
        all.push(lane < lanes.length ? lanes[lane] : undefined);
      }
    }
    if (op === Op.Construct) return all;
    if (op === Op.Shuffle) return literals.map((lane) => (lane < all.length ? all[lane] : undefined));
    const part = all.splice(componentsOf(type));
    return all.toSpliced(offsetOf(type, literals), part.length, ...part);
  }
}

/** Whether its result is lanes of its operands, in the registers where they are. */
export function onlyPicksLanes({ op, type, operands }: Instruction): boolean {
  if (op !== Op.Construct && op !== Op.Extract && op !== Op.Insert && op !== Op.Shuffle) return false;
  return isSplit(op === Op.Extract ? operands[0].type : type);
}

/** Whether a result of uniform operands needs no register either. Scalar units seldom have floats. */
function staysUniform({ op, type, operands }: Instruction): boolean {
  if (op !== Op.Load)
    return op === Op.Bitcast || !(type.scalar.kind === 'float' || op.has(Effect.Reads | Effect.Convergent));
  const { mode } = operands[0].type;
  return mode === 'ubo' || mode === 'push' || mode === 'handle';
}

function isSplit(type: Type): boolean {
  if (type.isScalarOrVector || type.kind === 'matrix') return true;
  if (!type.isAggregate || type.count === 0 || componentsOf(type) > MOST_LANES) return false;
  return type.kind === 'array' ? isSplit(type.element) : type.members.every((member) => isSplit(member.type));
}

/** A boolean is a bit of a mask, as long as masks last. */
function sizeOfLane({ scalar: { kind, width } }: Type): number {
  return kind === 'bool' ? 0.25 : width === 64 ? 2 : 1;
}

function offsetOf(whole: Type, path: readonly number[]): number {
  let offset = 0;
  let type = whole;
  for (const index of path) {
    for (let before = 0; before < index; before++) offset += componentsOf(type.part(before));
    type = type.part(index);
  }
  return offset;
}
