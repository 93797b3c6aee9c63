/** The expression for one instruction, given those for its operands. */

import { constantIndex, isConstant } from '../../../ir/constants.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import * as Op from '../../../ir/ops/index.ts';
import type { OpInfo } from '../../../ir/ops/op.ts';
import { isRawBuffer } from '../../../ir/types.ts';
import { Scope, unsupported } from '../../../ir/wgsl.ts';
import { commutes } from '../../structured/body.ts';
import { binary, call, type Expression, member, type Name, not, unary, word } from '../../structured/expression.ts';
import { comparison, isComparison, isSplatOf, subtrahendOf } from '../../structured/operators.ts';
import { QUAD_SWAPS } from '../functions.ts';
import { earlyFault, mayFail } from './early-faults.ts';
import type { Expressions } from './expressions.ts';
import { commuted } from './precedence.ts';
import { SPELLINGS, type Spelling } from './spellings.ts';
import { textureCall } from './texture-calls.ts';

const CONVERSIONS = new Set<OpInfo>([Op.F2F, Op.F2U, Op.F2S, Op.F2USat, Op.F2SSat, Op.U2F, Op.S2F, Op.U2U, Op.S2S]);

/** The members of the structs that built-in functions give. */
const RESULT_MEMBERS: ReadonlyMap<OpInfo, readonly string[]> = new Map([
  [Op.Modf, ['fract', 'whole']],
  [Op.Frexp, ['fract', 'exp']],
  [Op.AtomicCompareExchangeWeak, ['old_value', 'exchanged']],
]);

export function operation(inst: Instruction, from: Expressions): Expression {
  const { op, type, operands, literals } = inst;
  const { types, functions } = from.cx;
  const first = operands[0];
  switch (op) {
    case Op.Load:
      return from.of(first);
    case Op.Access:
      return from.part(from.of(first), first.type.element, operands.slice(1));
    case Op.Extract: {
      const name = RESULT_MEMBERS.get(first.op)?.[literals[0]];
      if (name === undefined) return from.part(from.operand(inst, 0, 'exact'), first.type, literals);
      return from.part(member(from.of(first), name), first.type.part(literals[0]), literals.slice(1));
    }
    case Op.ExtractDynamic:
      return from.part(from.operand(inst, 0, 'exact'), first.type, [operands[1]]);
    case Op.Shuffle:
      return member(from.operand(inst, 0, 'exact'), literals.map((lane) => 'xyzw'[lane]).join(''));
    case Op.Construct: {
      const args = operands.map((_, index) => from.operand(inst, index));
      const signed = from.isSigned(inst);
      return call(operands.every(isConstant) ? types.of(type, signed) : types.inferred(type, signed), args);
    }
    case Op.Select:
      return select(inst, from);
    case Op.Not:
      return not(from.of(first));
    case Op.Bitcast:
      return call(word('bitcast', [types.of(type, from.isSigned(inst))]), [
        from.atRunTime(from.operand(inst, 0, 'exact')),
      ]);
    case Op.Call: {
      const args = inst.callee.params.map((param) =>
        param.type.kind === 'pointer' && param.type.mode !== 'handle'
          ? address(from.of(operands[param.index]))
          : from.of(operands[param.index], from.isSigned(param)),
      );
      return call(functions.get(inst.callee) as Name, args, false);
    }
    case Op.ArrayLength:
    case Op.ElementCount: {
      const name = isRawBuffer(first.type.element) ? 'bufferLength' : 'arrayLength';
      return call(name, [address(from.part(from.of(first), first.type.element, literals))], false);
    }
    case Op.BufferView:
      return bufferView(inst, from);
    case Op.BufferCast:
      if (type.element.count > 0 && inst.users().some((user) => user.op !== Op.Call))
        unsupported('a buffer that is cut to a size outside a call');
      return from.of(first);
    case Op.AtomicStoreMin:
    case Op.AtomicStoreMax:
      return atomic(op === Op.AtomicStoreMin ? 'atomicStoreMin' : 'atomicStoreMax', inst, 1, from);
    case Op.UniformLoad:
      return call('workgroupUniformLoad', [address(from.of(first))], false);
    case Op.AtomicCompareExchangeWeak:
      return atomic('atomicCompareExchangeWeak', inst, 1, from);
    case Op.SubgroupQuadSwap:
      types.extensions.add('subgroups');
      return call(QUAD_SWAPS[constantIndex(operands[2]) as number], [from.operand(inst, 1, 'exact')], false);
  }
  if (CONVERSIONS.has(op)) {
    const source = from.operand(inst, 0, 'exact');
    return call(types.of(type, from.isSigned(inst)), [mayFail(inst) ? from.atRunTime(source) : source]);
  }
  if (first?.type.image !== undefined && !op.isOpaque) return textureCall(inst, from);
  const spelling = SPELLINGS.get(op) ?? unsupported(`the operation ${op.isOpaque ? inst.opaque.name : op.name}`);
  return spelling.form === 'atomic' ? atomic(spelling.names[0], inst, 3, from) : spelled(inst, spelling, from);
}

