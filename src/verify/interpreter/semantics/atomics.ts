import { type Data, wrap } from '../../../ir/bits.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import { isDefined, partOf } from '../../../ir/ops/evaluators.ts';
import * as Op from '../../../ir/ops/index.ts';
import type { OpInfo } from '../../../ir/ops/op.ts';
import type { Invocation } from '../invocation.ts';
import type { Pointer } from '../memory.ts';
import { evaluatorOn } from './arithmetic.ts';
import { type Meaning, type Semantics, single } from './define.ts';
import { loadFrom, pointerFrom, storeTo } from './memory.ts';

/** The position of the first value among the operands that follow the pointer. */
const VALUE = 2;

/** `rest` are the operands that follow the pointer. */
export type Action = (pointer: Pointer, rest: readonly Data[], invocation: Invocation) => Data;
type Specialize = (inst: Instruction) => Action;

/** `specialize` gives the new contents from the old and the operands. The result is the old. */
function update(specialize: (inst: Instruction) => (old: Data, rest: readonly Data[]) => Data): Specialize {
  return (inst) => {
    const next = specialize(inst);
    return (pointer, rest, invocation) => {
      if (invocation.isHelper && pointer.memory.isExternal) return undefined;
      const old = loadFrom(pointer, invocation);
      storeTo(pointer, next(old, rest), invocation);
      return old;
    };
  };
}

/** With no value operand, the value is 1. */
function combine(op: OpInfo): Specialize {
  return update((inst) => {
    const evaluate = evaluatorOn(op, inst, 2);
    return (old, rest) => evaluate([old, rest.length > VALUE ? rest[VALUE] : wrap(1, inst.type.width)]);
  });
}

const exchange = update(() => (_, rest) => rest[VALUE]);

const compareExchange = update(() => (old, rest) => {
  const [value, comparator] = rest.slice(VALUE + 1);
  return old === undefined || comparator === undefined ? undefined : old === comparator ? value : old;
});

/** Never fails when the two are equal, which is one of the behaviours allowed. */
const compareExchangeWeak: Specialize =
  () =>
  (pointer, [comparator, value], invocation) => {
    if (invocation.isHelper && pointer.memory.isExternal) return undefined;
    const old = loadFrom(pointer, invocation);
    const isEqual = old === undefined || comparator === undefined ? undefined : Number(old === comparator);
    if (isEqual !== 0) storeTo(pointer, isEqual && value, invocation);
    return [old, isEqual];
  };

/** Compares pairs of words, whose first is the low half. */
function keepPair(isBetter: (value: bigint, old: bigint) => boolean): Specialize {
  const numberOf = (pair: Data): bigint =>
    (BigInt(partOf(pair, 1) as number) << 32n) | BigInt(partOf(pair, 0) as number);
  return update(() => (old, [value]) => {
    if (!isDefined([old, value])) return undefined;
    return isBetter(numberOf(value), numberOf(old)) ? value : old;
  });
}

const atomicLoad: Specialize = () => (pointer, _, invocation) => loadFrom(pointer, invocation);

const ACTIONS = new Map<OpInfo, Specialize>([
  [Op.AtomicLoad, atomicLoad],
  [Op.AtomicStore, exchange],
  [Op.AtomicExchange, exchange],
  [Op.AtomicCompareExchange, compareExchange],
  [Op.AtomicCompareExchangeWeak, compareExchangeWeak],
  [Op.AtomicStoreMin, keepPair((value, old) => value < old)],
  [Op.AtomicStoreMax, keepPair((value, old) => value > old)],
  [Op.AtomicIncrement, combine(Op.IAdd)],
  [Op.AtomicDecrement, combine(Op.ISub)],
  [Op.AtomicIAdd, combine(Op.IAdd)],
  [Op.AtomicISub, combine(Op.ISub)],
  [Op.AtomicSMin, combine(Op.SMin)],
  [Op.AtomicUMin, combine(Op.UMin)],
  [Op.AtomicSMax, combine(Op.SMax)],
  [Op.AtomicUMax, combine(Op.UMax)],
  [Op.AtomicAnd, combine(Op.IAnd)],
  [Op.AtomicOr, combine(Op.IOr)],
  [Op.AtomicXor, combine(Op.IXor)],
  [Op.AtomicFAdd, combine(Op.FAdd)],
  [Op.AtomicFMin, combine(Op.FMin)],
  [Op.AtomicFMax, combine(Op.FMax)],
]);

/** What `atomic` does once its place is found. `inst` is that op, or a lowered form of it. */
export function atomicAction(atomic: OpInfo, inst: Instruction): Action {
  return (ACTIONS.get(atomic) as Specialize)(inst);
}

const onPointer: Meaning = single((inst) => {
  const act = atomicAction(inst.op, inst);
  return (args, invocation) => act(pointerFrom(args[0], inst.operands[0].type, invocation), args.slice(1), invocation);
});

export const ATOMICS: Semantics = [...ACTIONS.keys()].map((op) => [op, onPointer]);
