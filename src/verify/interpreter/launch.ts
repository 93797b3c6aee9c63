import type { Data } from '../../ir/bits.ts';
import { builtInOf, type DecorationArgument, type DecorationKind, findDecoration } from '../../ir/decorations.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { EntryPoint } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import { hasWorkgroups, type ShaderStage, sharesOutputs } from '../../ir/stages.ts';
import { hashText, mix } from '../inputs/hash.ts';
import type { Inputs } from '../inputs/inputs.ts';
import { Abandoned } from './abandoned.ts';
import type { SharedRole } from './isolated-memory.ts';
import type { ProgramMap } from './program-map.ts';

export const SUBGROUP_SIZE = 32;
export const QUAD_SIZE = 4;
const MAX_WORKGROUP_SIZE = 1024;
/** How many invocations of a subgroup run, in a stage that has no workgroup. */
const PARTIAL_SUBGROUP = 8;
const USUAL_COORDINATE = 64;
const MAX_COORDINATE = 2 ** 14;
const WORKGROUP = hashText('WorkgroupId');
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

/** Runs in the place of the invocations that an input chooses: the next one of their workgroup, or the next workgroup. */
export type Rival = 'invocation' | 'workgroup';

/** What decides the invocations of a run. */
export interface Launchable {
  readonly program: ProgramMap;
  /** Undefined for a function. */
  readonly entry: EntryPoint | undefined;
  readonly cooperation: Cooperation;
  readonly rival?: Rival;
  /** Present if it may run in isolation. */
  readonly sharedRoles?: ReadonlyMap<Instruction, SharedRole>;
}

export class Launch {
  /** Undefined for a function. */
  readonly stage: ShaderStage | undefined;
  /** Of the workgroup. */
  size: readonly number[] = [1, 1, 1];
  isAlone = true;
  private readonly subject: Launchable;
  private readonly inputs: Inputs;

  constructor(subject: Launchable, inputs: Inputs) {
    this.stage = subject.entry?.stage;
    this.subject = subject;
    this.inputs = inputs;
  }

  /** Whether all invocations write one set of outputs. */
  get sharesOutputs(): boolean {
    return sharesOutputs(this.stage);
  }

  /** Of a shared variable, if it runs in isolation. */
  isolatedRole(variable: Instruction): SharedRole | undefined {
    return this.inputs.recipe.isIsolated ? this.subject.sharedRoles?.get(variable) : undefined;
  }

  get rival(): Rival | undefined {
    return this.subject.rival;
  }

  /** A dispatch of one workgroup has no other. */
  get isRivalReal(): boolean {
    return this.rival !== 'workgroup' || this.workgroupCount(0) > 1;
  }

  /** Of the one invocation of a workgroup that runs, if they cannot affect each other. */
  get loneIndex(): number {
    const count = this.invocationsPerWorkgroup;
    return (this.inputs.index(CHOSEN_INVOCATION, count) + Number(this.rival === 'invocation')) % count;
  }

  workgroupId(axis: number): number {
    const id = this.coordinate(mix(WORKGROUP, axis));
    return axis === 0 && this.rival === 'workgroup' ? (id + 1) % this.workgroupCount(0) : id;
  }

  workgroupCount(axis: number): number {
    return this.coordinate(mix(WORKGROUP, axis)) + 1 + this.coordinate(mix(WORKGROUP, axis + 3));
  }

  /** Of a workgroup in its dispatch, or a quad in its target. */
  coordinate(key: number): number {
    return this.inputs.index(key, MAX_COORDINATE, USUAL_COORDINATE);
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
      const { isIsolated } = this.inputs.recipe;
      if (this.stage === 'GLCompute' && !(quads || subgroups) && (isIsolated || !workgroups)) return [this.loneIndex];
      if (isIsolated && count > SUBGROUP_SIZE) {
        const first = this.loneIndex - (this.loneIndex % SUBGROUP_SIZE);
        this.isAlone = false;
        return Array.from({ length: Math.min(SUBGROUP_SIZE, count - first) }, (_, lane) => first + lane);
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
