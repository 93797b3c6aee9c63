/**
 * Intel's execution unit in SIMD8, which waits for results by itself. Memory is reached by messages.
 *
 * The recipes follow the code that ANV writes for Gen9.
 */

import { gatherInfo } from '../../analysis/shader-info.ts';
import type { EntryPoint, Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import type { ShaderStage } from '../../ir/stages.ts';
import type { Form } from '../model/form.ts';
import { countOf, lengthOf, type Machine } from '../model/machine.ts';
import { Recipes, times } from '../model/recipes.ts';
import { translate } from '../model/translate.ts';
import type { Metrics } from '../target.ts';

const ALU: Form = {};
const THREE_SOURCES: Form = { refuses: 'literals' };
const SEND: Form = {};

/** A message to the URB carries eight registers: two slots. */
const SLOTS_PER_WRITE = 2;

/** Those of a vertex before its varyings: flags and the position. */
const HEADER_SLOTS = 2;

const MESSAGE = { readsRows: true, once: [SEND] };

function machineFor(gen: number, hasVectors: boolean, stage: ShaderStage): Machine {
  const recipes = new Recipes({
    alu: [ALU],
    'fma fadd+fmul fsub+fmul fmix bitfield_insert ubitfield_extract sbitfield_extract': [THREE_SOURCES],
    'fclamp nclamp uclamp sclamp ceil': [ALU, ALU],
    'fsign ufind_msb sfind_msb': times(3, ALU),
    'umul_high smul_high': [ALU, ALU],
    // The multiplier takes 32 by 16 bits, except on Gen8 and Gen9.
    imul: times(gen === 8 || gen === 9 ? 1 : 3, ALU),
    // Attributes, system values and pushed constants are in registers when the thread starts.
    constant_read: [],
    flat_varying: { receive: [ALU] },
    varying: { receive: gen >= 11 ? [THREE_SOURCES, THREE_SOURCES] : [ALU] },
    output: stage === 'TessellationControl' ? MESSAGE : { readsRows: true },
    'read write': MESSAGE,
    // The header of a vertex, and the handle that its last message needs.
    end: stage === 'Fragment' ? [] : times(5, ALU),
    barrier: [ALU, SEND, ALU],
    kill: [ALU, ALU],
    'if jump_if else end_if repeat jump': [ALU],
  });
  return {
    recipes,
    move: ALU,
    placeOf: () => 'literal',
    modifiers: [Op.FNeg, Op.FAbs],
    saturates: true,
    selectsElements: true,
    hasVectors,
    keepsConstants: true,
    minBits: 32,
    booleanBits: 32,
  };
}

export function intelEstimate(gen: number, isScalar: boolean): (module: Module, entry: EntryPoint) => Metrics {
  return (module, entry) => {
    const code = translate(module, entry, machineFor(gen, !isScalar, entry.stage));
    const lastSends = lastSendsOf(module, entry);
    return {
      instructions: lengthOf(code) + lastSends,
      loops: code.loops,
      sends: countOf(code, ({ form }) => form === SEND) + lastSends,
    };
  };
}

/** A thread ends with a message, which its last output can be. */
function lastSendsOf(module: Module, entry: EntryPoint): number {
  const { locations } = gatherInfo(module, entry).outputsWritten;
  if (entry.stage === 'Fragment') return Math.max(locations.size, 1);
  const makesVertices = ['Vertex', 'TessellationEvaluation', 'Geometry'].includes(entry.stage);
  return makesVertices ? Math.ceil((HEADER_SLOTS + locations.size) / SLOTS_PER_WRITE) : 1;
}
