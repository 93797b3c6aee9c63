/** Compiles what follows each instruction of a program in a trace. */
import type { Data } from '../../ir/bits.ts';
import { decorationNumber } from '../../ir/decorations.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Param } from '../../ir/join.ts';
import { partOf } from '../../ir/ops/evaluators.ts';
import * as Op from '../../ir/ops/index.ts';
import { Effect, type Evaluator, type OpInfo } from '../../ir/ops/op.ts';
import { vectorOf } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import type { Program } from '../interpreter/program.ts';
import { tintOf } from '../interpreter/texture.ts';
import { ControlFollower } from './follow-control.ts';
import { followMemory, fromLatestChoice } from './follow-memory.ts';
import {
  dotFormula,
  flattened,
  type Scalar,
  scalarFormula,
  scalarTypesOf,
  shaped,
  type Term,
  wholeFormula,
} from './terms.ts';
import type { Follow, Followers, Shadow } from './trace.ts';

/** They move parts about, as their last operand says if it is an index or their first if it is a condition. */
const MOVES = new Set<OpInfo>([
  ...[Op.Construct, Op.Extract, Op.Insert, Op.Shuffle, Op.Transpose, Op.CopyLogical],
  ...[Op.ExtractDynamic, Op.InsertDynamic],
]);
const PRODUCTS = new Set<OpInfo>([Op.MatVec, Op.VecMat, Op.MatMul]);
const TEXEL_READS = new Set<OpInfo>([Op.Sample, Op.SampleLod, Op.SampleProj, Op.SampleProjLod, Op.Fetch, Op.ImageRead]);

export function followersOf(program: Program): Followers {
  const control = new ControlFollower(program);
  const early = program.instructions.map((inst) => control.follow(inst));
  const late = program.instructions.map((inst, pc) =>
    early[pc] === undefined ? (followMemory(inst, program) ?? followValue(inst, program)) : undefined,
  );
  const globals = program.module.globals.instructions().flatMap((inst) => {
    if (inst.op === Op.SpecConstant) return followSpecialization(inst, program);
    return inst.op.evaluator === undefined ? [] : (followValue(inst, program) ?? []);
  });
  const params = program.module.functions.flatMap(({ params }) => params);
  return { globals: [...globals, followArguments(params, program)], early, late };
}

function followSpecialization(inst: Instruction, program: Program): Follow {
  const result = program.slotOf(inst);
  const id = decorationNumber(inst, 'SpecId');
  return (shadow) => {
    const value = shadow.invocation.registers[result] as Scalar;
    if (id === undefined || value === undefined || !inst.type.isScalar) return;
    shadow.invocation.run.inputs.specialization(id, inst.type, value);
    shadow.registers[result] = fromLatestChoice(shadow, inst.type, value);
  };
}

/** At the start, only the params of a function that is called from outside have values. */
function followArguments(params: readonly Param[], program: Program): Follow {
  const plain = params.filter(({ type }) => type.isScalarOrVector);
  return (shadow) => {
    const { invocation } = shadow;
    for (const param of plain) {
      const slot = program.slotOf(param);
      if (invocation.registers[slot] === undefined) continue;
      const choices = invocation.run.storage.choicesOfArgument(invocation, param);
      let lane = 0;
      shadow.registers[slot] = shaped(param.type, () => {
        const choice = choices[lane++];
        return choice && shadow.add({ kind: 'input', choice }, choice.type, choice.bits, [], []);
      });
    }
  };
}

function followValue(inst: Instruction, program: Program): Follow | undefined {
  const { op, type, operands } = inst;
  if (op === Op.Variable) return undefined;
  const slots = program.slotsOf(operands);
  const result = program.slotOf(inst);
  const isComputed = op.evaluator !== undefined && [inst, ...operands].every(({ type }) => type.kind !== 'pointer');
  const termsOf = isComputed ? computed(inst, slots, result) : unmodelled(inst, slots, result);
  return (shadow) => {
    const { registers } = shadow;
    let isFixed = isComputed;
    for (let i = 0; isFixed && i < slots.length; i++) isFixed = registers[slots[i]] === undefined;
    registers[result] = isFixed || type.specLength !== undefined ? undefined : termsOf(shadow);
  };
}

type TermsOf = (shadow: Shadow) => Data;

function computed(inst: Instruction, slots: readonly number[], result: number): TermsOf {
  const { op, type } = inst;
  if (MOVES.has(op) || (op === Op.Select && !type.isScalarOrVector)) return moved(inst, slots);
  if (PRODUCTS.has(op)) return byDotProduct(inst, slots, result);
  return op.lanewise && type.isScalarOrVector ? byLane(inst, slots, result) : whole(inst, slots, result);
}

function moved(inst: Instruction, slots: readonly number[]): TermsOf {
  const evaluate = (inst.op.evaluator as Evaluator)(inst);
  const chooser = inst.op === Op.Select ? 0 : inst.op.has(Effect.MayFault) ? slots.length - 1 : -1;
  return (shadow) => {
    if (chooser >= 0) shadow.observe(shadow.registers[slots[chooser]]);
    return evaluate(slots.map((slot, at) => (at === chooser ? shadow.invocation : shadow).registers[slot]));
  };
}

