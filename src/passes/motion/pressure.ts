/**
 * How many registers are live after each step of a function. A GPU runs fewer invocations at once, and
 * at last spills, by the most that any step needs: so a register costs nothing except near that peak.
 *
 * Every driver merges an instruction with an equal one that dominates it, splits vectors, and moves loads of uniforms
 * to their uses. So to compute a value again gains nothing, and `cse`, `vectorize` and `merge-loads` cost no registers.
 * But a hoisted value lives on until the last twin that it has come to dominate.
 */
import { RangeMaxima } from '../../analysis/range-maxima.ts';
import type { Func } from '../../ir/module.ts';
import type { Blocks } from './blocks.ts';
import { type Register, Registers } from './registers.ts';

/** With no more registers than this, every GPU runs as many invocations at once as it can. */
const AMPLE = 16;
/** To spare a loop work is worth this many whatever the peak. They leave room for a driver's temporaries among the first 32. */
const AFFORDABLE = 24;

/** Drivers reorder and add temporaries, so their peak may lie wherever this share of ours is passed. */
const NEAR_PEAK = 0.6;
/** The share that hoisting may fill. */
const BELOW_PEAK = 0.8;

export class Pressure {
  readonly registers: Registers;
  /** As the function was found. */
  readonly peak: number;
  private readonly live: RangeMaxima;

  constructor(func: Func, blocks: Blocks) {
    this.registers = new Registers(func.body, blocks);
    const live = new Float32Array(blocks.instructions.length + 1);
    for (const { size, start, end } of this.registers.all) {
      live[start] += size;
      live[end] -= size;
    }
    for (let step = 1; step < live.length; step++) live[step] += live[step - 1];
    this.live = new RangeMaxima(live);
    this.peak = this.live.maximum;
  }

  get isAmple(): boolean {
    return this.peak <= AMPLE;
  }

  /** Whether registers are worth freeing between two steps, or would be with `more` of them live. */
  isTight(start: number, end: number, more = 0): boolean {
    return this.live.maximumIn(start, end) + more > Math.max(AMPLE, this.peak * NEAR_PEAK);
  }

  /** Whether hoisting may keep `more` registers live between two steps, with the limit times `scale`. */
  hasRoom(start: number, end: number, more: number, leavesLoop: boolean, scale: number): boolean {
    return (
      more <= 0 ||
      this.live.maximumIn(start, end) + more <=
        scale * Math.max(leavesLoop ? AFFORDABLE : AMPLE, this.peak * BELOW_PEAK)
    );
  }

  add(more: number, start: number, end: number): void {
    this.live.add(more, start, end);
  }

  setLife(register: Register, start: number, end: number): void {
    this.live.add(-register.size, register.start, register.end);
    this.live.add(register.size, start, end);
    register.start = start;
    register.end = end;
  }
}
