/**
 * Apple's G13: a scalar machine with instructions of 2 to 10 bytes, and registers counted in halves.
 *
 * The sizes of instructions are from Mesa's `agx_opcodes.py`, and the immediates from `agx_minifloat.h`. The recipes
 * are assumed.
 */

import type { Constant } from '../../ir/constants.ts';
import type { EntryPoint, Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import { compile, waitsOf } from '../model/compile.ts';
import type { Form } from '../model/form.ts';
import { countOf, type Machine } from '../model/machine.ts';
import { Recipes, times } from '../model/recipes.ts';
import { peakBits } from '../model/registers.ts';
import type { Metrics } from '../target.ts';

const sized = (bytes: number): Form => ({ bytes });

/** These two have a form without their last two bytes, for plain sources. */
const FLOAT = sized(4);
const FMA = sized(6);
const UNARY = sized(6);
const BITOP = sized(6);
const INTEGER = sized(8);
const CMPSEL = sized(8);
const MOV_IMM = sized(6);
const GET_SR = sized(4);
const ITER = sized(8);
const STORE: Form = { bytes: 8, refuses: 'shared' };
const LOAD: Form = { bytes: 8, counter: { isInOrder: false } };
const TEXTURE: Form = { ...LOAD, refuses: 'shared' };
const FLOW = sized(6);
const SHORT = sized(2);

const RECIPES = new Recipes({
  alu: [UNARY],
  'fadd fsub fmul fscale fneg fabs f2f saturate': [FLOAT],
  fma: [FMA],
  'integer iadd+imul iadd+ishl': [INTEGER],
  'logic iand ior ixor inot': [BITOP],
  'compare select select+compare fmin fmax nmin nmax umin umax smin smax': [CMPSEL],
  'fclamp nclamp uclamp sclamp fsign': times(2, CMPSEL),
  sqrt: [UNARY, FLOAT],
  // The angle is brought to quarter turns, and the sine is the product of two steps.
  'sin cos': [FLOAT, UNARY, FLOAT, FLOAT, UNARY, UNARY, FLOAT],
  system_value: { receive: [GET_SR] },
  barycentric: [],
  'varying flat_varying': [ITER],
  'attribute read': [LOAD],
  // What the driver knows before a draw is in uniform registers.
  constant_read: [],
  'write output': [STORE],
  texture: [TEXTURE],
  barrier: [SHORT],
  kill: [FLOW],
  'if if+compare else end_if loop': [FLOW],
  jump: [MOV_IMM, FLOW],
  repeat: times(3, FLOW),
  end: [SHORT],
});

/** Integers of 8 bits, and floats with a sign, 3 bits of exponent and 4 of fraction. */
function isImmediate({ type, number }: Constant): boolean {
  if (type.kind !== 'float') return number < 256;
  const magnitude = Math.abs(number);
  const exponent = Math.max(Math.floor(Math.log2(magnitude)), -2);
  return exponent <= 4 && Number.isInteger(magnitude * 2 ** (4 - exponent));
}

const G13: Machine = {
  recipes: RECIPES,
  move: BITOP,
  loadConstant: MOV_IMM,
  placeOf: (constant) => (isImmediate(constant) ? 'inline' : 'register'),
  // Any float source can be 16 or 32 bits wide.
  modifiers: [Op.FNeg, Op.FAbs, Op.F2F],
  saturates: true,
  minBits: 16,
  booleanBits: 16,
};

const EXTENSION_BYTES = 2;
const WAIT_BYTES = 2;

export function agxEstimate(module: Module, entry: EntryPoint): Metrics {
  const code = compile(module, entry, G13);
  const waits = waitsOf(code);
  const bytes = countOf(code, ({ form, isModified }) => {
    const isExtended = isModified && (form === FLOAT || form === FMA);
    return (form.bytes ?? 0) + (isExtended ? EXTENSION_BYTES : 0);
  });
  return {
    instructions: code.words + waits,
    bytes: bytes + WAIT_BYTES * waits,
    halfregs: peakBits(code.ranges) / 16,
    loops: code.loops,
  };
}
