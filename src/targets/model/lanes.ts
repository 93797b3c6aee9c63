/** Which registers hold each IR value. Building, taking apart and reinterpreting a value cost no instruction. */

import { componentsOf } from '../../analysis/liveness.ts';
import { type Constant, type ConstantPool, isConstant } from '../../ir/constants.ts';
import type { Instruction } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import type { OpInfo } from '../../ir/ops/op.ts';
import { I32, type Type } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import { isRegister, type Machine, Register, type Source } from './machine.ts';

/** A larger value is taken to lie in memory, with one register for its address. */
const MAX_LANES = 64;

const SAME_BITS = new Set<OpInfo>([Op.Bitcast, Op.CopyLogical, Op.PointerToInt, Op.IntToPointer, Op.ImageOf]);
const POINTERS = new Set<OpInfo>([Op.Access, Op.TexelPointer, Op.BindlessDescriptor]);

export class Lanes {
  private readonly known = new Map<Value, readonly Source[]>();
  private readonly machine: Machine;
  private readonly constants: ConstantPool;

  constructor(machine: Machine, constants: ConstantPool) {
    this.machine = machine;
    this.constants = constants;
  }

  of(value: Value): readonly Source[] {
    let lanes = this.known.get(value);
    if (lanes === undefined) {
      lanes = this.given(value);
      this.known.set(value, lanes);
    }
    return lanes;
  }

  /** A scalar serves every lane. */
  at(value: Value, lane: number): Source {
    const lanes = this.of(value);
    return lanes[lane] ?? lanes[0] ?? this.constants.undef(I32);
  }

  set(value: Value, lanes: readonly Source[]): void {
    this.known.set(value, lanes);
  }

  /** The bits that each lane takes of the register file. */
  widthsOf(type: Type): number[] {
    if (type.isHandle) return type.kind === 'sampled_image' ? [0, 0] : [0];
    if (isLarge(type)) return [32];
    const { minBits, booleanBits } = this.machine;
    const width = type.kind === 'pointer' ? 64 : type.width || 32;
    return new Array(componentsOf(type)).fill(width === 1 ? booleanBits : Math.max(width, minBits));
  }

  /** The lanes of an instruction that only rearranges those of its operands. */
  rearranged({ op, type, operands, literals }: Instruction): readonly Source[] | undefined {
    if (op === Op.Variable) return [];
    if (POINTERS.has(op))
      return operands
        .flatMap((operand) => this.of(operand))
        .filter(isRegister)
        .slice(-MAX_LANES);
    if (isLarge(type) || (operands.length > 0 && isLarge(operands[0].type))) return undefined;
    if (op === Op.Construct || op === Op.SampledImage) return operands.flatMap((operand) => this.of(operand));
    // A select or a branch takes its condition either way up.
    if (SAME_BITS.has(op) || op === Op.Not)
      return Array.from(this.widthsOf(type), (_, lane) => this.at(operands[0], lane));
    if (op === Op.Shuffle) {
      const both = [...this.of(operands[0]), ...this.of(operands[1])];
      return literals.map((lane) => both[lane] ?? this.constants.undef(type.scalar));
    }
    if (op !== Op.Extract && op !== Op.Insert) return undefined;
    const whole = this.of(operands[0]);
    const start = firstLane(operands[0].type, literals);
    if (op === Op.Extract) return whole.slice(start, start + componentsOf(type));
    const part = this.of(operands[1]);
    return whole.toSpliced(start, part.length, ...part);
  }

  /** A constant, or what is computed outside the shader, as specialization constants are. */
  private given(value: Value): readonly Source[] {
    if (value.op === Op.Variable) return [];
    if (isConstant(value) && !isLarge(value.type)) return this.scalarsOf(value);
    return this.widthsOf(value.type).map((bits) => new Register(bits, true));
  }

  private scalarsOf(constant: Constant): Constant[] {
    const { op, type, parts } = constant;
    if (parts.length > 0) return parts.flatMap((part) => this.scalarsOf(part));
    if (type.isScalar) return [constant];
    return this.widthsOf(type).map(() => (op === Op.Undef ? this.constants.undef(I32) : this.constants.zero(I32)));
  }
}

function isLarge(type: Type): boolean {
  return type.isAggregate && componentsOf(type) > MAX_LANES;
}

function firstLane(whole: Type, indices: readonly number[]): number {
  let type = whole;
  let lane = 0;
  for (const index of indices) {
    if (type.kind !== 'struct') lane += index * componentsOf(type.element);
    else for (let member = 0; member < index; member++) lane += componentsOf(type.part(member));
    type = type.part(index);
  }
  return lane;
}
