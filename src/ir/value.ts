import type { DecorationKind } from './decorations.ts';
import type { Instruction } from './instruction.ts';
import type { OpInfo } from './ops/op.ts';
import type { Type } from './types.ts';

export const Flag = {
  /** Only bit-preserving rewrites may touch it. */
  Exact: 1 << 0,
  /** The driver may not fuse it either. Always set together with `Exact`. */
  NoContraction: 1 << 1,
  /** Its NaNs, infinities and signed zeros can be observed. */
  KeepSpecials: 1 << 2,
  /** `RelaxedPrecision`: may be computed at 16 bits. */
  Relaxed: 1 << 3,
  /** A pointer or handle whose descriptor may differ between invocations. What derives from it does too. */
  NonUniform: 1 << 4,
  /**
   * To be kept in the form it came in: not folded, merged, split, forwarded or matched by a rule,
   * though deleted if unused. Marks what touches a storage-only type, and what carries a
   * decoration that changes its result, such as a rounding mode.
   */
  Pinned: 1 << 5,
  /** An access that stays even if its result is unused. */
  Volatile: 1 << 6,
  Flatten: 1 << 7,
  DontFlatten: 1 << 8,
  Unroll: 1 << 9,
  DontUnroll: 1 << 10,
  Coherent: 1 << 11,
  NonWritable: 1 << 12,
  /** Memory that no longer gets all that the source writes to it, and so would mislead a debugger. No pass asks for it. */
  LostWrites: 1 << 13,
} as const;

/** A function's param has no decorations, so these flags say how the memory that it points to is declared. */
export const PARAM_QUALIFIERS: ReadonlyMap<DecorationKind, number> = new Map([
  ['Volatile', Flag.Volatile],
  ['Coherent', Flag.Coherent],
  ['NonWritable', Flag.NonWritable],
]);

/** The flags that instructions made to replace another inherit from it. */
export const ARITHMETIC_FLAGS = Flag.Exact | Flag.NoContraction | Flag.KeepSpecials | Flag.Relaxed;

/** The flags of one value that stands for two: every restriction of either, and only the freedom of both. */
export function stricterFlags(a: number, b: number): number {
  return ((a | b) & ~Flag.Relaxed) | (a & b & Flag.Relaxed);
}

/** One operand of one instruction, as a link in the list of its value's uses. */
export class Use {
  readonly user: Instruction;
  readonly index: number;
  next: Use | undefined = undefined;
  previous: Use | undefined = undefined;
  /** The next link that `user` owns. */
  sibling: Use | undefined;

  constructor(user: Instruction, index: number, sibling: Use | undefined) {
    this.user = user;
    this.index = index;
    this.sibling = sibling;
  }
}

let nextId = 0;
let nextMark = 0;

/** A number that no value's `mark` holds yet: marking values with it makes a set that needs no clearing. */
export function freshMark(): number {
  return ++nextMark;
}

/** Numbers values from 0 in their marks: far cheaper than a map, for as long as nothing else marks any. */
export class Numbering {
  private readonly first = nextMark + 1;

  add(value: Value): number {
    value.mark = freshMark();
    return this.of(value);
  }

  /** Negative for a value that was not added. */
  of(value: Value): number {
    return value.mark - this.first;
  }
}

/** An `Instruction`, a `Param` or a `Constant`. `op` tells which. */
export abstract class Value {
  readonly op: OpInfo;
  type: Type;
  /** Constants do not track their uses. */
  firstUse: Use | undefined = undefined;
  flags = 0;
  /** Scratch for the running walk: see `freshMark`. */
  mark = 0;
  /** Whether the engine has it waiting for a visit. */
  isQueued = false;
  /** Unique, and ordered by creation. Only the order is reproducible, so output never depends on the number. */
  readonly id: number = nextId++;
  name: string | undefined = undefined;
  /** What has taken over its uses, for a `WeakValue` to follow. A constant is final. */
  successor: Value | undefined = undefined;

  constructor(op: OpInfo, type: Type) {
    this.op = op;
    this.type = type;
  }

  has(flags: number): boolean {
    return (this.flags & flags) !== 0;
  }

  hasUses(): boolean {
    return this.firstUse !== undefined;
  }

  hasOneUse(): boolean {
    return this.firstUse !== undefined && this.firstUse.next === undefined;
  }

  /** A snapshot, with an instruction once for each of its operands that is this value. */
  users(): Instruction[] {
    const users: Instruction[] = [];
    for (let use = this.firstUse; use !== undefined; use = use.next) users.push(use.user);
    return users;
  }

  /** A debugger takes the two for equal, unless the replacement is undefined or the editor was told to `disown` this. */
  replaceUsesWith(replacement: Value): void {
    if (replacement === this) return;
    if (!this.successor?.op.isConstant) this.successor = replacement;
    if (!replacement.successor?.op.isConstant) replacement.successor = undefined;
    while (this.firstUse !== undefined) this.firstUse.user.redirect(this.firstUse, replacement);
  }
}
