/**
 * Makes relaxed float arithmetic 16-bit, in the fast float mode.
 *
 *     %s = fadd %a, %b !relaxed            %s: f16 = fadd f16(%a), f16(%b)
 *     %p = fmul %s, %s !relaxed            %p = f32(fmul %s, %s)
 *
 * Connected operations form a *web*, with the params and lane moves between them. A web is narrowed
 * whole or not at all, so conversions stand only at its border, and memory keeps its types.
 *
 * Integers stay: to widen one takes its sign, which a relaxed sum or product does not have.
 */
import { floatFormat } from '../../ir/bits.ts';
import { type Constant, type ConstantPool, isConstant } from '../../ir/constants.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { isParam } from '../../ir/join.ts';
import * as Op from '../../ir/ops/index.ts';
import type { OpInfo } from '../../ir/ops/op.ts';
import { F16, F32, withScalar } from '../../ir/types.ts';
import { Flag, type Use, type Value } from '../../ir/value.ts';
import { walk } from '../../ir/walk.ts';
import { Draft, Rewriter, type Slot, usesOf } from '../../simplify/draft.ts';
import { functionPass } from '../pass.ts';
import { byValue, consumerOf, valueIn } from './composites/demand.ts';
import { converted, preimage } from './phi-precision.ts';

/** Not those whose formula can overflow on the way to a small result, such as `length`, `normalize` and `fmod`. */
const ARITHMETIC = new Set<OpInfo>([
  ...[Op.FAdd, Op.FSub, Op.FMul, Op.FScale, Op.FDiv, Op.Fma, Op.FNeg, Op.FAbs, Op.FSign, Op.S2F, Op.U2F],
  ...[Op.Floor, Op.Ceil, Op.Trunc, Op.Round, Op.RoundEven, Op.Fract, Op.FMix, Op.Step, Op.SmoothStep],
  ...[Op.FMin, Op.FMax, Op.FClamp, Op.NMin, Op.NMax, Op.NClamp, Op.Dot, Op.Cross, Op.Reflection],
  ...[Op.Sin, Op.Cos, Op.Pow, Op.Exp, Op.Exp2, Op.Log, Op.Log2, Op.Sqrt, Op.Rsqrt, Op.Radians, Op.Degrees],
]);
const MOVES = new Set<OpInfo>([Op.Param, Op.Construct, Op.Extract, Op.Insert, Op.Shuffle, Op.Select]);

/** GPUs fold many conversions into the load, store or operation beside them. */
const CONVERSIONS_PER_OPERATION = 2;
const LARGEST_HALF = 65504;

export const mediump = functionPass(
  { name: 'mediump', summary: 'Computes relaxed floats at 16 bits, in the fast float mode.' },
  (func, { module, floatMode }) => {
    if (floatMode !== 'fast') return false;
    const operations: Value[] = [];
    walk(func.body, (inst) => {
      if (inst.has(Flag.Relaxed) && ARITHMETIC.has(inst.op) && canBeNarrow(inst)) operations.push(inst);
    });
    const webs = websOf(new Set([...operations, ...movesBetween(operations, module.constants)])).filter(pays);
    if (webs.length === 0) return false;
    const rewriter = new Rewriter(module);
    for (const web of webs) narrow(web, rewriter);
    module.capabilities.add('Float16');
    return true;
  },
);

function canBeNarrow(value: Value): boolean {
  if (!isWide(value) || value.has(Flag.Exact | Flag.KeepSpecials | Flag.Pinned | Flag.NonUniform)) return false;
  const inputs = isParam(value) ? inputsOf(value) : (value as Instruction).operands;
  return inputs.every((input) => input.type.isScalarOrVector && !(isConstant(input) && isOutOfRange(input)));
}

function isWide({ type }: Value): boolean {
  return type.isScalarOrVector && type.scalar === F32;
}

/** An epsilon of 1e-6 would be flushed, and a bound of 1e6 infinite. That is allowed, but hardly what was meant. */
function isOutOfRange(constant: Constant): boolean {
  if (!isWide(constant) || constant.op === Op.Undef) return false;
  if (constant.type.kind === 'vector') return constant.parts.some(isOutOfRange);
  const size = Math.abs(constant.number);
  return size > LARGEST_HALF || (size > 0 && size < floatFormat(16).smallestNormal);
}

