/** The expression for one instruction, given those for its operands. */
import { type Constant, isConstant } from '../../../ir/constants.ts';
import { beyondEssl } from '../../../ir/essl.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import * as Op from '../../../ir/ops/index.ts';
import type { OpInfo } from '../../../ir/ops/op.ts';
import type { Value } from '../../../ir/value.ts';
import { commutes } from '../../structured/body.ts';
import { binary, call, conditional, type Expression, type Name, not, unary } from '../../structured/expression.ts';
import { comparison, isComparison, isSplatOf, subtrahendOf } from '../../structured/operators.ts';
import { operandToDelay } from './early-folding.ts';
import { type Expressions, swizzle } from './expressions.ts';
import { laneText } from './literals.ts';
import { commuted } from './precedence.ts';
import { BINARY_OPERATORS, FUNCTIONS, OPERATORS_OF_300, UNARY_OPERATORS, VECTOR_COMPARISONS } from './spellings.ts';
import { textureCall } from './texture-calls.ts';

const CONVERSIONS: ReadonlySet<OpInfo> = new Set([Op.F2U, Op.F2S, Op.U2F, Op.S2F]);

export function operation(inst: Instruction, from: Expressions): Expression {
  const { op, type, operands, literals } = inst;
  const { types, functions, version } = from.cx;
  const first = operands[0];
  switch (op) {
    case Op.Load:
    case Op.ImageOf:
      return from.of(first);
    case Op.Access:
      return from.part(from.of(first), first.type.element, operands.slice(1));
    case Op.Extract:
      return from.part(from.operand(inst, 0), first.type, literals);
    case Op.ExtractDynamic:
      return from.part(indexable(first, from.operand(inst, 0)), first.type, [operands[1]]);
    case Op.Shuffle:
      return swizzle(from.operand(inst, 0), literals);
    case Op.Construct:
      return call(types.of(type, from.isSigned(inst)), constructorArguments(inst, from));
    case Op.Select:
      return select(inst, from);
    case Op.Not:
      return negation(first, from);
    case Op.Bitcast:
      return bitcast(inst, from);
    case Op.Call: {
      const args = inst.callee.params.map((param) => from.of(operands[param.index], from.isSigned(param)));
      return call(functions.get(inst.callee) as Name, args, false);
    }
  }
  if (first?.type.isHandle) return textureCall(inst, from);
  const args = operands.map((_, index) => from.operand(inst, index));
  const delayed = operandToDelay(inst, args);
  if (delayed !== undefined) args[delayed] = from.atRunTime(inst, delayed, args[delayed]);
  if (CONVERSIONS.has(op)) return call(types.of(type, from.isSigned(inst)), args);
  if (op === Op.FMul && type.kind === 'matrix') return call('matrixCompMult', args);
  const operator = BINARY_OPERATORS.get(op) ?? UNARY_OPERATORS.get(op);
  if (operator === undefined || (version === 100 && OPERATORS_OF_300.test(operator)))
    return (
      wholeComparison(inst, args[0]) ?? call(FUNCTIONS[version].get(op) ?? beyondEssl(`the operation ${op.name}`), args)
    );
  return args.length === 1 ? prefixed(operator, args[0], inst) : infixed(inst, operator, args[0], args[1], from);
}

function constructorArguments(inst: Instruction, from: Expressions): Expression[] {
  const { type, operands } = inst;
  const { minify } = from.cx.names;
  return operands.flatMap((operand, index) => {
    if (type.isAggregate || operand.type.kind === 'matrix') return from.operand(inst, index);
    if (isConstant(operand) && operand.type.isScalar)
      return laneText(operand as Constant, from.isSigned(inst), from.cx);
    const arg = from.operand(inst, index);
    // A constructor converts its arguments, and takes their lanes one by one.
    const isLoose = minify && arg.kind === 'call' && arg.callee === from.cx.types.of(operand.type, from.isSigned(inst));
    if (!isLoose) return arg;
    const isWhole = operand.type.isScalar || arg.args.length > 1 || CONVERSIONS.has(operand.op);
    return isWhole ? arg.args : arg;
  });
}

function select(inst: Instruction, from: Expressions): Expression {
  const { type, operands } = inst;
  const [condition, a, b] = operands;
  if (type.width > 1 && type.isScalarOrVector) {
    const name = from.cx.types.of(type, from.isSigned(inst));
    if (isSplatOf(a, 1) && isSplatOf(b, 0)) return call(name, [from.of(condition)]);
    if (isSplatOf(a, 0) && isSplatOf(b, 1)) return call(name, [negation(condition, from)]);
  }
  const [whenTrue, whenFalse] = [from.operand(inst, 1), from.operand(inst, 2)];
  return condition.type.isScalar
    ? conditional(from.of(condition), whenTrue, whenFalse)
    : call('mix', [whenFalse, whenTrue, from.of(condition)]);
}

function negation(condition: Value, from: Expressions): Expression {
  return condition.type.isScalar ? not(from.of(condition)) : call('not', [from.of(condition)]);
}

function bitcast(inst: Instruction, from: Expressions): Expression {
  const [source] = inst.operands;
  if (from.cx.version === 100 || source.type.lanes !== inst.type.lanes) beyondEssl('this bitcast');
  if (inst.type.scalar.kind === 'int')
    return call(from.isSigned(inst) ? 'floatBitsToInt' : 'floatBitsToUint', [from.of(source)]);
  return call(from.isSigned(source) ? 'intBitsToFloat' : 'uintBitsToFloat', [from.of(source)]);
}

/** `all(equal(a, b))` is `a == b`. */
function wholeComparison({ op }: Instruction, lanes: Expression): Expression | undefined {
  if ((op !== Op.All && op !== Op.Any) || lanes.kind !== 'call' || lanes.callee.kind !== 'word') return undefined;
  const [operator, opposite] = op === Op.All ? ['==', '!='] : ['!=', '=='];
  return lanes.callee.text === VECTOR_COMPARISONS[operator]
    ? binary(lanes.args[0], operator, lanes.args[1], opposite)
    : undefined;
}

/** `-a * b` has the bits of `-(a * b)`. */
function prefixed(operator: string, operand: Expression, inst: Instruction): Expression {
  const isProduct = inst.type.kind === 'float' && operand.kind === 'binary' && '*/'.includes(operand.operator);
  return isProduct
    ? binary(prefixed(operator, operand.left, inst), operand.operator, operand.right)
    : unary(operator, operand);
}

function infixed(inst: Instruction, operator: string, a: Expression, b: Expression, from: Expressions): Expression {
  const { op, type } = inst;
  if (isComparison(operator))
    return type.isScalar ? comparison(inst, a, operator, b) : call(VECTOR_COMPARISONS[operator], [a, b]);
  const subtrahend = operator === '+' ? subtrahendOf(inst, from.cx.module.constants) : undefined;
  if (subtrahend !== undefined) return binary(a, '-', from.of(subtrahend, from.isSigned(inst)));
  // The order of `&&` says what is evaluated.
  return commutes(op) && type.kind !== 'bool' ? commuted(a, operator, b) : binary(a, operator, b);
}

/** Compilers refuse a run-time index into a fragment's output, but not into a swizzle of it. */
function indexable(vector: Value, spelled: Expression): Expression {
  let source = vector;
  while (source.op === Op.Extract) [source] = (source as Instruction).operands;
  const isOutput = source.op === Op.Load && (source as Instruction).operands[0].type.mode === 'out';
  return isOutput ? swizzle(spelled, [0, 1, 2, 3].slice(0, vector.type.lanes)) : spelled;
}
