/** Live ranges of scheduled machine code, and what they take of a register file. */

import { isRegister, type Loop, type Program, type Register } from './machine.ts';

/** Live after instruction `start`, and no longer after instruction `end`. */
export interface Range {
  readonly bits: number;
  readonly start: number;
  end: number;
  writes: number;
  reads: number;
}

/** Those of the vector registers, in order of `start`. */
export function rangesOf({ blocks }: Program): Range[] {
  const ranges = new Map<Register, Range>();
  const loops = extentsOf(blocks);
  let now = 0;
  const rangeOf = ({ home }: Register, start: number): Range => {
    const range = ranges.get(home) ?? { bits: home.isScalar ? 0 : home.bits, start, end: start, writes: 0, reads: 0 };
    ranges.set(home, range);
    return range;
  };
  for (const block of blocks) {
    for (const { sources, results } of block.instructions) {
      now++;
      for (const source of sources) {
        if (!isRegister(source)) continue;
        // What nothing has written was there from the start.
        const range = rangeOf(source, 0);
        range.reads++;
        range.end = Math.max(range.end, now);
        // What a loop reads from outside, its next iteration needs again.
        for (let loop = block.loop; loop !== undefined; loop = loop.outer) {
          const extent = loops.get(loop) as Extent;
          if (extent.start <= range.start) break;
          range.end = Math.max(range.end, extent.end);
        }
      }
      for (const result of results) rangeOf(result, now).writes++;
    }
  }
  return [...ranges.values()]
    .filter(({ bits, start, end }) => bits > 0 && end > start)
    .sort((a, b) => a.start - b.start);
}

interface Extent {
  readonly start: number;
  end: number;
}

function extentsOf(blocks: Program['blocks']): Map<Loop, Extent> {
  const extents = new Map<Loop, Extent>();
  let now = 0;
  for (const { loop, instructions } of blocks) {
    const start = now + 1;
    now += instructions.length;
    // A loop's first and last blocks are its own.
    if (loop !== undefined) extents.set(loop, { start: extents.get(loop)?.start ?? start, end: now });
  }
  return extents;
}

/** The most bits that are live at once. */
export function peakBits(ranges: readonly Range[]): number {
  const changes = new Float64Array(ranges.reduce((last, { end }) => Math.max(last, end), 0) + 1);
  for (const { bits, start, end } of ranges) {
    changes[start] += bits;
    changes[end] -= bits;
  }
  let live = 0;
  let peak = 0;
  for (const change of changes) {
    live += change;
    peak = Math.max(peak, live);
  }
  return peak;
}

/** Linear scan: where the file is full, the value that lives longest goes to memory, and each read fetches it. */
export function spillsOf(ranges: readonly Range[], fileBits: number): { spills: number; fills: number } {
  const traffic = { spills: 0, fills: 0 };
  if (peakBits(ranges) <= fileBits) return traffic;
  // The last to end comes first.
  const held: Range[] = [];
  let bits = 0;
  for (const range of ranges) {
    while (held.length > 0 && held[held.length - 1].end <= range.start) bits -= (held.pop() as Range).bits;
    held.splice(held.findLastIndex(({ end }) => end >= range.end) + 1, 0, range);
    bits += range.bits;
    while (bits > fileBits) {
      const spilled = held.shift() as Range;
      bits -= spilled.bits;
      traffic.spills += Math.max(spilled.writes, 1);
      traffic.fills += spilled.reads;
    }
  }
  return traffic;
}
