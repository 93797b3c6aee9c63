/**
 * Memory as a driver reaches it: by byte offsets instead of pointers. Every op here starts with its
 * address operands, and moves one scalar or vector whose lanes are adjacent. Its literal, if it has
 * one, is a base that is added to the address without wrapping.
 */
import { I32, I64, type Mode, type Type } from '../types.ts';
import { ATOMICS, AtomicCompareExchange, AtomicStore } from './memory.ts';
import { defineOp, Effect, type OpInfo, type Site } from './op.ts';
import { always, type Constraint, exactly, int, nothing, pointer, stated, typed } from './signatures.ts';

const { Reads, Writes, MayFault } = Effect;

/** One way to name a byte. */
export interface Addressing {
  /** As it ends the names of its ops. */
  readonly name: string;
  /** The memory that it reaches. */
  readonly mode: Mode;
  /** The types of the address operands. */
  readonly operands: readonly Type[];
  /** Which of them counts bytes. */
  readonly offset: number;
  readonly load: OpInfo;
  /** Takes the value after the address. Undefined for memory that never changes. */
  readonly store: OpInfo | undefined;
  /** For each atomic on a pointer, the one that takes the address in the pointer's place. */
  readonly atomics: ReadonlyMap<OpInfo, OpInfo>;
}

export interface ExplicitAccess {
  readonly addressing: Addressing;
  /** For an atomic, its counterpart on a pointer. */
  readonly atomic: OpInfo | undefined;
}

const accesses = new Map<OpInfo, ExplicitAccess>();

/** Undefined for an op that is not one of this file's loads, stores and atomics. */
export function explicitAccess(op: OpInfo): ExplicitAccess | undefined {
  return accesses.get(op);
}

export function baseOf({ literals }: Site): number {
  return literals.length === 0 ? 0 : literals[0];
}

/** The type that a lowered load, store or atomic reads or writes. */
export function typeMoved({ type, operands }: Site): Type {
  return type.kind === 'void' ? operands[operands.length - 1].type : type;
}

const numbers: Constraint = (type) => type.isScalarOrVector && type.width >= 8;

function atomicOn(name: string, address: readonly Constraint[], atomic: OpInfo, values: number): OpInfo {
  const scopeAndSemantics = atomic === AtomicCompareExchange ? [int, int, int] : [int, int];
  const operands = [...address, ...scopeAndSemantics, ...new Array<Constraint>(values).fill(numbers)];
  const signature =
    atomic === AtomicStore
      ? typed(operands, nothing)
      : stated(operands, (type, site) => numbers(type, site) && (values === 0 || site.operands.at(-1)?.type === type));
  return defineOp(`${atomic.name}_${name}`, signature, { effects: atomic.effects });
}

type Ability = 'load' | 'store' | 'atomics';

function addressing(name: string, mode: Mode, operands: readonly Type[], most: Ability): Addressing {
  const address = operands.map(exactly);
  const changes = most !== 'load';
  const load = defineOp(`load_${name}`, stated(address, numbers), { effects: (changes ? Reads : 0) | MayFault });
  const store = changes
    ? defineOp(`store_${name}`, typed([...address, numbers], nothing), { effects: Writes | MayFault })
    : undefined;
  const atomics = new Map<OpInfo, OpInfo>();
  const row = { name, mode, operands, offset: Math.min(operands.length - 1, 1), load, store, atomics };
  for (const op of [load, store]) if (op !== undefined) accesses.set(op, { addressing: row, atomic: undefined });
  for (const [atomic, values] of most === 'atomics' ? ATOMICS : []) {
    const op = atomicOn(name, address, atomic, values);
    atomics.set(atomic, op);
    accesses.set(op, { addressing: row, atomic });
  }
  return row;
}

/** A block index and an offset. */
export const UBO = addressing('ubo', 'ubo', [I32, I32], 'load');
export const SSBO = addressing('ssbo', 'ssbo', [I32, I32], 'atomics');
/** As `SSBO`, and then the offset again in dwords, of which the top two bits do not count. */
export const SSBO_DWORDS = addressing('ssbo_dwords', 'ssbo', [I32, I32, I32], 'atomics');
export const GLOBAL = addressing('global', 'global', [I64], 'atomics');
/** A device address whose contents do not change while the shader runs. */
export const GLOBAL_CONSTANT = addressing('global_constant', 'ubo', [I64], 'load');
export const PUSH = addressing('push', 'push', [I32], 'load');
export const SHARED = addressing('shared', 'shared', [I32], 'atomics');
/** The constant file, which the driver fills from ranges of uniform buffers. */
export const UNIFORM = addressing('uniform', 'uniform', [I32], 'load');
/** An invocation's own bytes, which outlast a call to another shader. */
export const STACK = addressing('stack', 'stack', [I32], 'store');

/** Each takes a block index. */
export const UboAddress = defineOp('ubo_address', typed([exactly(I32)], always(I64)));
export const SsboAddress = defineOp('ssbo_address', typed([exactly(I32)], always(I64)));
/** In bytes. */
export const SsboSize = defineOp('ssbo_size', typed([exactly(I32)], always(I32)), { effects: MayFault });

/** For a buffer that has no block index, since its descriptor is in a heap. Each takes the pointer to all of it. */
export const HeapBufferAddress = defineOp('heap_buffer_address', typed([pointer], always(I64)), { effects: MayFault });
export const HeapBufferSize = defineOp('heap_buffer_size', typed([pointer], always(I32)), { effects: MayFault });