function address(place: Expression): Expression {
  return place.kind === 'unary' && place.operator === '*' ? place.operand : unary('&', place);
}

/** An offset or size that has become a constant must not be checked, or raise the least size of the binding. */
function bufferView({ type, operands, literals: [fixed] }: Instruction, from: Expressions): Expression {
  const numbers = operands.slice(1).map((value, index) => {
    const number = from.of(value, undefined, 'default');
    return fixed & (2 << index) ? number : from.atRunTime(number);
  });
  const name = word(numbers.length > 1 ? 'bufferArrayView' : 'bufferView', [from.cx.types.of(type.element)]);
  return unary('*', call(name, [address(from.of(operands[0])), ...numbers], false));
}

function atomic(name: string, inst: Instruction, firstValue: number, from: Expressions): Expression {
  const { signed } = inst.operands[0].type.element;
  if ((SPELLINGS.get(inst.op)?.signed ?? signed) !== signed)
    unsupported(`${inst.op.name} on an integer of the other sign`);
  const values = inst.operands.slice(firstValue).map((_, index) => from.operand(inst, firstValue + index));
  return call(name, [address(from.of(inst.operands[0])), ...values], false);
}

function select(inst: Instruction, from: Expressions): Expression {
  const { type, operands } = inst;
  const condition = from.of(operands[0]);
  const isFlag = type.width > 1 && type.lanes === operands[0].type.lanes;
  if (isFlag && isSplatOf(operands[1], 1) && isSplatOf(operands[2], 0))
    return call(from.cx.types.of(type, from.isSigned(inst)), [condition]);
  const isBare = isConstant(operands[1]) && isConstant(operands[2]);
  const otherwise = from.operand(inst, 2, !isBare ? 'given' : condition.isStatic ? 'exact' : 'default');
  return call('select', [otherwise, from.operand(inst, 1), condition]);
}

function spelled(inst: Instruction, { form, names, generic }: Spelling, from: Expressions): Expression {
  const { op, operands, literals } = inst;
  let name = names[literals[0] ?? 0] ?? unsupported(`this form of ${op.name}`);
  const skipped = form === 'subgroup' ? 1 : 0;
  if (form === 'subgroup') {
    if (constantIndex(operands[0]) !== Scope.Subgroup) unsupported(`${op.name} beyond a subgroup`);
    from.cx.types.extensions.add('subgroups');
  }
  const values = skipped === 0 ? operands : operands.slice(skipped);
  const guarded = earlyFault(inst);
  const needsExample = values[0]?.op.isConstant && values.slice(0, generic).every(isConstant);
  const args = values.map((_, index) => {
    const isGuarded = guarded.at(-1) === index + skipped;
    return from.operand(inst, index + skipped, isGuarded || (needsExample && index === 0) ? 'exact' : 'given');
  });
  const isPure = op.effects === 0 || form === 'binary';
  const delay = (index: number): void => {
    args[index] = from.atRunTime(args[index]);
  };
  if (guarded.length > 0 && guarded.every((index) => args[index - skipped].isStatic))
    delay(guarded[guarded.length - 1] - skipped);
  if (isPure && args.every((arg) => arg.isStatic) && mayFail(inst))
    delay(needsExample ? 0 : values.findIndex((value) => !isConstant(value)));

  if (form === 'unary') return unary(name, args[0]);
  if (form === 'binary') return operator(inst, name, args[0], args[1], from);
  const maySaturate = name === 'clamp' && inst.type.scalar.kind === 'float' && !from.cx.host.globals.has('saturate');
  if (maySaturate && isSplatOf(values[1], 0) && isSplatOf(values[2], 1)) {
    name = 'saturate';
    args.length = 1;
  }
  return call(name, args, isPure);
}

function operator(inst: Instruction, name: string, a: Expression, b: Expression, from: Expressions): Expression {
  const { op, type, operands } = inst;
  const second = operands[1];
  if (isComparison(name)) return comparison(inst, a, name, b);
  if (type.kind === 'bool' && !from.bindings?.mustRun(second)) return binary(a, name + name, b);
  const subtrahend = name === '+' && !a.isStatic ? subtrahendOf(inst, from.cx.constants) : undefined;
  if (subtrahend !== undefined) return binary(a, '-', from.of(subtrahend));
  return commutes(op) ? commuted(a, name, b) : binary(a, name, b);
}
