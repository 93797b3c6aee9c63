/**
 * The QPU of V3D 4.2: each word has an add unit, a multiply unit and a signal.
 *
 * Latencies and a branch's delay slots are from Mesa's `qpu_schedule.c`, and small immediates from `qpu_pack.c`. The
 * recipes follow the code that V3DV writes.
 */

import type { Constant } from '../../ir/constants.ts';
import type { EntryPoint, Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import type { ShaderStage } from '../../ir/stages.ts';
import type { Form } from '../model/form.ts';
import { lengthOf, type Machine } from '../model/machine.ts';
import { Recipes, type RecipeTable, times } from '../model/recipes.ts';
import { peakOf } from '../model/registers.ts';
import { schedule } from '../model/schedule.ts';
import { translate } from '../model/translate.ts';
import type { Metrics } from '../target.ts';

const [ADD_PORT, MUL_PORT, SIGNAL_PORT] = [1, 2, 4];

const ADD: Form = { ports: [ADD_PORT] };
const MUL: Form = { ports: [MUL_PORT] };
/** Moves, and integer sums and differences. */
const EITHER: Form = { ports: [MUL_PORT, ADD_PORT] };
const SFU: Form = { ports: [ADD_PORT], latency: 2, isInterlocked: true };
const LDUNIF: Form = { ports: [SIGNAL_PORT] };
const LDVARY: Form = { ports: [SIGNAL_PORT] };
const LDTMU: Form = { ports: [SIGNAL_PORT] };
/** Hands a uniform to the texture unit or the tile buffer. */
const CONFIGURE: Form = { ports: [SIGNAL_PORT] };
/** Other threads run while memory answers. The switch comes after two delay slots. */
const THRSW: Form = { ports: [SIGNAL_PORT], latency: 3 };
const BRANCH: Form = {};
const NOP: Form = {};

const JUMP = [BRANCH, ...times(3, NOP)];
/** A switch of threads whose delay slots stay empty. */
const SWITCH = [{ ...THRSW, latency: 1 }, NOP, NOP];
const ACCESS = { send: [EITHER], once: [LDUNIF, EITHER, THRSW] };

const GENERAL: RecipeTable = {
  'alu lanes': [ADD],
  'fmul fscale': [MUL],
  'iadd isub f2f materialize': [EITHER],
  imul: [MUL, MUL],
  'fclamp nclamp uclamp sclamp iabs': [ADD, ADD],
  fsign: times(5, ADD),
  special: [SFU],
  // The unit takes half turns between -1/2 and 1/2, and the sign is mended afterwards.
  sin: [MUL, ADD, ADD, SFU, ADD, ADD, ADD],
  cos: [MUL, ADD, ADD, ADD, SFU, ADD, ADD, ADD],
  // Flags are set, then moves are made on them.
  select: [EITHER, EITHER],
  logic: [EITHER, EITHER, ADD],
  attribute: { receive: [ADD] },
  system_value: { receive: [EITHER] },
  'varying flat_varying': { receive: [LDVARY, MUL, ADD] },
  output: { send: [ADD] },
  constant_read: { receive: [LDUNIF] },
  read: { ...ACCESS, receive: [LDTMU] },
  write: { ...ACCESS, once: [...ACCESS.once, ADD] },
  texture: { send: [EITHER], once: [CONFIGURE, CONFIGURE, THRSW], receive: [LDTMU] },
  cube_texture: { send: [MUL, EITHER], once: [ADD, ADD, SFU, CONFIGURE, CONFIGURE, THRSW], receive: [LDTMU] },
  query: { receive: [LDUNIF] },
  barrier: [ADD, ...SWITCH],
  kill: [ADD, ADD],
  // Lanes wait by the number of the block at which they go on.
  if: [EITHER, EITHER, ADD, ...JUMP],
  'else repeat': [EITHER, ADD, ...JUMP],
  'end_if loop': [ADD, EITHER, EITHER],
  jump_if: [EITHER, EITHER, ADD],
  jump: [ADD, EITHER],
};

const UNIFORM: RecipeTable = { 'if else repeat jump jump_if': JUMP, 'end_if loop': [] };

function isSmallImmediate({ type, bits, number }: Constant): boolean {
  const integer = Number(bits) | 0;
  const exponent = type.kind === 'float' ? Math.log2(number) : Number.NaN;
  return (integer >= -16 && integer <= 15) || (Number.isInteger(exponent) && exponent >= -8 && exponent <= 7);
}

function qpuWith(stage: RecipeTable): Machine {
  return {
    recipes: new Recipes({ ...GENERAL, ...stage }, UNIFORM),
    move: EITHER,
    loadConstant: LDUNIF,
    placeOf: (constant) => (isSmallImmediate(constant) ? 'literal' : 'register'),
    literalPorts: SIGNAL_PORT,
    modifiers: [Op.FAbs],
    saturates: false,
    minBits: 32,
    booleanBits: 32,
  };
}

const MACHINES: Readonly<Partial<Record<ShaderStage, Machine>>> = {
  // It also takes its position to the viewport.
  Vertex: qpuWith({ end: [SFU, ...times(3, MUL), ...times(8, ADD), ...SWITCH] }),
  // Its last switch of threads has the colours in its delay slots.
  Fragment: qpuWith({ output: { send: [EITHER] } }),
};
const OTHER_STAGES = qpuWith({ end: [...SWITCH, ...SWITCH] });

/** The share of the instructions that could join a word and do not, for want of read ports or accumulators. Fitted. */
const FAILED_PAIRS = 0.3;

export function v3dEstimate(module: Module, entry: EntryPoint): Metrics {
  const machine = MACHINES[entry.stage] ?? OTHER_STAGES;
  const code = translate(module, entry, machine);
  const { words, nops, stalls } = schedule(code, machine);
  const instructions = words + Math.round(FAILED_PAIRS * (lengthOf(code) + nops - words));
  return { instructions, loops: code.loops, 'max-temps': peakOf(code), 'inst-and-stalls': instructions + stalls };
}
