import { type Data, wrap } from '../../../ir/bits.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import * as Op from '../../../ir/ops/index.ts';
import type { OpInfo } from '../../../ir/ops/op.ts';
import { evaluatorOn } from './arithmetic.ts';
import { type Meaning, type Semantics, single } from './define.ts';
import { loadFrom, pointerFrom, storeTo } from './memory.ts';

/** The position of the first operand after the pointer, the scope and the semantics. */
const VALUE = 3;

/** `specialize` gives the new contents from the old and the operands. The result is the old. */
function update(specialize: (inst: Instruction) => (old: Data, args: readonly Data[]) => Data): Meaning {
  return single((inst) => {
    const next = specialize(inst);
    return (args, invocation) => {
      const pointer = pointerFrom(args[0], inst.operands[0].type, invocation);
      if (invocation.isHelper && pointer.memory.isExternal) return undefined;
      const old = loadFrom(pointer, invocation);
      storeTo(pointer, next(old, args), invocation);
      return old;
    };
  });
}

/** With no value operand, the value is 1. */
function combine(op: OpInfo): Meaning {
  return update((inst) => {
    const evaluate = evaluatorOn(op, inst, 2);
    return (old, args) => evaluate([old, args.length > VALUE ? args[VALUE] : wrap(1, inst.type.width)]);
  });
}

const exchange = update(() => (_, args) => args[VALUE]);

const compareExchange = update(() => (old, args) => {
  const [value, comparator] = args.slice(VALUE + 1);
  return old === undefined || comparator === undefined ? undefined : old === comparator ? value : old;
});

/** Never fails when the two are equal, which is one of the behaviours allowed. */
const compareExchangeWeak = single(({ operands }) => ([address, comparator, value], invocation) => {
  const pointer = pointerFrom(address, operands[0].type, invocation);
  if (invocation.isHelper && pointer.memory.isExternal) return undefined;
  const old = loadFrom(pointer, invocation);
  const isEqual = old === undefined || comparator === undefined ? undefined : Number(old === comparator);
  if (isEqual !== 0) storeTo(pointer, isEqual && value, invocation);
  return [old, isEqual];
});

const atomicLoad = single(
  ({ operands }) =>
    (args, invocation) =>
      loadFrom(pointerFrom(args[0], operands[0].type, invocation), invocation),
);

export const ATOMICS: Semantics = [
  [Op.AtomicLoad, atomicLoad],
  [Op.AtomicStore, exchange],
  [Op.AtomicExchange, exchange],
  [Op.AtomicCompareExchange, compareExchange],
  [Op.AtomicCompareExchangeWeak, compareExchangeWeak],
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
];
