import { signedValue } from '../../../ir/bits.ts';
import type { Constant } from '../../../ir/constants.ts';
import type { Value } from '../../../ir/value.ts';
import type { Type } from './types.ts';

/** When an expression's value is known: in the text, when the pipeline is made, or when it runs. */
export const Phase = { Const: 0, Override: 1, Runtime: 2 } as const;
export type Phase = (typeof Phase)[keyof typeof Phase];

/** What an expression comes to. */
export class Operand {
  readonly type: Type;
  /** A constant in the const phase, and perhaps in a later one: `let x = 1` is not a const-expression. */
  readonly value: Value;
  readonly phase: Phase;
  /** Of a reference into a vector. `value` points to the vector, or if this is empty, to a lane chosen at run time. */
  readonly swizzle: readonly number[] | undefined;
  /** Of an abstract const-expression: what it was last converted to. A literal is met, and converted, many times. */
  converted: Operand | undefined = undefined;

  constructor(type: Type, value: Value, phase: Phase = Phase.Runtime, swizzle?: readonly number[]) {
    this.type = type;
    this.value = value;
    this.phase = phase;
    this.swizzle = swizzle;
  }

  /** The lanes of a scalar or vector const-expression. None in a later phase. */
  get knownLanes(): number[] {
    return this.phase === Phase.Const ? numbersOf(this.value as Constant, this.type) : [];
  }
}

/** The lanes of a scalar or vector constant. */
export function numbersOf(constant: Constant, type: Type): number[] {
  const lanes = type.kind === 'vector' ? constant.parts : [constant];
  return lanes.map((lane) => (type.class === 'i' ? Number(signedValue(lane.bits, lane.type.width)) : lane.number));
}

export function latestPhase(operands: readonly Operand[]): Phase {
  let phase: Phase = Phase.Const;
  for (let i = 0; i < operands.length; i++) if (operands[i].phase > phase) phase = operands[i].phase;
  return phase;
}
