import { Census } from '../src/stats/census.ts';
import { sum } from './table.ts';

export interface Size {
  /** In function bodies, a callee counting once for each call. */
  readonly instructions: number;
  /** Without debug information. */
  readonly bytes: number;
}

export function sizeOf(binary: Uint8Array): Size {
  const census = new Census(binary);
  return { instructions: sum(census.roots, (root) => census.countsOf(root).instructions), bytes: census.codeBytes };
}
