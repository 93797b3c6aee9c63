/**
 * Apple's G13: a scalar machine with instructions of 2 to 10 bytes.
 *
 * The sizes and the recipes follow the code that Honeykrisp writes.
 */

import type { EntryPoint, Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import type { Form } from '../model/form.ts';
import { countOf, lengthOf, type Machine } from '../model/machine.ts';
import { Recipes, type RecipeTable, times } from '../model/recipes.ts';
import { translate } from '../model/translate.ts';
import { waitsOf } from '../model/waits.ts';
import type { Metrics } from '../target.ts';

const sized = (bytes: number): Form => ({ bytes });

const FLOAT = sized(6);
const FMA = sized(8);
const UNARY = sized(4);
const BITOP = sized(6);
const INTEGER = sized(8);
const CMPSEL = sized(8);
const MOV_IMM = sized(6);
const GET_SR = sized(4);
const ITER = sized(8);
const STORE: Form = { bytes: 8, refuses: 'shared' };
const VARY: Form = { bytes: 4, refuses: 'shared' };
const LOAD: Form = { bytes: 8, counter: { isInOrder: false } };
const TEXTURE: Form = { ...LOAD, refuses: 'shared' };
const FLOW = sized(6);
const SHORT = sized(2);

const ALL_STAGES: RecipeTable = {
  alu: [UNARY],
  'fadd fsub fmul fscale fneg fabs f2f saturate': [FLOAT],
  'fma fadd+fmul fsub+fmul': [FMA],
  'integer iadd+imul iadd+ishl isub+ishl': [INTEGER],
  'iand ior ixor inot': [BITOP],
  'compare select select+compare logic and+compare or+compare fmin fmax nmin nmax umin umax smin smax': [CMPSEL],
  'fclamp nclamp uclamp sclamp': times(2, CMPSEL),
  sqrt: [UNARY, FLOAT],
  // The angle is brought to quarter turns, and the sine is the product of two steps.
  'sin cos': [FLOAT, UNARY, FLOAT, FLOAT, UNARY, UNARY, FLOAT],
  system_value: { receive: [GET_SR] },
  barycentric: [],
  'varying flat_varying': [ITER],
  // A vertex out of range reads zeros.
  attribute: { once: [CMPSEL, INTEGER, LOAD], receive: [CMPSEL] },
  output: { send: [VARY] },
  read: [LOAD],
  // What the driver knows before a draw is in uniform registers.
  constant_read: [],
  write: { readsRows: true, once: [STORE, SHORT] },
  'shared_read shared_write': { readsRows: true, once: [STORE] },
  texture: { readsRows: true, once: [TEXTURE] },
  barrier: [SHORT],
  kill: [FLOW],
  'if if+compare else end_if loop jump_if jump_if+compare': [FLOW],
  jump: [MOV_IMM, FLOW],
  repeat: times(2, FLOW),
  end: [SHORT],
};

const G13: Machine = {
  recipes: new Recipes(ALL_STAGES),
  move: BITOP,
  // What is too long for an immediate gets a uniform register.
  placeOf: () => 'inline',
  // Any float source can be 16 or 32 bits wide.
  modifiers: [Op.FNeg, Op.FAbs, Op.F2F, Op.Not],
  saturates: true,
  selectsElements: true,
  preamble: 'certain reads',
  minBits: 16,
  booleanBits: 16,
};

/** It leaves its colours in registers, for a part that the driver adds. */
const FRAGMENTS: Machine = { ...G13, recipes: new Recipes({ ...ALL_STAGES, output: { readsRows: true } }) };

const WAIT_BYTES = 2;

export function agxEstimate(module: Module, entry: EntryPoint): Metrics {
  const code = translate(module, entry, entry.stage === 'Fragment' ? FRAGMENTS : G13);
  const waits = waitsOf(code);
  const bytes = countOf(code, ({ form }) => form.bytes ?? 0);
  return {
    instructions: lengthOf(code) + waits,
    bytes: bytes + WAIT_BYTES * waits,
    loops: code.loops,
  };
}
