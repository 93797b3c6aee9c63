/** Live ranges of machine code, and what they take of a register file. */

import { isRegister, type Loop, type Program, type Register } from './machine.ts';

/** Live after instruction `start`, and no longer after instruction `end`. */
interface Range {
  readonly bits: number;
  readonly start: number;
  end: number;
}

/** Those of the vector registers. */
function rangesOf({ blocks }: Program): Range[] {
  const ranges = new Map<Register, Range>();
  const loops = extentsOf(blocks);
  let now = 0;
  const rangeOf = ({ home }: Register, start: number): Range => {
    const range = ranges.get(home) ?? { bits: home.isScalar ? 0 : home.bits, start, end: start };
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
        range.end = Math.max(range.end, now);
        // What a loop reads from outside, its next iteration needs again.
        for (let loop = block.loop; loop !== undefined; loop = loop.outer) {
          const extent = loops.get(loop) as Extent;
          if (extent.start <= range.start) break;
          range.end = Math.max(range.end, extent.end);
        }
      }
      for (const result of results) rangeOf(result, now);
    }
  }
  return [...ranges.values()].filter(({ bits, start, end }) => bits > 0 && end > start);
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

/** The most 32-bit registers that are live at once. */
export function peakOf(program: Program): number {
  const ranges = rangesOf(program);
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
  return Math.ceil(peak / 32);
}
