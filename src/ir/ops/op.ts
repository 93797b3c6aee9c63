import type { Data } from '../bits.ts';
import type { Type } from '../types.ts';
import type { Value } from '../value.ts';

/** What an op does besides computing its result. An op with none is pure. */
export const Effect = {
  /** Its result depends on memory or other state that can change. */
  Reads: 1 << 0,
  /** It changes something that can be observed, so it stays even if unused. */
  Writes: 1 << 1,
  /** It may read, write or order any memory that it can reach, whatever its operands are. */
  Fence: 1 << 2,
  /** The set of invocations that run it together must not change. */
  Convergent: 1 << 3,
  /** A convergent op whose result names that set, so an equal op elsewhere is not the same value. */
  SeesLanes: 1 << 4,
  /** It may be undefined behaviour for some operands, so it runs only where the input ran it. */
  MayFault: 1 << 5,
  /** It may end the invocation, or make it a helper. */
  Kills: 1 << 6,
} as const;

/** What typing and evaluation need to know of an instruction. */
export interface Site {
  readonly type: Type;
  readonly operands: readonly Value[];
  readonly literals: readonly number[];
}

export interface Signature {
  /** The result type, or undefined if the instruction has to state it or the operands are wrong. */
  infer(operands: readonly Value[], literals: readonly number[]): Type | undefined;
  accepts(site: Site): boolean;
}

/** Computes a result from operands. Where SPIR-V leaves a part of it undefined, so does this. */
export type Evaluate = (args: readonly Data[]) => Data;

/** Specializes an op's arithmetic to the types of one instruction. */
export type Evaluator = (site: Site) => Evaluate;

export interface OpTraits {
  readonly effects?: number;
  /** The first two operands may be swapped. */
  readonly commutative?: boolean;
  /** Lane `i` of the result depends only on lane `i` of each vector operand. */
  readonly lanewise?: boolean;
  /** A division or a transcendental function: several cycles, or a unit of its own. */
  readonly expensive?: boolean;
  /** Hardware need not round it correctly, so two GPUs may disagree. */
  readonly approximate?: boolean;
  /** GPUs disagree on what it gives for a NaN. */
  readonly variesOnNaN?: boolean;
  readonly evaluator?: Evaluator;
  readonly role?: 'constant' | 'construct' | 'call' | 'jump' | 'terminator' | 'opaque' | 'opaque terminator';
}

/** A row of the ops table. Compared with `===`. */
export class OpInfo {
  /** Dense, for tables indexed by op. */
  readonly code: number;
  /** As the text form spells it. */
  readonly name: string;
  readonly signature: Signature;
  readonly effects: number;
  readonly commutative: boolean;
  readonly lanewise: boolean;
  readonly expensive: boolean;
  readonly approximate: boolean;
  readonly variesOnNaN: boolean;
  readonly evaluator: Evaluator | undefined;
  readonly isConstant: boolean;
  readonly isConstruct: boolean;
  /** Has a `target`, and its operands feed that join's params. */
  readonly isJump: boolean;
  readonly isTerminator: boolean;
  /** Has an `opaque` payload. */
  readonly isOpaque: boolean;
  /** It holds or may name other code: a construct, a call, or an opaque instruction. */
  readonly isLandmark: boolean;

  constructor(code: number, name: string, signature: Signature, traits: OpTraits) {
    const { role } = traits;
    this.code = code;
    this.name = name;
    this.signature = signature;
    this.effects = traits.effects ?? 0;
    this.commutative = traits.commutative ?? false;
    this.lanewise = traits.lanewise ?? false;
    this.expensive = traits.expensive ?? false;
    this.approximate = traits.approximate ?? false;
    this.variesOnNaN = traits.variesOnNaN ?? false;
    this.evaluator = traits.evaluator;
    this.isConstant = role === 'constant';
    this.isConstruct = role === 'construct';
    this.isJump = role === 'jump';
    this.isTerminator = role === 'jump' || role === 'terminator' || role === 'opaque terminator';
    this.isOpaque = role === 'opaque' || role === 'opaque terminator';
    this.isLandmark = this.isConstruct || this.isOpaque || role === 'call';
  }

  has(effects: number): boolean {
    return (this.effects & effects) !== 0;
  }
}

const table = new Map<string, OpInfo>();

export function defineOp(name: string, signature: Signature, traits: OpTraits = {}): OpInfo {
  if (table.has(name)) throw new Error(`the op ${name} is defined twice`);
  const op = new OpInfo(table.size, name, signature, traits);
  table.set(name, op);
  return op;
}

export function opNamed(name: string): OpInfo | undefined {
  return table.get(name);
}

export function opCount(): number {
  return table.size;
}

/** A set of ops as an array by op code, for loops over every instruction. */
export function opFlags(ops: readonly OpInfo[]): readonly boolean[] {
  const flags = new Array<boolean>(opCount()).fill(false);
  for (const { code } of ops) flags[code] = true;
  return flags;
}

export function opsWhere(test: (op: OpInfo) => boolean): readonly boolean[] {
  return allOps().map(test);
}

export function opNames(): string[] {
  return [...table.keys()];
}

export function allOps(): OpInfo[] {
  return [...table.values()];
}
