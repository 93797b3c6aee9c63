/** Edge-case and random values, and expressions that let the analyses learn something of an unknown one. */
import { type Bits, type Data, floatFormat, wrap } from '../../../src/ir/bits.ts';
import type { Builder } from '../../../src/ir/builder.ts';
import * as Op from '../../../src/ir/ops/index.ts';
import { I8, type Type, withScalar } from '../../../src/ir/types.ts';
import type { Value } from '../../../src/ir/value.ts';
import { mix, pick } from '../../../src/verify/inputs/hash.ts';

const PLAIN_FLOATS = [0, -0, 1, -1, 0.5, -0.5, 2, -2, 3, 0.25, 1.5, -2.5, 4];
const SPECIAL_FLOATS = [Number.NaN, Infinity, -Infinity];

class Random {
  private drawn = 0;

  word(): number {
    return mix(0, this.drawn++);
  }

  below(limit: number): number {
    return this.word() % limit;
  }

  pick<T>(choices: readonly T[]): T {
    return pick(choices, this.word());
  }
}

export class Values {
  readonly random = new Random();
  /** Floats stay near 1, where rounding errors can be told from wrong results. */
  private readonly isModerate: boolean;

  constructor(isModerate: boolean) {
    this.isModerate = isModerate;
  }

  of(type: Type): Data {
    if (type.kind === 'bool') return this.random.below(2);
    if (type.kind === 'int') return wrap(this.integer(type.width), type.width);
    if (type.kind === 'float') return floatFormat(type.width).encode(this.float(type.width));
    return Array.from({ length: type.count }, () => this.of(type.element));
  }

  /** Often the same in all lanes, or akin to earlier constants, since conditions ask for such. */
  constant(type: Type, earlier: readonly Bits[]): Data {
    if (type.kind === 'matrix' && this.random.below(2) === 0) return identity(type);
    if (type.kind === 'matrix' || this.random.below(4) === 0) return this.of(type);
    const lane =
      earlier.length > 0 && this.random.below(2) === 0 ? this.akin(type.scalar, earlier) : this.of(type.scalar);
    return type.isScalar ? lane : new Array(type.lanes).fill(lane);
  }

  /** An unknown value, bounded or with some bits fixed. `fresh` makes a wholly unknown one. */
  constrained(type: Type, builder: Builder, fresh: (type: Type) => Value): Value {
    const constant = () => builder.constants.fromData(type, this.constant(type, []));
    if (type.scalar.kind === 'int') {
      return builder.emit(this.random.pick([Op.IAnd, Op.IAnd, Op.IOr, Op.UMin, Op.SMin, Op.SMax, Op.IMul]), [
        fresh(type),
        constant(),
      ]);
    }
    if (type.scalar.kind !== 'float' || type.kind === 'matrix') return fresh(type);
    const [low, high] = this.random
      .pick([
        [0, 1],
        [-1, 1],
        [1, 3],
        [-4, -0.5],
        [-2, 0],
      ])
      .map((x) => builder.constants.of(type, x));
    const number = () => builder.emitAs(type, Op.S2F, [fresh(withScalar(type, I8))]);
    return this.random.pick([
      () => builder.emit(Op.FClamp, [fresh(type), low, high]),
      () => builder.emit(Op.FClamp, [number(), low, high]),
      () => builder.emit(this.random.pick([Op.FAbs, Op.Floor, Op.Fract]), [fresh(type)]),
    ])();
  }

  private integer(width: number): bigint {
    const power = 1n << BigInt(this.random.below(width));
    switch (this.random.below(8)) {
      case 0:
        return BigInt(this.random.below(5) - 2);
      case 1:
      case 2:
        return BigInt(this.random.below(width + 2));
      case 3:
        return power - 1n;
      case 4:
        return this.random.below(3) === 0 ? -power : power;
      case 5:
        return (1n << BigInt(width - 1)) + BigInt(this.random.below(3) - 1);
      default:
        return (BigInt(this.random.word()) << 32n) | BigInt(this.random.word());
    }
  }

  private float(width: number): number {
    const kind = this.random.below(16);
    if (kind === 0) return this.random.pick(SPECIAL_FLOATS);
    if (kind < 8) return this.random.pick(PLAIN_FLOATS);
    const sign = this.random.pick([1, 1, -1]);
    if (this.isModerate || kind < 12) return sign * (0.25 + this.random.word() / 2 ** 30);
    const { decode, smallestNormal } = floatFormat(width);
    return kind === 12
      ? sign * this.random.pick([smallestNormal, smallestNormal / 8, 3.9 / smallestNormal])
      : decode(wrap(this.integer(width), width));
  }

  private akin(type: Type, earlier: readonly Bits[]): Bits {
    const [x, y] = [this.random.pick(earlier), this.random.pick(earlier)].map(BigInt);
    const width = BigInt(type.width);
    const kin =
      type.kind === 'float'
        ? [x, x ^ (1n << (width - 1n))]
        : [x, x + 1n, ~x, 3n * x, width - x, x << (y % width), ~(x << (y % width))];
    const bits = wrap(this.random.pick(kin), type.width);
    return type.kind === 'float' &&
      this.isModerate &&
      Math.abs(Math.log2(Math.abs(floatFormat(type.width).decode(bits)))) > 3
      ? wrap(0, type.width)
      : bits;
  }
}

function identity(type: Type): Data {
  const { encode } = floatFormat(type.width);
  const indices = Array.from({ length: type.count }, (_, index) => index);
  return indices.map((column) => indices.map((row) => encode(row === column ? 1 : 0)));
}
