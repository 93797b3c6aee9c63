/**
 * Adreno's shader core, which does not wait for its own arithmetic: the compiler fills the time with nops.
 *
 * The delay slots are from Mesa's `ir3_delay.c`. The recipes follow the code that Turnip writes for a6xx, and
 * the older generations are assumed to lack only its preamble.
 */

import type { EntryPoint, Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import type { Form } from '../model/form.ts';
import type { Machine } from '../model/machine.ts';
import { Recipes, times } from '../model/recipes.ts';
import { schedule } from '../model/schedule.ts';
import { translate } from '../model/translate.ts';
import type { Metrics } from '../target.ts';

/** Three slots lie between two arithmetic instructions, and six before one of another unit. */
const ALU: Form = { latency: 4 };
const EARLY = [-3];
/** It needs its third source two cycles late. */
const MAD: Form = { ...ALU, readDelays: [0, 0, 2] };
const SFU: Form = { latency: 10, isInterlocked: true, readDelays: EARLY };
const MEMORY: Form = { latency: 10, isInterlocked: true, readDelays: EARLY, refuses: 'shared' };
const FLOW: Form = { readDelays: EARLY };

const RECIPES = new Recipes({
  alu: [ALU],
  'fma fadd+fmul fsub+fmul': [MAD],
  imul: [ALU, MAD, MAD],
  'fclamp nclamp uclamp sclamp': times(2, ALU),
  fsign: times(3, ALU),
  special: [SFU],
  'varying flat_varying': { receive: [ALU] },
  // Attributes and outputs are in registers, and these are in the constant file.
  constant_read: [],
  'read write': { readsRows: true, once: [MEMORY] },
  'barrier if jump_if else repeat jump kill end': [FLOW],
});

const CORE: Machine = {
  recipes: RECIPES,
  move: ALU,
  // Constants are in the constant file.
  placeOf: () => 'inline',
  maxSharedSources: 2,
  modifiers: [Op.FNeg, Op.FAbs],
  saturates: true,
  minBits: 16,
  booleanBits: 16,
};

export function adrenoEstimate(gpuId: number): (module: Module, entry: EntryPoint) => Metrics {
  const machine: Machine = gpuId < 600 ? CORE : { ...CORE, preamble: 'all reads' };
  return (module, entry) => {
    const code = translate(module, entry, machine);
    const { words, nops } = schedule(code, machine);
    return { instructions: words, nops, 'non-nops': words - nops, loops: code.loops };
  };
}
