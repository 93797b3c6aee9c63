/**
 * Adreno's shader core, which does not wait for its own arithmetic: the compiler fills the time with nops.
 *
 * The delay slots are from Mesa's `ir3_delay.c`. The recipes are assumed, and so is that the four generations are
 * alike.
 */

import type { EntryPoint, Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import { compile } from '../model/compile.ts';
import type { Form } from '../model/form.ts';
import { countOf, type Machine } from '../model/machine.ts';
import { Recipes, times } from '../model/recipes.ts';
import type { Metrics } from '../target.ts';

/** Three slots lie between two arithmetic instructions, and six before one of another unit. */
const ALU: Form = { latency: 4 };
const MOV: Form = { ...ALU };
const EARLY = [-3];
/** It needs its third source two cycles late. */
const MAD: Form = { ...ALU, readDelays: [0, 0, 2] };
const SFU: Form = { latency: 10, isInterlocked: true, readDelays: EARLY };
const MEMORY: Form = { latency: 10, isInterlocked: true, readDelays: EARLY, refuses: 'shared' };
const FLOW: Form = { readDelays: EARLY };

const RECIPES = new Recipes({
  alu: [ALU],
  fma: [MAD],
  imul: [ALU, MAD, MAD],
  'fclamp nclamp uclamp sclamp': times(2, ALU),
  fsign: times(3, ALU),
  special: [SFU],
  'varying flat_varying': { receive: [ALU] },
  // Attributes and outputs are in registers, and these are in the constant file.
  constant_read: [],
  'read write': [MEMORY],
  'barrier else repeat jump end': [FLOW],
  'if if+compare kill': [ALU, FLOW],
});

const CORE: Machine = {
  recipes: RECIPES,
  move: MOV,
  // Constants are in the constant file, of which an instruction reads one word.
  placeOf: () => 'literal',
  maxSharedSources: 1,
  modifiers: [Op.FNeg, Op.FAbs],
  saturates: true,
  minBits: 16,
  booleanBits: 16,
};

export function adrenoEstimate(module: Module, entry: EntryPoint): Metrics {
  const code = compile(module, entry, CORE);
  return {
    instructions: code.words,
    nops: code.nops,
    'non-nops': code.words - code.nops,
    mov: countOf(code, ({ form }) => form === MOV),
    full: Math.ceil(code.registers / 4),
    loops: code.loops,
  };
}
