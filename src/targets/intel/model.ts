/**
 * Intel's execution unit in SIMD8, where a 32-bit value takes one register. Memory is reached by messages.
 *
 * The latency of math is from Mesa's `brw_schedule_instructions.cpp`, and the size of a URB write from
 * `emit_urb_writes`. The recipes, the other latencies and the number of free registers are assumed.
 */

import { gatherInfo } from '../../analysis/shader-info.ts';
import type { EntryPoint, Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import { compile } from '../model/compile.ts';
import type { Form } from '../model/form.ts';
import { countOf, type Machine } from '../model/machine.ts';
import { Recipes, times } from '../model/recipes.ts';
import { spillsOf } from '../model/registers.ts';
import type { Metrics } from '../target.ts';

const ALU: Form = { latency: 14, isInterlocked: true };
const THREE_SOURCES: Form = { ...ALU, refuses: 'literals' };
const MATH: Form = { latency: 16, isInterlocked: true };
const SEND: Form = { latency: 200, isInterlocked: true };
const FLOW: Form = {};

/** Of 128, one holds the thread's header and one is kept for the messages that spill. */
const REGISTERS = 126;
/** A message to the URB carries eight registers: two slots. */
const SLOTS_PER_WRITE = 2;

const MESSAGE = { send: [ALU], once: [SEND] };

function machineFor(gen: number, hasVectors: boolean, sendsEachOutput: boolean): Machine {
  const recipes = new Recipes({
    alu: [ALU],
    'fma fmix bitfield_insert ubitfield_extract sbitfield_extract': [THREE_SOURCES],
    'fclamp nclamp uclamp sclamp select select+compare ceil': [ALU, ALU],
    'fsign ufind_msb sfind_msb': times(3, ALU),
    'umul_high smul_high': [ALU, ALU],
    // The multiplier takes 32 by 16 bits, except on Gen8 and Gen9.
    imul: times(gen === 8 || gen === 9 ? 1 : 3, ALU),
    'special udiv sdiv umod srem smod': [MATH],
    // Attributes, system values and pushed constants are in registers when the thread starts.
    constant_read: [],
    flat_varying: { receive: [ALU] },
    varying: { receive: gen >= 11 ? [THREE_SOURCES, THREE_SOURCES] : [ALU] },
    output: sendsEachOutput ? MESSAGE : { send: [ALU] },
    'read write': MESSAGE,
    barrier: [ALU, SEND, FLOW],
    kill: [ALU, FLOW],
    'if if+compare': [ALU, FLOW],
    'else end_if repeat jump': [FLOW],
  });
  return {
    recipes,
    move: ALU,
    placeOf: () => 'literal',
    modifiers: [Op.FNeg, Op.FAbs],
    saturates: true,
    hasVectors,
    minBits: 32,
    booleanBits: 32,
  };
}

export function intelEstimate(gen: number, isScalar: boolean): (module: Module, entry: EntryPoint) => Metrics {
  const sendingEach = machineFor(gen, !isScalar, true);
  const sendingLast = machineFor(gen, !isScalar, false);
  return (module, entry) => {
    const sendsEach = entry.stage === 'Fragment' || entry.stage === 'TessellationControl';
    const code = compile(module, entry, sendsEach ? sendingEach : sendingLast);
    const { locations, builtIns } = gatherInfo(module, entry).outputsWritten;
    const slots = locations.size + builtIns.size;
    // A thread ends with a message, which its last output can be.
    const lastSends = sendsEach ? Number(slots === 0) : Math.max(Math.ceil(slots / SLOTS_PER_WRITE), 1);
    const { spills, fills } = spillsOf(code.ranges, 32 * REGISTERS);
    return {
      instructions: code.words + lastSends + spills + fills,
      loops: code.loops,
      spills,
      fills,
      sends: countOf(code, ({ form }) => form === SEND) + lastSends,
    };
  };
}
