/** What those who supply a shader's memory and inputs see of an invocation, and of its run. */
import type { Bits, Data } from '../../ir/bits.ts';
import type { Type } from '../../ir/types.ts';
import type { Inputs } from '../inputs/inputs.ts';
import type { Launch } from './launch.ts';
import type { CellMemory, ObservedMemory, Pointer } from './memory.ts';
import type { ProgramMap } from './program-map.ts';

export interface Thread {
  readonly run: Surroundings;
  /** Its place in the workgroup, patch or quad. */
  readonly index: number;
  readonly registers: readonly Data[];
  /** It writes no outputs and no external memory. */
  readonly isHelper: boolean;
  /** Its inputs, outputs and ray data, by name. */
  readonly memories: Map<string, CellMemory>;
  /** How many effects it has put in the trace. */
  effects: number;
  /** The address of its next step. */
  readonly pc: number;
  /** How often it has waited for its whole workgroup. */
  readonly barriers: number;
  /** Tells what it owns from what other invocations do. */
  label(name: string): string;
}

export interface Surroundings {
  readonly program: ProgramMap;
  readonly inputs: Inputs;
  readonly launch: Launch;
  /** All that can be seen of the run, by names that are the same for every module. */
  readonly observed: Map<string, ObservedMemory>;
  readonly feed: Feed | undefined;
}

/** Stands between the invocations and their memory. */
export interface Traffic {
  through(pointer: Pointer, invocation: Thread): Pointer;
}

/** Gives an input its value. `generated` makes the one that it would have in a stage alone. */
export type Feed = (invocation: Thread, address: number, type: Type, generated: () => Bits) => Bits | undefined;
