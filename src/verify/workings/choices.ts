/** Compares the tests, minima and clamps that two shaders apply to one float, by putting others in its place. */
import type { Bits, Data } from '../../ir/bits.ts';
import { ConstantPool } from '../../ir/constants.ts';
import { Instruction } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import type { Evaluator, OpInfo } from '../../ir/ops/op.ts';
import { BOOL, F32, type Type } from '../../ir/types.ts';
import { evaluatorWith, NAN_HABITS, type NanHabit } from '../interpreter/nan-habits.ts';
import { bitsOf, type Scalar } from '../reach/terms.ts';
import { type Difference, formatScalar } from '../verdict.ts';

/** One lane of one execution. */
export interface Choice {
  readonly op: OpInfo;
  readonly args: readonly Scalar[];
}

const TESTS = new Set<OpInfo>([Op.FEq, Op.FNe, Op.FLt, Op.FLe, Op.FEqU, Op.FNeU, Op.FLtU, Op.FLeU]);
export const CHOOSERS = new Set<OpInfo | undefined>([
  ...TESTS,
  ...[Op.Step, Op.FMin, Op.FMax, Op.FClamp, Op.NMin, Op.NMax, Op.NClamp],
]);

const ANY_FLOAT = new ConstantPool().undef(F32);
const NAN = bitsOf(Number.NaN, F32);
const INFINITIES = [bitsOf(Infinity, F32), bitsOf(-Infinity, F32)];

export function magnitudeOf(bits: Data): number {
  return (bits as number) & 0x7fffffff;
}

/** Whether a float is so far from round that only its copies have its bits. */
export function isTelling(data: Data): boolean {
  return typeof data === 'number' && (data & 0xff) !== 0 && (data & 0x7f800000) !== 0x7f800000;
}

export function areAlike(a: Choice, b: Choice): boolean {
  return a.op === b.op && a.args.every((arg, slot) => arg === b.args[slot]);
}

/**
 * Where `choice`, of the second shader, parts from those that it may stand for, if `operand` were another float.
 * `made` has all that the first shader made on that operand, and `lost` those of them that the second did not.
 */
export function findParting<Old extends Choice>(
  choice: Choice,
  operand: Bits,
  made: readonly Old[],
  lost: readonly Old[],
  mayBeNaN: boolean,
): { twin: Old; difference: Difference } | undefined {
  const isTest = TESTS.has(choice.op);
  const at = (one: Choice, value: Bits, habit?: NanHabit): Scalar => resultOf(replaced(one, operand, value), habit);
  const twins = lost.filter(
    (old) =>
      TESTS.has(old.op) === isTest &&
      old.args.length === choice.args.length &&
      (isTest || at(old, operand) === at(choice, operand)),
  );
  if (twins.length === 0) return undefined;
  const bounds = [choice, ...twins].flatMap(({ args }) => args.filter((arg) => arg !== undefined));
  for (const value of new Set([...bounds, ...bounds.map(negated), ...INFINITIES, ...(mayBeNaN ? [NAN] : [])])) {
    for (const habit of value === NAN && !isTest ? [undefined, ...NAN_HABITS] : [undefined]) {
      const turns = (one: Choice): boolean => at(one, value) !== at(one, operand);
      const isOther = (old: Choice): boolean => differ(at(old, value, habit), at(choice, value, habit));
      // A test may be negated, or stand for several, but must not tell apart what they could not.
      const parts = isTest
        ? turns(choice) && !made.some((old) => TESTS.has(old.op) && turns(old))
        : twins.every(isOther);
      if (!parts) continue;
      const [before, after] = [twins[0], choice].map((one) => describe(one, operand, value, habit));
      const output = `the choice for x = ${formatScalar(operand, F32)} and for x = ${formatScalar(value, F32)}`;
      return { twin: twins[0], difference: { output, before, after } };
    }
  }
  return undefined;
}

function negated(bits: Bits): Bits {
  return ((bits as number) ^ 0x80000000) >>> 0;
}

function replaced({ op, args }: Choice, operand: Bits, value: Bits): Choice {
  return { op, args: args.map((arg) => (arg === operand ? value : arg === negated(operand) ? negated(value) : arg)) };
}

function typeOf(op: OpInfo): Type {
  return TESTS.has(op) ? BOOL : F32;
}

function resultOf({ op, args }: Choice, habit: NanHabit | undefined): Scalar {
  const inst = new Instruction(op, typeOf(op), new Array(args.length).fill(ANY_FLOAT));
  return (habit && op.variesOnNaN ? evaluatorWith(habit, inst) : (op.evaluator as Evaluator)(inst))(args) as Scalar;
}

function differ(before: Scalar, after: Scalar): boolean {
  return (
    before !== undefined && before !== after && !(after !== undefined && magnitudeOf(before) + magnitudeOf(after) === 0)
  );
}

function describe(choice: Choice, operand: Bits, value: Bits, habit: NanHabit | undefined): string {
  const { op, args } = choice;
  const names = args.map((arg) => (arg === operand ? 'x' : arg === negated(operand) ? '-x' : formatScalar(arg, F32)));
  const results = [operand, value].map((x) => formatScalar(resultOf(replaced(choice, operand, x), habit), typeOf(op)));
  return `${results.join(' and ')} by ${op.name}(${names.join(', ')})`;
}
