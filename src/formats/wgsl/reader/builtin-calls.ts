/** Calls of the built-in functions on numbers. */
import { type Constant, isConstant } from '../../../ir/constants.ts';
import * as Op from '../../../ir/ops/index.ts';
import type { OpInfo } from '../../../ir/ops/op.ts';
import * as Ir from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import { fail } from '../../source/fault.ts';
import { type BuiltinFunction, QUAD_SWAPS, Scope } from '../functions.ts';
import { PLAIN_FORMS, type ScalarClass } from '../operators.ts';
import { describeArguments } from './constructors.ts';
import type { Context } from './context.ts';
import type { Emitter } from './emitter.ts';
import { fits } from './literals.ts';
import { numbersOf, type Operand, Phase } from './operand.ts';
import { resolveOverload, typeOfParam } from './overloads.ts';
import { ABSTRACT_INT, F16, matrixOf, resultStruct, type Type, vectorOf } from './types.ts';

const MAX_SUBGROUP_SIZE = 128;
const WORDS = Ir.vectorOf(Ir.I32, 4);

export function callBuiltin(cx: Context, builtin: BuiltinFunction, given: readonly Operand[], at: number): Operand {
  const { emitter } = cx;
  const { name, family } = builtin;
  emitter.begin(at, given);
  if (family !== 'pure') {
    if (family === 'subgroup') cx.needExtension('subgroups', at, name);
    cx.restrictTo(family === 'subgroup' ? ['fragment', 'compute'] : ['fragment'], at, name);
    emitter.phase = Phase.Runtime;
  }
  const { params, generic } =
    resolveOverload(builtin, given, emitter.phase) ?? fail(at, `${name} does not take (${describeArguments(given)})`);
  const args = given.map((arg, index) => emitter.convert(arg, params[index], at));
  const fault = faultInConstants(name, args, generic);
  if (fault !== undefined) emitter.refuse(fault);
  const type = resultType(builtin, generic);
  const values = args.map(({ value }) => value);
  const special = expansion(emitter, name, values, generic);
  if (special !== undefined) return emitter.result(type, special);
  const op = builtin.ops[generic.class as ScalarClass] as OpInfo;
  if (family === 'subgroup') values.unshift(emitter.constants.i32(Scope.Subgroup));
  const plain = PLAIN_FORMS.has(op) && isPlain(name, args) ? PLAIN_FORMS.get(op) : undefined;
  return emitter.result(type, emitter.opAs(type.ir, plain ?? op, values, builtin.literals));
}

function resultType({ name, result }: BuiltinFunction, generic: Type): Type {
  if (name === 'transpose') return matrixOf(vectorOf(generic.scalar, generic.ir.count), generic.element.lanes);
  return result === '*' ? resultStruct(name, generic) : (typeOfParam(result, generic, generic) as Type);
}

/** What WGSL refuses in const-expression arguments, whatever the others are. */
function faultInConstants(name: string, args: readonly Operand[], generic: Type): string | undefined {
  const anyPair = (first: number, holds: (a: number, b: number) => boolean): boolean =>
    args[first].knownLanes.some((lane, index) => holds(lane, args[first + 1].knownLanes[index]));
  const unless = (isWrong: boolean, reason: string): string | undefined => (isWrong ? reason : undefined);
  switch (name) {
    case 'clamp':
      return unless(
        anyPair(1, (low, high) => low > high),
        'the lower bound of clamp is above the upper',
      );
    case 'smoothstep':
      return unless(
        anyPair(0, (from, to) => from === to),
        'the edges of smoothstep are equal',
      );
    case 'extractBits':
    case 'insertBits':
      return unless(
        anyPair(args.length - 2, (offset, count) => offset + count > 32),
        'the bit field ends past bit 32',
      );
    case 'ldexp': {
      const limit = { 16: 16, 32: 128 }[generic.ir.width] ?? 1024;
      return unless(Math.max(...args[1].knownLanes) > limit, `the exponent of ldexp is above ${limit}`);
    }
    case 'pack2x16float':
      return unless(!args[0].knownLanes.every((lane) => fits(lane, F16)), 'the argument does not fit f16');
    case 'dot': {
      if (generic.scalar !== ABSTRACT_INT) return undefined;
      const [a, b] = args.map(({ value }) => (value as Constant).data);
      return unless(!fits(Op.exactDot(a, b, 64), ABSTRACT_INT), `the result does not fit ${ABSTRACT_INT}`);
    }
    case 'subgroupBroadcast':
    case 'quadBroadcast':
    case 'subgroupShuffle':
    case 'subgroupShuffleXor':
    case 'subgroupShuffleUp':
    case 'subgroupShuffleDown': {
      const [lane] = args[1].knownLanes;
      if (lane === undefined)
        return unless(name.endsWith('Broadcast'), `${name} needs a const-expression for its lane`);
      const limit = name === 'quadBroadcast' ? 4 : MAX_SUBGROUP_SIZE;
      return unless(lane < 0 || lane >= limit, `the last argument of ${name} is from 0 to ${limit - 1}`);
    }
    default:
      return undefined;
  }
}

