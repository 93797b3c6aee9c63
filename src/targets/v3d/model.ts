/**
 * The QPU of V3D 4.2: each word has an add unit, a multiply unit and a signal.
 *
 * Latencies and a branch's delay slots are from Mesa's `qpu_schedule.c`, small immediates from `qpu_pack.c`, and the
 * registers from `vir_register_allocate.c`. The recipes, and the costs of a thread switch, a spill and a fill, are
 * assumed.
 */

import type { Constant } from '../../ir/constants.ts';
import type { EntryPoint, Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import { compile } from '../model/compile.ts';
import type { Form } from '../model/form.ts';
import { countOf, type Machine } from '../model/machine.ts';
import { Recipes, times } from '../model/recipes.ts';
import { spillsOf } from '../model/registers.ts';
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

const RECIPES = new Recipes(
  {
    'alu lanes': [ADD],
    'fmul fscale': [MUL],
    'iadd isub f2f materialize': [EITHER],
    imul: [MUL, MUL],
    'fneg fclamp nclamp uclamp sclamp iabs': [ADD, ADD],
    fsign: times(5, ADD),
    special: [SFU],
    // The unit takes half turns between -1/2 and 1/2, and the sign is mended afterwards.
    sin: [MUL, ADD, ADD, SFU, ADD, ADD, ADD],
    cos: [MUL, ADD, ADD, ADD, SFU, ADD, ADD, ADD],
    // Flags are set, then moves are made on them.
    compare: [ADD, EITHER, EITHER],
    'select select+compare': [ADD, EITHER, EITHER],
    attribute: { receive: [ADD] },
    system_value: { receive: [EITHER] },
    flat_varying: { receive: [LDVARY, EITHER] },
    varying: { receive: [LDVARY, MUL, ADD] },
    output: { send: [ADD] },
    constant_read: { receive: [LDUNIF] },
    read: { ...ACCESS, receive: [LDTMU] },
    write: { ...ACCESS, once: [...ACCESS.once, ADD] },
    texture: { send: [EITHER], once: [CONFIGURE, CONFIGURE, THRSW], receive: [LDTMU] },
    query: { receive: [LDUNIF] },
    barrier: [ADD, ...SWITCH],
    kill: [ADD, ADD],
    // Lanes wait by the number of the block at which they go on.
    'if if+compare': [ADD, EITHER, ADD, ...JUMP],
    'else repeat': [EITHER, ADD, ...JUMP],
    'end_if loop': [ADD, EITHER],
    jump: [ADD, EITHER],
    end: SWITCH,
  },
  { 'if if+compare': [ADD, ...JUMP], 'else repeat jump': JUMP, 'end_if loop': [] },
);

const READS_UNIFORM = new Set([LDUNIF, CONFIGURE, BRANCH]);

function isSmallImmediate({ type, bits, number }: Constant): boolean {
  const integer = Number(bits) | 0;
  const exponent = type.kind === 'float' ? Math.log2(number) : Number.NaN;
  return (integer >= -16 && integer <= 15) || (Number.isInteger(exponent) && exponent >= -8 && exponent <= 7);
}

const QPU: Machine = {
  recipes: RECIPES,
  move: EITHER,
  loadConstant: LDUNIF,
  placeOf: (constant) => (isSmallImmediate(constant) ? 'literal' : 'register'),
  literalPorts: SIGNAL_PORT,
  modifiers: [Op.FAbs],
  saturates: false,
  minBits: 32,
  booleanBits: 32,
};

/** Two threads have 64 registers each, and four have 32. Each also has five accumulators that hold any value. */
const REGISTERS = { 2: 64 + 5, 4: 32 + 5 };
/** The address and the data are written, the thread is switched with two slots, and the write is awaited. */
const SPILL_WORDS = 6;
/** The same without the data, and with the answer read in place of the wait. */
const FILL_WORDS = 5;

export function v3dEstimate(module: Module, entry: EntryPoint): Metrics {
  const code = compile(module, entry, QPU);
  const { spills, fills } = spillsOf(code.ranges, 32 * REGISTERS[2]);
  const instructions = code.words + SPILL_WORDS * spills + FILL_WORDS * fills;
  return {
    instructions,
    threads: code.registers <= REGISTERS[4] ? 4 : 2,
    loops: code.loops,
    uniforms: countOf(code, ({ form }) => READS_UNIFORM.has(form)) + spills + fills,
    'max-temps': code.registers,
    spills,
    fills,
    'sfu-stalls': code.stalls,
    'inst-and-stalls': instructions + code.stalls,
    nops: code.nops + countOf(code, ({ form }) => form === NOP) + 2 * (spills + fills),
  };
}
