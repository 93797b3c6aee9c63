import type { Data } from '../../ir/bits.ts';
import type { CellMemory } from './memory.ts';
import type { RunState } from './run-state.ts';
import type { Thread } from './thread.ts';

/** One compiled instruction. `pc` has already moved past it. */
export type Step = (invocation: Invocation) => void;

/** Runs each step of a run, so as to look at it. `pc` is the step's own. */
export interface Stepper {
  step(invocation: Invocation, pc: number, step: Step): void;
}

/** An op that invocations run together. It is given all that reached it together, in order. */
export type Collective = (group: readonly Invocation[]) => void;

/** The state of one thread. Shaders do not recurse, so each value of the module has one register. */
export class Invocation implements Thread {
  readonly run: RunState;
  readonly index: number;
  readonly registers: Data[];
  pc = 0;
  /**
   * The open calls, each as the address to return to and the register for the result, and the open
   * loops, each as its address and iteration. Invocations are converged if these and `pc` are equal.
   */
  readonly path: number[] = [];
  isRunning = false;
  waitingFor: Collective | undefined = undefined;
  isHelper = false;
  /** What the last `return` gave. */
  returned: Data = undefined;
  effects = 0;
  barriers = 0;
  /** How many vertices it has emitted to each stream. */
  readonly emitted: number[] = [];
  readonly memories = new Map<string, CellMemory>();

  constructor(run: RunState, index: number, registers: Data[]) {
    this.run = run;
    this.index = index;
    this.registers = registers;
  }

  label(name: string): string {
    return this.run.launch.isAlone ? name : `invocation ${this.index} ${name}`;
  }

  kill(): void {
    this.isHelper = true;
    this.isRunning = false;
  }

  /** Negative if this one is behind `other` in the program, 0 if they are converged. */
  compareTo(other: Invocation): number {
    for (let i = 0; ; i++) {
      const order = (this.path[i] ?? this.pc) - (other.path[i] ?? other.pc);
      if (order !== 0 || (i >= this.path.length && i >= other.path.length)) return order;
    }
  }
}
