/**
 * RDNA 2 in waves of 64. What all invocations agree on, other than floats, runs on the scalar unit.
 *
 * Inline constants are from Mesa's `aco_ir.h` and `aco_validate.cpp`. The start of a vertex shader is set from the real
 * compiler's shortest ones. The other recipes and the latencies are assumed.
 */

import { gatherInfo } from '../../analysis/shader-info.ts';
import type { Constant } from '../../ir/constants.ts';
import type { EntryPoint, Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import type { ShaderStage } from '../../ir/stages.ts';
import type { Form } from '../model/form.ts';
import type { Machine, MachineInstruction, Program } from '../model/machine.ts';
import { countOf, isVector } from '../model/machine.ts';
import { Recipes, type RecipeTable, times } from '../model/recipes.ts';
import { peakOf } from '../model/registers.ts';
import { schedule } from '../model/schedule.ts';
import { translate } from '../model/translate.ts';
import { waitsOf } from '../model/waits.ts';
import type { Metrics } from '../target.ts';

const unit = (bytes: number, latency: number): Form => ({ bytes, latency, isInterlocked: true });

const VOP2 = unit(4, 5);
const VOP3 = unit(8, 5);
/** Short where it can add to its third source in place. */
const FMA = unit(4, 5);
const TRANSCENDENTAL = unit(4, 10);
const SALU: Form = { ...unit(4, 2), isScalar: true };
/** On the masks that hold a boolean for each invocation. */
const MASK = unit(4, 2);
const LGKM = { isInOrder: false };
const SMEM: Form = { ...unit(8, 30), isScalar: true, counter: LGKM };
const LDS: Form = { ...unit(8, 20), refuses: 'shared', counter: LGKM };
const VMEM: Form = { ...unit(8, 320), refuses: 'shared', counter: { isInOrder: true } };
const EXPORT: Form = { ...unit(8, 1), refuses: 'shared' };
const SOPP = unit(4, 1);

const GENERAL: RecipeTable = {
  alu: [VOP2],
  'fma fadd+fmul fsub+fmul': [FMA],
  'imul umul_high smul_high ldexp bitfield_insert ubitfield_extract sbitfield_extract': [VOP3],
  'fclamp nclamp uclamp sclamp saturate': [VOP3],
  'iadd+iadd iadd+ishl ishl+iadd ior+ior ior+iand ior+ishl ixor+ixor iadd+ixor': [VOP3],
  'fmin+fmin fmax+fmax umin+umin umax+umax smin+smin smax+smax': [VOP3],
  'fsign iabs isign': [VOP2, VOP3],
  'ufind_msb sfind_msb': times(3, VOP2),
  logic: [MASK],
  special: [TRANSCENDENTAL],
  'sin cos': [VOP2, TRANSCENDENTAL],
  lanes: [VOP3, VOP3],
  varying: { receive: [VOP2, VOP2] },
  flat_varying: { receive: [VOP2] },
  descriptor: { receive: [SMEM] },
  constant_read: [SMEM],
  'read write': { readsRows: true, once: [VMEM] },
  'shared_read shared_write': [LDS],
  // The face and the coordinates on it are the shader's to find.
  cube_texture: [...times(4, VOP3), TRANSCENDENTAL, FMA, FMA, VMEM],
  output: [EXPORT],
  barrier: [SOPP, SOPP],
  kill: [MASK, SOPP, MASK],
  'if else jump_if': [MASK, SOPP],
  'end_if loop': [MASK],
  jump: [MASK, SOPP, MASK],
  repeat: [SOPP, MASK],
};

const UNIFORM: RecipeTable = {
  'integer logic compare': [SALU],
  float_compare: [VOP2],
  ubo_read: [SMEM],
  'if else jump jump_if repeat': [SOPP],
  'end_if loop': [],
};

const INLINE_FLOATS = new Set([0.5, 1, 2, 4, Math.fround(1 / (2 * Math.PI))]);

function isInline({ type, bits, number }: Constant): boolean {
  const integer = Number(bits) | 0;
  return (integer >= -16 && integer <= 64) || (type.kind === 'float' && INLINE_FLOATS.has(Math.abs(number)));
}

function machineWith(stage: RecipeTable): Machine {
  return {
    recipes: new Recipes({ ...GENERAL, ...stage }, UNIFORM),
    move: VOP2,
    placeOf: (constant) => (isInline(constant) ? 'inline' : 'literal'),
    maxSharedSources: 2,
    modifiers: [Op.FNeg, Op.FAbs],
    saturates: true,
    selectsElements: true,
    minBits: 32,
    booleanBits: 0,
  };
}

const MACHINES: Readonly<Partial<Record<ShaderStage, Machine>>> = {
  // A vertex shader is also the primitive shader: it asks for room, and exports the triangles.
  // The length of that is set by what ACO makes of the shortest vertex shaders.
  Vertex: machineWith({
    start: [...times(8, SALU), ...times(6, SOPP), ...times(6, VOP3), EXPORT, ...times(4, MASK)],
    attribute: [SMEM, VMEM],
    end: [SOPP],
  }),
  Fragment: machineWith({ start: [SALU], end: [SOPP] }),
};
const OTHER_STAGES = machineWith({ end: [SOPP] });

const MOST_VGPRS = 256;
/** For the primitive and the index of the vertex. */
const VERTEX_VGPRS = 2;
/** The mask of live lanes is saved, widened to whole quads, and restored. */
const WHOLE_QUAD_MODE = 3;

export function amdEstimate(module: Module, entry: EntryPoint): Metrics {
  const machine = MACHINES[entry.stage] ?? OTHER_STAGES;
  const code = translate(module, entry, machine);
  // The scheduler spends only registers that cost no occupancy, so what counts is the need before it.
  const vgprs = peakOf(code) + (entry.stage === 'Vertex' ? VERTEX_VGPRS : 0);
  const { words } = schedule(code, machine);
  const info = gatherInfo(module, entry);
  const extras = waitsOf(code) + clausesOf(code) + (info.usesDerivatives ? WHOLE_QUAD_MODE : 0);
  return {
    instructions: words + extras,
    VGPRs: Math.min(vgprs, MOST_VGPRS),
    'Code Size': countOf(code, bytesOf) + 4 * extras,
    Outputs: info.outputsWritten.locations.size,
    'Patch Outputs': info.outputsWritten.patchLocations.size,
  };
}

function bytesOf({ form, sources, isModified, hasLiteral }: MachineInstruction): number {
  // The short encoding has no modifiers, and room for one source that is not a vector register.
  const isShort = (): boolean =>
    !isModified && sources.filter((source) => !isVector(source)).length <= 1 && (form !== FMA || isVector(sources[2]));
  const isPromoted = (form === VOP2 || form === FMA || form === TRANSCENDENTAL) && !isShort();
  return (isPromoted ? 8 : (form.bytes ?? 0)) + (hasLiteral ? 4 : 0);
}

/** An `s_clause` stands before each run of two or more accesses of one unit. */
function clausesOf({ blocks }: Program): number {
  let clauses = 0;
  for (const { instructions } of blocks) {
    for (const [index, { form }] of instructions.entries()) {
      const isFirst = instructions[index - 1]?.form !== form && instructions[index + 1]?.form === form;
      if (isFirst && (form === SMEM || form === VMEM)) clauses++;
    }
  }
  return clauses;
}
