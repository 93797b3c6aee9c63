/** Where the outcomes of two runs on one input are not the same bits. */
import { type Bits, floatFormat } from '../ir/bits.ts';
import type { Type } from '../ir/types.ts';
import type { ObservedMemory } from './interpreter/memory.ts';
import { type Run, STATUS } from './interpreter/run.ts';

export interface Place {
  /** Of the memory. */
  readonly name: string;
  readonly memory: ObservedMemory;
  readonly address: number;
  readonly type: Type;
}

export interface Mismatch extends Place {
  readonly before: Bits;
  readonly after: Bits | undefined;
}

export function placeName({ name, memory, address }: Place): string {
  return name + memory.describe(address);
}

/** What a run leaves at a place that another run may have been the only one to write. */
export function valueAt(run: Run, { name, memory, address, type }: Place): Bits | undefined {
  const own = run.observed.get(name);
  return (own === undefined ? memory.untouched() : own).read(address, type) as Bits | undefined;
}

/** Anything may stand where `before` leaves an undefined value. */
export function findMismatches(before: Run, after: Run): Mismatch[] {
  const mismatches: Mismatch[] = [];
  for (const run of [before, after]) {
    for (const [name, memory] of run.observed) {
      const done = run === after ? before.observed.get(name)?.written : undefined;
      for (const [address, type] of memory.written) {
        if (done?.get(address)?.width === type.width) continue;
        const place = { name, memory, address, type };
        const expected = valueAt(before, place);
        const actual = valueAt(after, place);
        if (expected === undefined || expected === actual || (isNan(expected, type) && isNan(actual, type))) continue;
        mismatches.push({ ...place, before: expected, after: actual });
      }
    }
  }
  return mismatches;
}

interface Definedness {
  /** The memories in which a run wrote undefined values. */
  readonly partlyUndefined: Set<string>;
  readonly hasDefined: boolean;
  /** Whether it wrote something, but only NaNs and undefined values. */
  readonly isBlank: boolean;
}

export function definednessOf({ observed }: Run): Definedness {
  const partlyUndefined = new Set<string>();
  let [hasNaN, hasNumber] = [false, false];
  for (const [name, memory] of observed) {
    if (name.endsWith(STATUS)) continue;
    for (const [address, type] of memory.written) {
      const bits = memory.read(address, type) as Bits | undefined;
      if (bits === undefined) partlyUndefined.add(name.replace(/^invocation \d+ /, ''));
      else if (isNan(bits, type)) hasNaN = true;
      else hasNumber = true;
    }
  }
  return {
    partlyUndefined,
    hasDefined: hasNaN || hasNumber,
    isBlank: !hasNumber && (hasNaN || partlyUndefined.size > 0),
  };
}

/** No GPU keeps a NaN's payload. */
function isNan(bits: Bits | undefined, type: Type): boolean {
  return bits !== undefined && type.kind === 'float' && Number.isNaN(floatFormat(type.width).decode(bits));
}
