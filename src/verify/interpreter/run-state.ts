/** What the steps of one run read and change. */
import type { Data } from '../../ir/bits.ts';
import type { Value } from '../../ir/value.ts';
import type { Inputs } from '../inputs/inputs.ts';
import { Abandoned } from './abandoned.ts';
import { Driver } from './driver.ts';
import type { FloatObserver } from './float-observer.ts';
import { Launch, type Launchable } from './launch.ts';
import type { ObservedMemory } from './memory.ts';
import type { ProgramMap } from './program-map.ts';
import { Storage } from './storage.ts';
import type { Feed, Surroundings, Thread, Traffic } from './thread.ts';

const MAX_MOVED = 2 ** 24;
export const MOVES_TOO_MUCH = 'moves more data than the interpreter can follow';

export class RunState implements Surroundings {
  readonly program: ProgramMap;
  readonly inputs: Inputs;
  readonly floats: FloatObserver | undefined;
  readonly launch: Launch;
  readonly storage: Storage;
  readonly driver: Driver;
  readonly observed = new Map<string, ObservedMemory>();
  /** For each region of the program, 0 until it is entered, then 1 more than the index of the last invocation to enter. */
  readonly reached: Uint32Array;
  /** For each region that it has entered, after how many steps it first did. */
  readonly arrivals: number[] = [];
  steps = 0;
  traffic: Traffic | undefined = undefined;
  feed: Feed | undefined = undefined;
  /** A hash of the branches taken. */
  route = 0;
  /** The scalars of the large arrays that it has moved. Counted apart from its steps, since a translation may add such moves. */
  moved = 0;
  /** The first undefined behaviour that it went on from, with an undefined result. */
  fault: string | undefined = undefined;
  /** Whether it had a fault, or would have for some choice of its undefined values. */
  mayHaveFaulted = false;
  /** The values that it has replaced. */
  readonly forcings = new Set<Data>();
  /** The variables that it read before it set them. */
  readonly uninitialized = new Set<Value>();
  /** The variables in registers that it set to an undefined value. */
  readonly givenUndefined = new Set<Value>();

  constructor(subject: Launchable, regions: number, inputs: Inputs, floats: FloatObserver | undefined) {
    this.program = subject.program;
    this.inputs = inputs;
    this.floats = floats;
    this.reached = new Uint32Array(regions);
    this.launch = new Launch(subject, inputs);
    this.storage = new Storage(this);
    this.driver = new Driver(this.program.driverSetup);
  }

  enter(region: number, invocation: number): void {
    if (this.reached[region] === 0) this.arrivals[region] = this.steps;
    this.reached[region] = invocation + 1;
    this.route = (Math.imul(this.route, 31) + region) | 0;
  }

  /** Call before the scalars are moved. */
  move(scalars: number): void {
    this.moved = Math.min(this.moved + scalars, MAX_MOVED);
    if (this.moved === MAX_MOVED) throw new Abandoned(MOVES_TOO_MUCH);
  }

  noteFault(what: string, isCertain: boolean): void {
    this.mayHaveFaulted = true;
    if (isCertain) this.fault ??= what;
  }

  /** Adds an effect, such as an emitted vertex, to an invocation's trace. Gives its name there. */
  record(invocation: Thread, effect: string, contents: ObservedMemory): string {
    const name = invocation.label(`effect ${invocation.effects++} (${effect})`);
    this.observed.set(name, contents);
    return name;
  }
}
