/** An error loses its properties on the way out of a worker, so it travels as data. */
import { messageOf } from '../../src/compile/faults.ts';
import { BurnishError, NotLoaded, type Place } from '../../src/ir/error.ts';

export interface Problem {
  readonly reason: string;
  readonly place?: Place;
  /** Set if the fault is in the pass list: the names that may have been meant, each with the list that it would make. */
  readonly repairs?: readonly { readonly name: string; readonly list: string }[];
  /** Something could not be fetched, so another try may go better. */
  readonly isNotLoaded?: boolean;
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
  if (error instanceof NotLoaded) return { reason: error.reason, isNotLoaded: true };
  return error instanceof BurnishError ? { reason: error.reason, place: error.place } : { reason: messageOf(error) };
}
