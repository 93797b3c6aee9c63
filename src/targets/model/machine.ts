/** The machine code that the cost models count. It is never run, so it keeps only what costs something. */

import type { Constant } from '../../ir/constants.ts';
import type { OpInfo } from '../../ir/ops/op.ts';
import type { Form } from './form.ts';
import type { PreambleReach } from './preamble.ts';
import type { Recipes } from './recipes.ts';

/** What selection and scheduling need to know of a GPU. */
export interface Machine {
  readonly recipes: Recipes;
  /** Copies a value or a constant to a register. */
  readonly move: Form;
  /** Brings in a constant that no instruction can hold. `move` by default. */
  readonly loadConstant?: Form;
  /** Whether a constant is loaded only once. */
  readonly keepsConstants?: boolean;
  /** An instruction holds any number of inline constants, but one literal. */
  placeOf(constant: Constant): 'inline' | 'literal' | 'register';
  /** The ports that a literal takes. */
  readonly literalPorts?: number;
  /** How many scalar registers and literals one vector instruction can read. */
  readonly maxSharedSources?: number;
  /** The ops that a float instruction applies to its sources for nothing. */
  readonly modifiers: readonly OpInfo[];
  /** Whether a float instruction can clamp its result to [0, 1]. */
  readonly saturates: boolean;
  /** Whether one instruction computes all lanes of a vector. */
  readonly hasVectors?: boolean;
  /** Whether a run-time index into a small local array becomes selects. */
  readonly selectsElements?: boolean;
  readonly preamble?: PreambleReach;
  /** The least that a value takes of the register file, and what a boolean takes. */
  readonly minBits: number;
  readonly booleanBits: number;
}

/** One lane of a value. */
export class Register {
  /** What it takes of the register file, if it is not scalar. */
  readonly bits: number;
  readonly isScalar: boolean;
  /** Several for a phi, and none for what the hardware loads before the shader starts. */
  readonly writers: MachineInstruction[] = [];
  /** The registers that must lie in a row with it, if an instruction reads or writes them as one. */
  row: readonly Source[] | undefined = undefined;
  private sharedWith: Register = this;

  constructor(bits: number, isScalar: boolean) {
    this.bits = bits;
    this.isScalar = isScalar;
  }

  /** The one that stands for all registers that have been coalesced with this. */
  get home(): Register {
    let register: Register = this;
    while (register.sharedWith !== register) {
      register.sharedWith = register.sharedWith.sharedWith;
      register = register.sharedWith;
    }
    return register;
  }

  coalesceWith(other: Register): void {
    this.home.sharedWith = other.home;
  }
}

export type Source = Register | Constant;

export interface MachineInstruction {
  readonly form: Form;
  readonly sources: readonly Source[];
  readonly results: readonly Register[];
  /** It keeps its place among the others that reach memory. */
  readonly isAccess: boolean;
  /** It stays even if nothing reads its results. */
  readonly hasEffect: boolean;
  readonly hasLiteral: boolean;
  /** It negates a source, saturates, or the like, which can take a longer encoding. */
  isModified: boolean;
}

export interface Block {
  instructions: MachineInstruction[];
  /** The innermost loop around it. */
  readonly loop: Loop | undefined;
}

export interface Loop {
  readonly outer: Loop | undefined;
}

export interface Program {
  /** In the order in which they lie in memory. */
  readonly blocks: readonly Block[];
  readonly loops: number;
}

/** No instruction, but a reader that keeps its sources live. */
export const KEEP: Form = { ports: [0], bytes: 0 };

export function isRegister(source: Source): source is Register {
  return source instanceof Register;
}

export function isVector(source: Source): boolean {
  return isRegister(source) && !source.isScalar;
}

export function instructionsOf({ blocks }: Program): MachineInstruction[] {
  return blocks.flatMap((block) => block.instructions);
}

export function lengthOf(program: Program): number {
  return countOf(program, ({ form }) => form !== KEEP);
}

export function countOf({ blocks }: Program, weight: (inst: MachineInstruction) => number | boolean): number {
  let count = 0;
  for (const block of blocks) for (const inst of block.instructions) count += Number(weight(inst));
  return count;
}