/** The moves on a path from one operation to another that are relaxed, or carry only what 16 bits hold. */
function movesBetween(operations: readonly Value[], constants: ConstantPool): Set<Value> {
  const isMove = (value: Value): boolean => MOVES.has(value.op) && canBeNarrow(value);
  const downstream = reachable(operations, consumersOf, isMove);
  const moves = reachable(operations, inputsOf, (value) => downstream.has(value));
  const narrowed = new Set(operations);
  const fits = (input: Value): boolean =>
    isConstant(input)
      ? preimage(Op.F2F, input, withScalar(input.type, F16), constants) !== undefined
      : narrowed.has(input) || moves.has(input);
  const lossy = [...moves].filter((move) => !move.has(Flag.Relaxed) && !inputsOf(move).every(fits));
  const tainted = reachable(lossy, consumersOf, (value) => moves.has(value) && !value.has(Flag.Relaxed));
  for (const move of [...lossy, ...tainted]) moves.delete(move);
  return moves;
}

/** What one or more steps from `roots` lead to, through admitted values only. */
function reachable(
  roots: readonly Value[],
  step: (value: Value) => Value[],
  admits: (value: Value) => boolean,
): Set<Value> {
  const seen = new Set<Value>();
  const found = new Set<Value>();
  const pending = [...roots];
  for (let value = pending.pop(); value !== undefined; value = pending.pop()) {
    for (const next of step(value)) {
      if (seen.has(next)) continue;
      seen.add(next);
      if (!admits(next)) continue;
      found.add(next);
      pending.push(next);
    }
  }
  return found;
}

/** Empties `members`. */
function websOf(members: Set<Value>): Set<Value>[] {
  const neighbours = (value: Value): Value[] => [...inputsOf(value), ...consumersOf(value)];
  const webs: Set<Value>[] = [];
  for (const first of members) {
    const web = reachable([first], neighbours, (value) => members.has(value)).add(first);
    for (const value of web) members.delete(value);
    webs.push(web);
  }
  return webs;
}

function pays(web: ReadonlySet<Value>): boolean {
  const members = [...web];
  const operations = members.filter((value) => ARITHMETIC.has(value.op)).length;
  const inputs = new Set(members.flatMap(inputsOf).filter((input) => !web.has(input) && !isConstant(input)));
  const outputs = members.filter((value) => usesOutside(value, web).length > 0);
  return operations > 1 && inputs.size + outputs.length <= CONVERSIONS_PER_OPERATION * operations;
}

function narrow(web: ReadonlySet<Value>, rewriter: Rewriter): void {
  const members = [...web];
  const inputs = byValue(members.flatMap(slotsOf).filter((slot) => !web.has(valueIn(slot))));
  const outputs = members.map((value) => usesOutside(value, web));
  for (const [input, slots] of inputs) {
    const type = withScalar(input.type, F16);
    rewriter.redirect(slots, input, () =>
      isConstant(input)
        ? converted(Op.F2F, input, type, rewriter.module.constants)
        : new Draft(Op.F2F, type, [input]).withFlags(0),
    );
  }
  for (const [index, value] of members.entries()) {
    const wide = value.type;
    value.type = withScalar(wide, F16);
    value.flags &= ~Flag.Relaxed;
    rewriter.redirect(outputs[index], value, () => new Draft(Op.F2F, wide, [value]));
  }
}

/** The operands that bring it 32-bit floats. */
function slotsOf(value: Value): Slot[] {
  if (isParam(value)) return value.join.jumps.map((user) => ({ user, index: value.index }));
  const user = value as Instruction;
  return user.operands.flatMap((operand, index) => (isWide(operand) ? { user, index } : []));
}

function inputsOf(value: Value): Value[] {
  return slotsOf(value).map(valueIn);
}

function consumersOf(value: Value): Value[] {
  return usesOf(value).map(consumerOf);
}

function usesOutside(value: Value, web: ReadonlySet<Value>): Use[] {
  return usesOf(value).filter((use) => !web.has(consumerOf(use)));
}
