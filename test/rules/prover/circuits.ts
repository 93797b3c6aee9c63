/**
 * The arithmetic that is costly to reason about. Most rules only move signs and operands around it, so a proof is
 * first tried as a sketch, in which a circuit is any function that obeys its laws. Each law is proved in its turn.
 */
import { bitVector, type Script, type Term } from './terms.ts';

export interface Circuit {
  readonly name: string;
  readonly operandWidths: readonly number[];
  readonly width: number;
  /** Its first two operands may be swapped. */
  readonly commutes?: boolean;
  exact(...operands: Term[]): Term;
  laws?(result: Term, ...operands: Term[]): Term[];
}

export type Wiring = (circuit: Circuit, ...operands: Term[]) => Term;

export const exactly: Wiring = (circuit, ...operands) => circuit.exact(...operands);

export function sketching(script: Script): Wiring {
  return ({ name, operandWidths, width, commutes, laws }, ...operands) => {
    const unknown = script.declare(
      [name, ...operandWidths, width].join('.'),
      bitVector(width),
      operandWidths.map(bitVector),
    );
    const result = [unknown, ...operands];
    const [a, b, ...rest] = operands;
    if (commutes) script.assume(['=', result, [unknown, b, a, ...rest]], ...(laws?.(result, b, a, ...rest) ?? []));
    script.assume(...(laws?.(result, ...operands) ?? []));
    return result;
  };
}
