import type { Decoration } from '../ir/decorations.ts';
import type { Instruction, OpaqueInfo } from '../ir/instruction.ts';

const EMPTY = -1;

/**
 * A set of instructions, keyed by what they compute. Entries leave in the reverse of the order in
 * which they came, which is all that a walk over nested regions needs. The operands of an entry
 * must not change while it is in the table.
 */
export class ValueTable {
  private buckets = new Array<number>(64).fill(EMPTY);
  private readonly entries: Instruction[] = [];
  private readonly hashes: number[] = [];
  /** For each entry, the one that headed its bucket before it. */
  private readonly older: number[] = [];

  get size(): number {
    return this.entries.length;
  }

  /** The entry that computes the same as `inst`. If there is none, `inst` becomes it. */
  intern(inst: Instruction): Instruction {
    const hash = hashOf(inst);
    for (let at = this.buckets[hash & (this.buckets.length - 1)]; at !== EMPTY; at = this.older[at]) {
      if (this.hashes[at] === hash && computesSame(this.entries[at], inst)) return this.entries[at];
    }
    this.hashes.push(hash);
    this.link(this.entries.push(inst) - 1);
    if (this.size > this.buckets.length) this.grow();
    return inst;
  }

  /** Forgets all but the first `size` entries. */
  truncate(size: number): void {
    while (this.size > size) {
      this.entries.pop();
      this.buckets[(this.hashes.pop() as number) & (this.buckets.length - 1)] = this.older.pop() as number;
    }
  }

  private link(at: number): void {
    const bucket = this.hashes[at] & (this.buckets.length - 1);
    this.older[at] = this.buckets[bucket];
    this.buckets[bucket] = at;
  }

  private grow(): void {
    this.buckets = new Array<number>(this.buckets.length * 4).fill(EMPTY);
    for (let at = 0; at < this.size; at++) this.link(at);
  }
}

export function mix(hash: number, word: number): number {
  const product = Math.imul(hash ^ word, 0x9e3779b1);
  return product ^ (product >>> 15);
}

export function hashOf({ op, operands, literals }: Instruction): number {
  let hash = mix(0, op.code);
  if (op.commutative) hash = (mix(hash, operands[0].id) + mix(hash, operands[1].id)) | 0;
  for (let i = op.commutative ? 2 : 0; i < operands.length; i++) hash = mix(hash, operands[i].id);
  for (let i = 0; i < literals.length; i++) hash = mix(hash, literals[i]);
  return hash & 0x3fffffff;
}

export function computesSame(a: Instruction, b: Instruction): boolean {
  return isSameOperation(a, b) && hasSameOperands(a, b);
}

/** Whether the two do the same, given the same operands. */
export function isSameOperation(a: Instruction, b: Instruction): boolean {
  return (
    a.op === b.op &&
    a.type === b.type &&
    a.operands.length === b.operands.length &&
    sameItems(a.literals, b.literals) &&
    sameItems(a.decorations, b.decorations, isSameDecoration) &&
    (!a.op.isOpaque || isSameOpaque(a.opaque, b.opaque))
  );
}

function hasSameOperands({ op, operands: a }: Instruction, { operands: b }: Instruction): boolean {
  const isSwapped = op.commutative && a[0] === b[1] && a[1] === b[0];
  for (let i = isSwapped ? 2 : 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}

function isSameDecoration(a: Decoration, b: Decoration): boolean {
  return a.kind === b.kind && sameItems(a.args, b.args);
}

function isSameOpaque(a: OpaqueInfo, b: OpaqueInfo): boolean {
  return (
    a.name === b.name &&
    a.type === b.type &&
    sameItems(a.args, b.args, (x, y) => sameItems(Object.values(x), Object.values(y)))
  );
}

export function sameItems<T>(a: readonly T[], b: readonly T[], isSame?: (x: T, y: T) => boolean): boolean {
  if (a === b) return true;
  if (a.length !== b.length) return false;
  for (let i = 0; i < a.length; i++) if (isSame === undefined ? a[i] !== b[i] : !isSame(a[i], b[i])) return false;
  return true;
}
