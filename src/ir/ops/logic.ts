/** Comparisons and boolean ops. There is no greater-than: it is less-than with its operands swapped. */
import { type Bits, type Data, floatFormat, signedValue } from '../bits.ts';
import { BOOL } from '../types.ts';
import { listOf, partOf, perLane, widthOf } from './evaluators.ts';
import { defineOp, type Evaluator, type OpInfo, type Site } from './op.ts';
import {
  always,
  anything,
  boolPerLane,
  bools,
  both,
  type Constraint,
  floats,
  ints,
  same,
  second,
  typed,
  uniform,
  vector,
} from './signatures.ts';

type Reading = (site: Site) => (bits: Bits) => Bits;

const asUnsigned: Reading = () => (bits) => bits;
const asSigned: Reading = (site) => (bits) => signedValue(bits, widthOf(site));
const asFloat: Reading = (site) => floatFormat(widthOf(site)).decode;

function comparison(
  name: string,
  kind: Constraint,
  reading: Reading,
  holds: (a: Bits, b: Bits) => boolean,
  commutative = false,
): OpInfo {
  const evaluator = perLane((site) => {
    const read = reading(site);
    return (a, b) => (holds(read(a), read(b)) ? 1 : 0);
  });
  return defineOp(name, typed([kind, same], boolPerLane), { lanewise: true, commutative, evaluator });
}

export const IEq = comparison('ieq', ints, asUnsigned, (a, b) => a === b, true);
export const INe = comparison('ine', ints, asUnsigned, (a, b) => a !== b, true);
export const ULt = comparison('ult', ints, asUnsigned, (a, b) => a < b);
export const ULe = comparison('ule', ints, asUnsigned, (a, b) => a <= b);
export const SLt = comparison('slt', ints, asSigned, (a, b) => a < b);
export const SLe = comparison('sle', ints, asSigned, (a, b) => a <= b);

/** Ordered: false if either operand is NaN. */
export const FEq = comparison('feq', floats, asFloat, (a, b) => a === b, true);
export const FNe = comparison('fne', floats, asFloat, (a, b) => a < b || a > b, true);
export const FLt = comparison('flt', floats, asFloat, (a, b) => a < b);
export const FLe = comparison('fle', floats, asFloat, (a, b) => a <= b);

/** Unordered: true if either operand is NaN. */
export const FEqU = comparison('fequ', floats, asFloat, (a, b) => !(a < b || a > b), true);
export const FNeU = comparison('fneu', floats, asFloat, (a, b) => a !== b, true);
export const FLtU = comparison('fltu', floats, asFloat, (a, b) => !(a >= b));
export const FLeU = comparison('fleu', floats, asFloat, (a, b) => !(a > b));

function floatTest(name: string, holds: (value: number) => boolean): OpInfo {
  const evaluator = perLane((site) => (a) => (holds(floatFormat(widthOf(site)).decode(a)) ? 1 : 0));
  return defineOp(name, typed([floats], boolPerLane), { lanewise: true, evaluator });
}

export const IsNan = floatTest('is_nan', Number.isNaN);
export const IsInf = floatTest('is_inf', (value) => Math.abs(value) === Infinity);

/** One operand equal to `decisive` settles the result, even if another is undefined. */
function settle(values: readonly Data[], decisive: number): Data {
  return values.includes(decisive) ? decisive : values.includes(undefined) ? undefined : 1 - decisive;
}

function eachLane(lane: (args: readonly Data[]) => Data): Evaluator {
  return ({ type: { lanes } }) =>
    lanes === 1 ? lane : (args) => listOf(lanes, (index) => lane(args.map((arg) => partOf(arg, index))));
}

function connective(name: string, decisive: number): OpInfo {
  const evaluator = eachLane((args) => settle(args, decisive));
  return defineOp(name, uniform(bools, 2), { lanewise: true, commutative: true, evaluator });
}

function reduction(name: string, decisive: number): OpInfo {
  return defineOp(name, typed([both(bools, vector)], always(BOOL)), {
    evaluator:
      () =>
      ([lanes]) =>
        typeof lanes === 'object' ? settle(lanes, decisive) : undefined,
  });
}

export const And = connective('and', 0);
export const Or = connective('or', 1);
export const Xor = comparison('xor', bools, asUnsigned, (a, b) => a !== b, true);
export const Xnor = comparison('xnor', bools, asUnsigned, (a, b) => a === b, true);
export const Not = defineOp('not', uniform(bools, 1), { lanewise: true, evaluator: perLane(() => (a) => (a ? 0 : 1)) });
export const All = reduction('all', 0);
export const Any = reduction('any', 1);

const choose = ([condition, a, b]: readonly Data[]): Data => (condition === undefined ? undefined : condition ? a : b);

/** A scalar condition chooses between values of any type; a vector one, lane by lane. */
export const Select = defineOp(
  'select',
  typed(
    [
      (type, site) => bools(type, site) && (type.lanes === 1 || type.lanes === site.type.lanes),
      anything,
      (type, site) => type === site.type,
    ],
    second,
  ),
  { lanewise: true, evaluator: (site) => (site.operands[0].type.lanes === 1 ? choose : eachLane(choose)(site)) },
);
