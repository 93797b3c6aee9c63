/** Which invocations a run has, and where they stand in their dispatch or draw. */
import { SUBGROUP_WIDTH } from '../../analysis/driver-state.ts';
import type { Bits, Data } from '../../ir/bits.ts';
import {
  builtInOf,
  type DecorationArgument,
  type DecorationKind,
  decorationNumber,
  findDecoration,
} from '../../ir/decorations.ts';
import type { EntryPoint, Func } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import { Effect, type OpInfo } from '../../ir/ops/op.ts';
import { hasWorkgroups, type ShaderStage, sharesOutputs } from '../../ir/stages.ts';
import type { Type } from '../../ir/types.ts';
import { hashText } from '../inputs/hash.ts';
import type { Inputs } from '../inputs/inputs.ts';
import { Abandoned, type Invocation } from './invocation.ts';
import type { Program } from './program.ts';
import type { Run } from './run.ts';

export const SUBGROUP_SIZE = 32;
export const QUAD_SIZE = 4;
const MAX_WORKGROUP_SIZE = 1024;
/** How many invocations of a subgroup run, in a stage that has no workgroup. */
const PARTIAL_SUBGROUP = 8;
const CHOSEN_INVOCATION = hashText('chosen invocation');

/** How a shader's invocations work together. Modules that are compared must be launched alike. */
export interface Cooperation {
  readonly quads: boolean;
  readonly subgroups: boolean;
  readonly workgroups: boolean;
  readonly atomics: boolean;
  /** No more than `SUBGROUP_SIZE`. A lowered shader may be made for one size. */
  readonly subgroupSize: number;
}

/** What to run: an entry point, or a function to call with generated arguments. */
export interface Subject {
  readonly program: Program;
  readonly func: Func;
  readonly entry: EntryPoint | undefined;
  readonly cooperation: Cooperation;
  /** For a stage in a pipeline: runs the stages before it. */
  readonly prepare?: (run: Run, stepLimit: number) => Feed;
  /** Has the last word on what can be seen of a run. */
  readonly finish?: (run: Run) => void;
}

/** Gives an input its value. `generated` makes the one that it would have in a stage alone. */
export type Feed = (invocation: Invocation, address: number, type: Type, generated: () => Bits) => Bits | undefined;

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

export class Launch {
  /** Undefined for a function. */
  readonly stage: ShaderStage | undefined;
  /** Of the workgroup. */
  size: readonly number[] = [1, 1, 1];
  isAlone = true;
  private readonly subject: Subject;
  private readonly inputs: Inputs;

  constructor(subject: Subject, inputs: Inputs) {
    this.stage = subject.entry?.stage;
    this.subject = subject;
    this.inputs = inputs;
  }

  /** Whether all invocations write one set of outputs. */
  get sharesOutputs(): boolean {
    return sharesOutputs(this.stage);
  }

  get subgroupSize(): number {
    return this.subject.cooperation.subgroupSize;
  }

  get invocationsPerWorkgroup(): number {
    return this.size[0] * this.size[1] * this.size[2];
  }

  /** The indices of the invocations to run: no more than can affect each other. */
  plan(globals: readonly Data[]): number[] {
    const { quads, subgroups, workgroups } = this.subject.cooperation;
    let count = subgroups ? PARTIAL_SUBGROUP : quads ? QUAD_SIZE : 1;
    if (this.stage === 'TessellationControl') count = this.mode('OutputVertices') ?? 1;
    if (!(count >= 1 && count <= MAX_WORKGROUP_SIZE)) throw new Abandoned('has a patch size out of range');
    if (hasWorkgroups(this.stage)) {
      this.size = this.workgroupSize(globals);
      count = this.invocationsPerWorkgroup;
      if (!(count >= 1 && count <= MAX_WORKGROUP_SIZE)) throw new Abandoned('has a workgroup size out of range');
      if (this.stage === 'GLCompute' && !(quads || subgroups || workgroups)) {
        return [this.inputs.index(CHOSEN_INVOCATION, count)];
      }
    }
    this.isAlone = count === 1;
    return Array.from({ length: count }, (_, index) => index);
  }

  declares(mode: DecorationKind): boolean {
    return this.modeArguments(mode) !== undefined;
  }

  /** The number that an execution mode takes. */
  mode(kind: DecorationKind): number | undefined {
    return this.modeArguments(kind)?.[0] as number | undefined;
  }

  /**
   * Moving a derivative past an atomic is valid, but changes the order in which the fragments of
   * a quad reach it. So where there are atomics, three of them only help.
   */
  startsAsHelper(index: number): boolean {
    const { atomics, subgroups } = this.subject.cooperation;
    return this.stage === 'Fragment' && atomics && !subgroups && index > 0;
  }

  private modeArguments(kind: DecorationKind): readonly DecorationArgument[] | undefined {
    return this.subject.entry && findDecoration(this.subject.entry, kind)?.args;
  }

  private workgroupSize(globals: readonly Data[]): number[] {
    const { program } = this.subject;
    const builtIn = program.module.globals
      .instructions()
      .find((inst) => inst.op !== Op.Variable && builtInOf(inst) === 'WorkgroupSize');
    if (builtIn !== undefined) return (program.valueIn(globals, builtIn) as readonly Data[]).map(Number);
    const declared = this.modeArguments('LocalSizeId') ?? this.modeArguments('LocalSize') ?? [1, 1, 1];
    return declared.map((arg) => Number(typeof arg === 'object' ? program.valueIn(globals, arg) : arg));
  }
}
