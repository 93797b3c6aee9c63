/** An error loses its properties on the way out of a worker, so it travels as data. */
import { messageOf } from '../../src/compile/faults.ts';
import { BurnishError, type Place } from '../../src/ir/error.ts';

export interface Problem {
  readonly reason: string;
  readonly place?: Place;
}

export type Outcome<T> =
  { readonly value: T; readonly problem?: never } | { readonly value?: never; readonly problem: Problem };

export async function outcomeOf<T>(work: () => T | Promise<T>): Promise<Outcome<T>> {
  try {
    return { value: await work() };
  } catch (error) {
    return { problem: problemOf(error) };
  }
}

export function problemOf(error: unknown): Problem {
  return error instanceof BurnishError ? { reason: error.reason, place: error.place } : { reason: messageOf(error) };
}