function byLane({ op, type, operands, literals }: Instruction, slots: readonly number[], result: number): TermsOf {
  const types = operands.map((operand) => operand.type.scalar);
  const origin = { kind: 'computed', formula: scalarFormula(op, type.scalar, types, literals) } as const;
  const laneOf = (shadow: Shadow, lane: number): Data => {
    const values = shadow.invocation.registers;
    const args = new Array<Scalar>(slots.length);
    const sources = new Array<Term | undefined>(slots.length);
    let isFixed = true;
    for (let i = 0; i < slots.length; i++) {
      args[i] = partOf(values[slots[i]], lane) as Scalar;
      sources[i] = shadow.termOf(partOf(shadow.registers[slots[i]], lane));
      if (sources[i] !== undefined) isFixed = false;
    }
    if (isFixed) return undefined;
    return shadow.add(origin, type.scalar, partOf(values[result], lane) as Scalar, args, sources, lane);
  };
  return (shadow) => {
    let lane = 0;
    return type.lanes === 1 ? laneOf(shadow, 0) : shaped(type, () => laneOf(shadow, lane++));
  };
}

/** Each scalar of a matrix product depends on one row and one column alone. */
function byDotProduct({ op, type, operands }: Instruction, slots: readonly number[], result: number): TermsOf {
  const { count } = operands[0].type;
  const rows = op === Op.VecMat ? 1 : operands[0].type.element.lanes;
  const origin = { kind: 'computed', formula: dotFormula(vectorOf(type.scalar, count)) } as const;
  const factorsIn = (registers: readonly Data[], lane: number): Scalar[] => {
    const left = registers[slots[0]];
    const column = op === Op.MatVec ? registers[slots[1]] : partOf(registers[slots[1]], Math.floor(lane / rows));
    const factors = new Array<Data>(2 * count);
    for (let i = 0; i < count; i++) {
      factors[i] = partOf(partOf(left, i), lane % rows);
      factors[count + i] = partOf(column, i);
    }
    return factors as Scalar[];
  };
  return (shadow) => {
    const values = shadow.invocation.registers;
    const results = flattened(values[result], type);
    let lane = -1;
    return shaped(type, () => {
      const sources = factorsIn(shadow.registers, ++lane).map(shadow.termOf, shadow);
      return shadow.add(origin, type.scalar, results[lane], factorsIn(values, lane), sources, lane);
    });
  };
}

function whole(inst: Instruction, slots: readonly number[], result: number): TermsOf {
  const origin = { kind: 'computed', formula: wholeFormula(inst.op, inst) } as const;
  const types = scalarTypesOf(inst.type);
  return (shadow) => {
    const values = shadow.invocation.registers;
    const args = scalarsIn(values, inst.operands, slots);
    const sources = scalarsIn(shadow.registers, inst.operands, slots).map(shadow.termOf, shadow);
    const results = flattened(values[result], inst.type);
    let lane = -1;
    return shaped(inst.type, () => shadow.add(origin, types[++lane], results[lane], args, sources, lane));
  };
}

/** Textures, derivatives, subgroup operations, effects and all else. */
function unmodelled(inst: Instruction, slots: readonly number[], result: number): TermsOf {
  const { op, type, operands } = inst;
  return (shadow) => {
    const { registers: values, run } = shadow.invocation;
    if (op.has(Effect.Writes) || !type.isScalarOrVector)
      for (const slot of slots) shadow.observe(shadow.registers[slot]);
    if (!type.isScalarOrVector) return undefined;
    const sources = scalarsIn(shadow.registers, operands, slots).flatMap((index) => shadow.termOf(index) ?? []);
    const args = sources.map((source) => source.value);
    let lane = -1;
    return shaped(type, () => {
      const value = partOf(values[result], ++lane) as Scalar;
      if (TEXEL_READS.has(op)) {
        const choice = tintOf(run.inputs, partOf(values[slots[0]], 0) as number, lane, type.scalar);
        return shadow.add({ kind: 'input', choice }, type.scalar, value, args, sources);
      }
      const input =
        type.isScalar && (op.isOpaque || !op.has(Effect.Convergent)) && fromLatestChoice(shadow, type, value);
      if (typeof input === 'number') return input;
      // A broadcast or a vote often gives an invocation its own value back.
      const same = op.has(Effect.SeesLanes) ? sources.find((source) => source.value === value) : undefined;
      if (same !== undefined || sources.length === 0) return same?.index;
      return shadow.add({ kind: 'opaque' }, type.scalar, value, args, sources);
    });
  };
}

function scalarsIn(registers: readonly Data[], operands: readonly Value[], slots: readonly number[]): Scalar[] {
  const scalars: Scalar[] = [];
  for (let i = 0; i < slots.length; i++) flattened(registers[slots[i]], operands[i].type, scalars);
  return scalars;
}
