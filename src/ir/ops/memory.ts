import { constantIndex } from '../constants.ts';
import { I32, pointerTo, type Type } from '../types.ts';
import type { Value } from '../value.ts';
import { defineOp, Effect, type OpInfo } from './op.ts';
import {
  always,
  type Constraint,
  first,
  firstPointee,
  int,
  nothing,
  pointeeOfFirst,
  pointer,
  scalarOrVector,
  stated,
  typed,
} from './signatures.ts';

const { Reads, Writes, Fence, Convergent, MayFault } = Effect;

/**
 * Storage, as a pointer to it. A global may have an initializer as its operand. A function
 * variable has none, may stand anywhere in its function, and is undefined each time it is reached.
 */
export const Variable = defineOp(
  'var',
  stated([], pointer, (type, site) => type === site.type.element.signless),
);

/** A value that the application may set. The operand is its default; a `SpecId` decoration names it. */
export const SpecConstant = defineOp('spec_constant', typed([scalarOrVector], first));
/** The literals of a `spec_constant` that the application sees as a signed integer. */
export const SIGNED_SPEC_CONSTANT: readonly number[] = [1];

/** The pointer reached from `operands[0]` by the steps from `operands[from]` on. */
function follow(operands: readonly Value[], from: number): Type | undefined {
  let pointee = operands[0].type.element;
  for (let i = from; i < operands.length; i++) {
    const index = pointee.kind === 'struct' ? constantIndex(operands[i]) : 0;
    if (!pointee.isComposite || index === undefined || (pointee.kind === 'struct' && index >= pointee.count))
      return undefined;
    pointee = pointee.part(index);
  }
  return pointerTo(operands[0].type.mode, pointee);
}

/** The result may state a stride, for a `ptr_access` that starts from it. */
function path(name: string, fixed: readonly Constraint[]): OpInfo {
  const result: Constraint = (type, site) =>
    type.kind === 'pointer' &&
    (type.stride === 0 ? type : pointerTo(type.mode, type.element)) === follow(site.operands, fixed.length);
  return defineOp(
    name,
    stated(fixed, result, int, (operands) => follow(operands, fixed.length)),
  );
}

/** A root and the steps into it. Computing an address is pure; using it is what may fault. */
export const Access = path('access', [pointer]);
/** As `access`, but the first step moves the pointer itself by whole strides. */
export const PtrAccess = path('ptr_access', [pointer, int]);

export const Load = defineOp('load', typed([pointer], firstPointee), { effects: Reads | MayFault });
/** A literal, if there is one, is the mask of the vector's lanes to write. */
export const Store = defineOp('store', typed([pointer, pointeeOfFirst], nothing), { effects: Writes | MayFault });
/** Operands: the destination, then the source. */
export const Copy = defineOp(
  'copy',
  typed([pointer, (type, site) => pointer(type, site) && type.element === site.operands[0].type.element], nothing),
  { effects: Reads | Writes | MayFault },
);
/** The length of the run-time array that is the member, named by the literal, of the struct pointed to. */
export const ArrayLength = defineOp(
  'array_length',
  stated(
    [(type, site) => pointer(type, site) && type.element.members[site.literals[0]]?.type.isRuntimeArray === true],
    (type) => type.kind === 'int' && type.width >= 32,
    undefined,
    always(I32),
  ),
  { effects: MayFault },
);

const ordered = { effects: Reads | Writes | Fence | MayFault };

const atomics = new Map<OpInfo, number>();

/** Every atomic, with the number of values that it takes. */
export const ATOMICS: ReadonlyMap<OpInfo, number> = atomics;

/** Operands: the pointer, the scope, the semantics, then `values` more. */
function atomic(name: string, values: number): OpInfo {
  const signature = typed([pointer, int, int, ...new Array<Constraint>(values).fill(pointeeOfFirst)], firstPointee);
  const op = defineOp(`atomic_${name}`, signature, ordered);
  atomics.set(op, values);
  return op;
}

export const AtomicLoad = atomic('load', 0);
export const AtomicIncrement = atomic('increment', 0);
export const AtomicDecrement = atomic('decrement', 0);
export const AtomicExchange = atomic('exchange', 1);
export const AtomicIAdd = atomic('iadd', 1);
export const AtomicISub = atomic('isub', 1);
export const AtomicSMin = atomic('smin', 1);
export const AtomicUMin = atomic('umin', 1);
export const AtomicSMax = atomic('smax', 1);
export const AtomicUMax = atomic('umax', 1);
export const AtomicAnd = atomic('and', 1);
export const AtomicOr = atomic('or', 1);
export const AtomicXor = atomic('xor', 1);
export const AtomicFAdd = atomic('fadd', 1);
export const AtomicFMin = atomic('fmin', 1);
export const AtomicFMax = atomic('fmax', 1);
export const AtomicStore = defineOp('atomic_store', typed([pointer, int, int, pointeeOfFirst], nothing), ordered);
/** Operands: the pointer, the scope, the semantics if equal and if not, the new value, the comparator. */
export const AtomicCompareExchange = defineOp(
  'atomic_compare_exchange',
  typed([pointer, int, int, int, pointeeOfFirst, pointeeOfFirst], firstPointee),
  ordered,
);
atomics.set(AtomicStore, 1).set(AtomicCompareExchange, 2);

/** Operands: the execution scope, the memory scope, the semantics. */
export const ControlBarrier = defineOp('control_barrier', typed([int, int, int], nothing), {
  effects: Reads | Writes | Fence | Convergent,
});
/** Operands: the memory scope, the semantics. */
export const MemoryBarrier = defineOp('memory_barrier', typed([int, int], nothing), {
  effects: Reads | Writes | Fence,
});
