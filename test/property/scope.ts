import { Builder } from '../../src/ir/builder.ts';
import type { Constant } from '../../src/ir/constants.ts';
import * as Op from '../../src/ir/ops/index.ts';
import type { OpInfo } from '../../src/ir/ops/op.ts';
import type { Region } from '../../src/ir/region.ts';
import { type Type, vectorOf } from '../../src/ir/types.ts';
import { Flag, type Value } from '../../src/ir/value.ts';
import type { Dice } from './dice.ts';
import type { World } from './world.ts';

const INTEGERS = [0, 0, 1, 1, 2, 3, 4, 5, 7, 8, 15, 16, 24, 31, 32, 255, 256, 0xffff, -1, -1, -2, -4, -256];
const FLOATS = [0, 0, 1, 1, -1, 2, -2, 0.5, 0.25, 3, 4, 10, -0.75, 0.1, -0];
const WHOLE_FLOATS = FLOATS.filter(Number.isInteger);
/** A product of four whole numbers up to this is not rounded. */
export const LARGEST_EXACT = 32;

/** A region being filled, with what is visible at its end. */
export class Scope {
  readonly world: World;
  readonly dice: Dice;
  readonly builder: Builder;
  readonly values: Value[];
  /** Pointers to memory that is defined throughout. */
  readonly pointers: Value[];

  constructor(world: World, dice: Dice, region: Region, values: readonly Value[], pointers: readonly Value[]) {
    this.world = world;
    this.dice = dice;
    this.builder = new Builder(world.module).atEnd(region);
    this.values = [...values];
    this.pointers = [...pointers];
  }

  nested(region: Region): Scope {
    const scope = new Scope(this.world, this.dice, region, this.values, this.pointers);
    for (const param of region.join?.params ?? []) scope.offer(param);
    return scope;
  }

  /** Lets later code use a value, or what it gives in its place. */
  offer(offered: Value): Value {
    const value = this.world.host === 'driver' && offered.op.evaluator ? this.keptSmall(offered) : offered;
    (value.type.kind === 'pointer' ? this.pointers : this.values).push(value);
    return value;
  }

  private keptSmall(value: Value): Value {
    const { type } = value;
    if (type.scalar.kind !== 'float' || type.kind === 'matrix') return value;
    return this.builder.emit(Op.FClamp, [value, this.number(type, -LARGEST_EXACT), this.number(type, LARGEST_EXACT)]);
  }

  /** For an op that the world lacks, it gives some other value of the type. */
  emit(op: OpInfo, ...operands: Value[]): Value {
    const { host, lacks } = this.world;
    if (lacks.includes(op)) {
      const type = op.signature.infer(operands, []);
      return operands.find((operand) => operand.type === type) ?? this.constant(type);
    }
    const inst = this.builder.emit(op, operands);
    if (inst.type.scalar.kind === 'float' && op.lanewise && this.dice.chance(0.06)) {
      // WebGL has no `precise`.
      const isRelaxed = host === 'webgl' || (inst.type.width === 32 && this.dice.chance(0.5));
      inst.flags = isRelaxed ? Flag.Relaxed : Flag.Exact;
    }
    return this.offer(inst);
  }

  emitAs(type: Type, op: OpInfo, ...operands: Value[]): Value {
    return this.offer(this.builder.emitAs(type, op, operands));
  }

  number(type: Type, value: number | bigint): Constant {
    return this.builder.constants.of(type, value);
  }

  /** Mostly the values at which rewrites apply, or just fail to. */
  constant(type: Type): Constant {
    const { dice } = this;
    const { constants } = this.builder;
    if (type.kind === 'bool') return constants.bool(dice.chance(0.5));
    if (type.kind === 'float')
      return this.number(type, dice.pick(this.world.host === 'driver' ? WHOLE_FLOATS : FLOATS));
    if (type.kind === 'int') {
      const signBit = 1n << BigInt(type.width - 1);
      return this.number(
        type,
        dice.chance(0.85) ? dice.pick(INTEGERS) : dice.pick([signBit, signBit - 1n, dice.word()]),
      );
    }
    const lane = type.kind === 'vector' && dice.chance(0.6) ? this.constant(type.element) : undefined;
    return constants.composite(
      type,
      Array.from({ length: type.count }, (_, index) => lane ?? this.constant(type.part(index))),
    );
  }

  /** A type that a variable may have. */
  type(): Type {
    const { dice, world } = this;
    if (dice.chance(0.15)) return dice.pick(world.composites);
    return vectorOf(dice.pick(world.scalars), dice.chance(0.7) ? 1 : 2 + dice.below(3));
  }

  /** A scalar type of one kind, if the program has any. */
  scalar(kind: Type['kind']): Type | undefined {
    return this.dice.pick(this.world.scalars.filter((type) => type.kind === kind));
  }
}