/** Whether constants show that the op of a clamp, a smoothstep or a bit field is never needed in its total form. */
function isPlain(name: string, args: readonly Operand[]): boolean {
  const bounds = name === 'smoothstep' ? args.slice(0, 2) : args.slice(-2);
  if (!bounds.every(({ value }) => isConstant(value))) return false;
  const [firsts, seconds] = bounds.map(({ value, type }) => numbersOf(value as Constant, type));
  return firsts.every((first, lane) => (name.endsWith('Bits') ? first + seconds[lane] <= 32 : first < seconds[lane]));
}

/** The result of a function that is not its op on its arguments. */
function expansion(emitter: Emitter, name: string, values: readonly Value[], type: Type): Value | undefined {
  const { constants } = emitter;
  const a = values[0];
  switch (name) {
    case 'select':
      return emitter.op(Op.Select, values.toReversed());
    case 'mix':
      return emitter.op(Op.FMix, [a, values[1], emitter.splat(values[2], type.lanes)]);
    case 'saturate':
      return emitter.op(Op.FClamp, [a, constants.zero(a.type), constants.of(a.type, 1)]);
    case 'abs':
      return type.class === 'u' ? a : undefined;
    case 'all':
    case 'any':
      return type.kind === 'scalar' ? a : undefined;
    case 'atan2':
      // The op leaves it undefined at the origin, which a const-expression cannot be.
      return emitter.phase === Phase.Const
        ? constantAtan2(emitter, a as Constant, values[1] as Constant, type)
        : undefined;
    case 'pack4xI8':
    case 'pack4xU8':
      return packBytes(emitter, a);
    case 'pack4xI8Clamp':
      return packBytes(emitter, emitter.op(Op.SClamp, [a, constants.of(WORDS, -128), constants.of(WORDS, 127)]));
    case 'pack4xU8Clamp':
      return packBytes(emitter, emitter.op(Op.UMin, [a, constants.of(WORDS, 255)]));
    case 'unpack4xI8':
    case 'unpack4xU8':
      return unpackBytes(emitter, a, name === 'unpack4xI8');
    case 'dot4I8Packed':
    case 'dot4U8Packed': {
      const signed = name === 'dot4I8Packed';
      return emitter.op(Op.IDot, [unpackBytes(emitter, a, signed), unpackBytes(emitter, values[1], signed)]);
    }
    default: {
      const direction = QUAD_SWAPS.indexOf(name);
      if (direction < 0) return undefined;
      return emitter.op(Op.SubgroupQuadSwap, [constants.i32(Scope.Subgroup), a, constants.i32(direction)]);
    }
  }
}

function constantAtan2({ constants }: Emitter, y: Constant, x: Constant, type: Type): Value {
  const runs = numbersOf(x, type);
  const lanes = numbersOf(y, type).map((rise, lane) => constants.of(type.scalar.ir, Math.atan2(rise, runs[lane])));
  return lanes.length === 1 ? lanes[0] : constants.composite(type.ir, lanes);
}

function packBytes(emitter: Emitter, lanes: Value): Value {
  const { constants } = emitter;
  const bytes = emitter.op(Op.IAnd, [lanes, constants.of(WORDS, 0xff)]);
  return emitter.op(Op.IDot, [bytes, constants.fromData(WORDS, [1, 1 << 8, 1 << 16, 1 << 24])]);
}

function unpackBytes(emitter: Emitter, word: Value, signed: boolean): Value {
  const { constants } = emitter;
  const atTop = emitter.op(Op.IShl, [emitter.splat(word, 4), constants.fromData(WORDS, [24, 16, 8, 0])]);
  return emitter.op(signed ? Op.SShr : Op.UShr, [atTop, constants.of(WORDS, 24)]);
}
