/** Compiles a module to one list of steps, in program order, over dense registers. */

import { SUBGROUP_WIDTH } from '../../analysis/driver-state.ts';
import { decorationNumber } from '../../ir/decorations.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import { Effect, type OpInfo } from '../../ir/ops/op.ts';
import type { Region } from '../../ir/region.ts';
import { typesNamedBy } from '../../ir/type-references.ts';
import type { Value } from '../../ir/value.ts';
import { withForcing } from './forcing.ts';
import type { Step } from './invocation.ts';
import { type Cooperation, SUBGROUP_SIZE } from './launch.ts';
import { ProgramMap } from './program-map.ts';
import { compileInstruction } from './semantics/index.ts';
import { StageSlots } from './slots.ts';

const CALL_WEIGHT = 4;

export class Program extends ProgramMap {
  readonly code: Step[] = [];
  /** The globals that have one value for all invocations, and those that each makes for itself. */
  readonly commonGlobals: Step[] = [];
  readonly ownGlobals: Step[] = [];
  readonly regions: Region[] = [];
  /** For each region, how many it holds with itself, counting each call as a few. */
  readonly sizes: number[] = [];
  readonly ops = new Set<OpInfo>();
  /** The lengths of its arrays that are not literals. One out of range makes it invalid, whether or not it is reached. */
  readonly specializedLengths: readonly Value[];
  /** The union of its instructions' flags. */
  flags = 0;
  private weight = 0;
  private forcing: readonly Step[] | undefined = undefined;

  /** Programs that are compared, or that feed each other, must have the same `stageSlots`. */
  constructor(module: Module, stageSlots = new StageSlots()) {
    super(module, stageSlots);
    const own = new Set<Value>();
    for (const inst of module.globals.instructions()) {
      if (inst.op === Op.Variable || inst.operands.some((operand) => own.has(operand))) own.add(inst);
      (own.has(inst) ? this.ownGlobals : this.commonGlobals).push(compileInstruction(inst, this));
    }
    for (const func of module.functions) this.compileRegion(func.body);
    this.specializedLengths = specializedLengthsOf([...module.globals.instructions(), ...this.instructions]);
  }

  /** The code for an input that has forced values. */
  get forcingCode(): readonly Step[] {
    this.forcing ??= withForcing(this.code, this);
    return this.forcing;
  }

  private compileRegion(region: Region): void {
    const label = this.labelOf(region);
    label.pc = this.code.length;
    label.region = this.regions.push(region) - 1;
    this.sizes.push(0);
    const start = this.weight++;
    for (let inst = region.first; inst !== undefined; inst = inst.next) {
      if (inst.op === Op.Call) this.weight += CALL_WEIGHT;
      this.ops.add(inst.op);
      this.instructions.push(inst);
      this.flags |= inst.flags;
      this.code.push(compileInstruction(inst, this));
      if (inst.op.isConstruct) this.compileConstruct(inst);
    }
    this.sizes[label.region] = this.weight - start;
  }

  private compileConstruct(construct: Instruction): void {
    const depth = this.loopDepth;
    if (construct.op === Op.Loop) this.loopDepth++;
    for (const region of construct.regions) this.compileRegion(region);
    this.loopDepth = depth;
    this.labelOf(construct.target).pc = this.code.length;
  }
}

export function cooperationOf(programs: readonly Program[]): Cooperation {
  const uses = (test: (op: OpInfo) => boolean): boolean => programs.some(({ ops }) => [...ops].some(test));
  const sharesMemory = ({ module }: Program): boolean => module.variables().some(({ type }) => type.mode === 'shared');
  const sizes = programs.flatMap(({ module }) =>
    module.entryPoints.map((entry) => decorationNumber(entry, SUBGROUP_WIDTH) ?? SUBGROUP_SIZE),
  );
  return {
    subgroupSize: Math.min(SUBGROUP_SIZE, ...sizes),
    quads: uses((op) => op.has(Effect.Convergent) && !op.has(Effect.SeesLanes | Effect.Fence)),
    subgroups: uses((op) => op.has(Effect.SeesLanes) && !op.has(Effect.Reads)),
    workgroups: uses((op) => op === Op.ControlBarrier) || programs.some(sharesMemory),
    atomics: uses((op) => op.name.startsWith('atomic_')),
  };
}

function specializedLengthsOf(values: readonly Value[]): Value[] {
  const types = new Set(values.map(({ type }) => type));
  for (const type of types) for (const named of typesNamedBy(type)) types.add(named);
  return [...types].flatMap(({ specLength }) => specLength ?? []);
}
