import { type Bits, type Data, floatFormat, wrap } from './bits.ts';
import { NONE } from './decorations.ts';
import * as Op from './ops/leaves.ts';
import type { OpInfo } from './ops/op.ts';
import { BOOL, I32, type Type } from './types.ts';
import { Value } from './value.ts';

/**
 * A known value (`Op.Constant`), the zero of an aggregate, pointer or opaque type (`Op.Null`), or
 * `Op.Undef`. Interned, so compared with `===`. A composite may hold undefs and nulls.
 */
export class Constant extends Value {
  /** Of a scalar. */
  readonly bits: Bits;
  /** Of an `Op.Constant` composite. */
  readonly parts: readonly Constant[];

  constructor(op: OpInfo, type: Type, bits: Bits, parts: readonly Constant[]) {
    super(op, type);
    this.bits = bits;
    this.parts = parts;
  }

  /** The one scalar that fills every lane, if there is one. */
  get splat(): Constant | undefined {
    if (this.op !== Op.Constant) return undefined;
    if (this.type.kind !== 'vector') return this.type.isScalar ? this : undefined;
    const first = this.parts[0];
    for (const part of this.parts) if (part !== first) return undefined;
    return first;
  }

  /** A scalar float's value, or a scalar integer's unsigned one. */
  get number(): number {
    return this.type.kind === 'float' ? floatFormat(this.type.width).decode(this.bits) : Number(this.bits);
  }

  /** Spells out every part, so not for the null or undef of a large array. */
  get data(): Data {
    if (this.op === Op.Constant) return this.type.isScalar ? this.bits : this.parts.map((part) => part.data);
    return filled(this.type, this.op === Op.Null);
  }
}

function filled(type: Type, withZero: boolean): Data {
  if (type.isComposite) return Array.from({ length: type.count }, (_, index) => filled(type.part(index), withZero));
  return withZero ? wrap(0, type.isScalar ? type.width : 64) : undefined;
}

/** True for undef and null too. */
export function isConstant(value: Value): value is Constant {
  return value.op.isConstant;
}

/** The unsigned value of a constant integer scalar. */
export function constantIndex(value: Value): number | undefined {
  return value.op === Op.Constant && value.type.kind === 'int' ? Number((value as Constant).bits) : undefined;
}

/** A module's constants. Every method takes a declared type and gives a constant of its signless form. */
export class ConstantPool {
  private readonly byType = new Map<Type, Map<Bits | string, Constant>>();

  scalar(type: Type, bits: Bits): Constant {
    return this.intern(Op.Constant, type, bits, bits, NONE);
  }

  composite(type: Type, parts: readonly Constant[]): Constant {
    if (parts.length > 0 && parts.every((part) => part.op === Op.Undef)) return this.undef(type);
    if (type.isAggregate && parts.every((part) => part === this.zero(part.type))) return this.zero(type);
    const known = this.ofType(type);
    let key = 0;
    for (let i = 0; i < parts.length; i++) key = Math.imul(key + parts[i].id, 0x9e3779b1) >> 2;
    // Colliding composites take the next free key.
    while (known.get(key)?.parts.some((part, index) => part !== parts[index])) key++;
    return this.intern(Op.Constant, type, key, 0, parts);
  }

  undef(type: Type): Constant {
    return this.intern(Op.Undef, type, 'undef', 0, NONE);
  }

  zero(type: Type): Constant {
    return type.width > 0 ? this.of(type, 0) : this.intern(Op.Null, type, 'null', 0, NONE);
  }

  bool(value: boolean): Constant {
    return this.scalar(BOOL, value ? 1 : 0);
  }

  i32(value: number): Constant {
    return this.scalar(I32, value >>> 0);
  }

  /** A number, rounded or wrapped to the type, in every lane of a scalar, vector or matrix. */
  of(type: Type, value: number | bigint): Constant {
    if (type.kind === 'float') return this.scalar(type, floatFormat(type.width).encode(Number(value)));
    if (type.isScalar) return this.scalar(type, wrap(value, type.width));
    return this.composite(type, new Array<Constant>(type.count).fill(this.of(type.element, value)));
  }

  fromData(type: Type, data: Data): Constant {
    if (data === undefined) return this.undef(type);
    if (typeof data !== 'object') return this.scalar(type, data);
    return this.composite(
      type,
      data.map((part, index) => this.fromData(type.part(index), part)),
    );
  }

  part(composite: Constant, index: number): Constant {
    if (composite.op === Op.Constant) return composite.parts[index];
    const type = composite.type.part(index);
    return composite.op === Op.Null ? this.zero(type) : this.undef(type);
  }

  private intern(op: OpInfo, type: Type, key: Bits | string, bits: Bits, parts: readonly Constant[]): Constant {
    const known = this.ofType(type);
    let constant = known.get(key);
    if (constant === undefined) {
      constant = new Constant(op, type.signless, bits, parts);
      known.set(key, constant);
    }
    return constant;
  }

  private ofType({ signless }: Type): Map<Bits | string, Constant> {
    let known = this.byType.get(signless);
    if (known === undefined) {
      known = new Map();
      this.byType.set(signless, known);
    }
    return known;
  }
}
