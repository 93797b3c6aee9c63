/**
 * One execution of a program on one input.
 *
 * Invocations take turns, each running until it ends or needs the others. That order is one that
 * a GPU may choose, and no valid rewrite of a single invocation's code can change its outcome, so
 * even a shader with data races compares equal to its optimized form.
 */

import type { Data } from '../../ir/bits.ts';
import type { Func } from '../../ir/module.ts';
import { BOOL, I32 } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import type { Inputs } from '../inputs/inputs.ts';
import { Abandoned, ENDLESS } from './abandoned.ts';
import type { FloatObserver } from './float-observer.ts';
import { Invocation, type Stepper } from './invocation.ts';
import type { Launchable } from './launch.ts';
import { CellMemory, describeCell, Pointer } from './memory.ts';
import type { Program } from './program.ts';
import { RunState } from './run-state.ts';
import type { Feed, Traffic } from './thread.ts';

const MAX_SPECIALIZED_LENGTH = 2 ** 20;
/** The name of the memory that says how an invocation ended. */
export const STATUS = 'status';
const STATUS_FIELDS = ['discarded', 'number of effects'];

/** What to run: an entry point, or a function to call with generated arguments. */
export interface Subject extends Launchable {
  readonly program: Program;
  readonly func: Func;
  readonly traffic?: Traffic;
  /** For a stage in a pipeline: runs the stages before it. */
  readonly prepare?: (run: Run, stepLimit: number) => Feed;
  /** Has the last word on what can be seen of a run. */
  readonly finish?: (run: Run) => void;
}

/** Those who look into one run. */
export interface Probes {
  readonly floats?: FloatObserver;
  readonly stepper?: Stepper;
}

export class Run extends RunState {
  declare readonly program: Program;
  invocations: readonly Invocation[] = [];
  /** Why it stopped early, if it did. */
  abandoned: string | undefined = undefined;
  private readonly stepLimit: number;
  private readonly stepper: Stepper | undefined;

  constructor(subject: Subject, inputs: Inputs, stepLimit: number, { floats, stepper }: Probes = {}) {
    super(subject, subject.program.regions.length, inputs, floats);
    this.stepLimit = stepLimit;
    this.stepper = stepper;
    this.traffic = subject.traffic;
    try {
      this.feed = subject.prepare?.(this, stepLimit);
      this.execute(subject.func);
      subject.finish?.(this);
    } catch (thrown) {
      if (!(thrown instanceof Abandoned)) throw thrown;
      this.abandoned = thrown.reason;
    }
  }

  private execute(func: Func): void {
    const { program, launch } = this;
    const common = new Invocation(this, 0, program.registers.slice());
    const lengthOf = (length: Value): number => arrayLength(program.valueIn(common.registers, length));
    program.layouts.specialize(lengthOf);
    for (const step of program.commonGlobals) step(common);
    program.specializedLengths.forEach(lengthOf);
    const invocations = launch.plan(common.registers).map((index) => this.start(func, index, common));
    this.invocations = invocations;
    for (let group = invocations; group.length > 0; group = convergedAtEarliest(invocations)) {
      group[0].waitingFor?.(group);
      for (const invocation of group) this.resume(invocation);
    }
    for (const invocation of invocations) this.finish(func, invocation);
  }

  private start(func: Func, index: number, common: Invocation): Invocation {
    const { program } = this;
    const invocation = new Invocation(this, index, common.registers.slice());
    for (const step of program.ownGlobals) step(invocation);
    for (const param of func.params) {
      invocation.registers[program.slotOf(param)] = this.storage.argument(invocation, param);
    }
    const start = program.labelOf(func.body);
    invocation.pc = start.pc;
    this.enter(start.region, index);
    invocation.isHelper = this.launch.startsAsHelper(index);
    return invocation;
  }

  private resume(invocation: Invocation): void {
    const { program, inputs, stepper } = this;
    const code = inputs.recipe.forced === undefined ? program.code : program.forcingCode;
    invocation.waitingFor = undefined;
    invocation.isRunning = true;
    while (invocation.isRunning) {
      if (++this.steps > this.stepLimit) throw new Abandoned(ENDLESS);
      const pc = invocation.pc++;
      if (stepper === undefined) code[pc](invocation);
      else stepper.step(invocation, pc, code[pc]);
    }
  }

  private finish(func: Func, invocation: Invocation): void {
    const status = new CellMemory(describeStatus);
    status.write(0, BOOL, Number(invocation.isHelper));
    status.write(1, I32, invocation.effects);
    this.observed.set(invocation.label(STATUS), status);
    if (invocation.isHelper) return;
    this.storage.publish(invocation);
    if (func.returnType.kind === 'void' || invocation.returned instanceof Pointer) return;
    const result = new CellMemory(func.returnType.isComposite ? describeCell : () => '');
    new Pointer(result, 0, this.program.layouts.packed(func.returnType)).store(invocation.returned);
    this.observed.set(invocation.label('result'), result);
  }
}

function describeStatus(address: number): string {
  return `: ${STATUS_FIELDS[address]}`;
}

/** Those that wait at the earliest point. No other invocation can still arrive there. */
function convergedAtEarliest(invocations: readonly Invocation[]): Invocation[] {
  let group: Invocation[] = [];
  for (const invocation of invocations) {
    if (invocation.waitingFor === undefined) continue;
    const order = group.length === 0 ? 0 : invocation.compareTo(group[0]);
    if (order < 0) group = [];
    if (order <= 0) group.push(invocation);
  }
  return group;
}

function arrayLength(data: Data): number {
  const length = Number(data);
  if (length > 0 && length <= MAX_SPECIALIZED_LENGTH) return length;
  throw new Abandoned('is specialized to an array length out of range');
}
