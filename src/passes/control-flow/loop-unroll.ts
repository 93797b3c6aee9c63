/**
 * Writes out the iterations of a loop whose trip count has a known bound.
 *
 *     loop (%i = 0) { if (ule 2, %i) { break }; call f(%i); … }     becomes call f(0); call f(1)
 *
 * What is constant in an iteration is not copied. If the loop has other exits, it stays around
 * the copies as a loop that never repeats, for them to break from.
 */

import { type LoopTrace, traceLoop, weightOf } from '../../analysis/loops.ts';
import { isMove } from '../../analysis/work.ts';
import { Builder } from '../../ir/builder.ts';
import { isConstant } from '../../ir/constants.ts';
import { Wake } from '../../ir/edit.ts';
import { type Instruction, isInstruction } from '../../ir/instruction.ts';
import { isParam, type Join, type Param } from '../../ir/join.ts';
import { MAX_GROWN_NESTING, MAX_UNROLLED_FUNCTION, MAX_UNROLLED_MODULE } from '../../ir/limits.ts';
import type { Func } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import type { Region } from '../../ir/region.ts';
import { Flag, type Value } from '../../ir/value.ts';
import { countInstructions, someInstruction } from '../../ir/walk.ts';
import type { Worklist } from '../../ir/worklist.ts';
import { Folder } from '../../rules/folder.ts';
import type { Turn } from '../pass.ts';
import { functionPass } from '../pass.ts';
import { crossesOnlyIfs } from './edit.ts';
import { continuesOnlyAtEnd } from './loop-form.ts';
import { depthOf, nestingOf } from './nesting.ts';
import { unroll } from './unrolling.ts';

type Options = {
  readonly maxIterations: number;
  /** The most instructions that one loop may become. */
  readonly maxSize: number;
  /**
   * `always`: whatever fits the limits. `gain`: what gets no larger, frees a local array at little
   * cost, or is marked `unroll` and has one exit. `size`: only what gets no larger. `driver`: an
   * innermost loop with a plain counter and two exits at the most, if it fits the limits before any folding or
   * frees a local array.
   */
  readonly when: 'always' | 'gain' | 'size' | 'driver';
  /** For `gain` and `size`: a loop that gets this many times as large counts as no larger. */
  readonly growth: number;
};

/** The limits for a loop marked `unroll`. */
const HINTED = { maxIterations: 1024, maxSize: 20_000 };
/** How much larger a loop may get for the sake of a local array. */
const ARRAY_ALLOWANCE = 1.25;

export const loopUnroll = functionPass<Options>(
  {
    name: 'loop-unroll',
    summary: 'Writes out the iterations of loops with a known trip count.',
    wakesOn: Wake.Loops,
    defaults: { maxIterations: 32, maxSize: 1000, when: 'always', growth: 1 },
  },
  (func, context, options) => {
    const unroller = new Unroller(func, context, options);
    unroller.visit(func.body);
    return unroller.progress;
  },
);

class Unroller {
  progress = false;
  private readonly func: Func;
  private readonly builder: Builder;
  private readonly folder: Folder;
  private readonly options: Options;
  private readonly maxFunctionSize: number;
  private readonly worklist: Worklist;
  private functionSize: number | undefined = undefined;

  constructor(func: Func, { module, floatMode, worklist }: Turn, options: Options) {
    this.func = func;
    this.builder = new Builder(module);
    this.folder = new Folder(module, floatMode);
    this.options = options;
    this.worklist = worklist;
    this.maxFunctionSize = Math.min(MAX_UNROLLED_FUNCTION, MAX_UNROLLED_MODULE / module.functions.length);
  }

  /** Inner loops first, so that an outer one is judged at its true size. */
  visit(region: Region): void {
    if (!this.worklist.hasChanged(region)) return;
    const first = this.progress ? region.first : region.firstLandmark;
    for (let inst = first; inst !== undefined; inst = this.progress ? inst.next : inst.nextLandmark) {
      if (inst.isRemoved) return;
      for (let i = 0; i < inst.regions.length; i++) this.visit(inst.regions[i]);
      if (inst.op === Op.Loop) this.tryUnrolling(inst);
      // One loop's results may give the next its trip count.
      else if (this.progress) this.folder.replaceIfConstant(inst);
    }
  }

  private tryUnrolling(loop: Instruction): void {
    if (!this.worklist.hasChangedWithin(loop)) return;
    const plan = planFor(loop, this.folder, this.options);
    if (plan === undefined) return;
    this.functionSize ??= countInstructions(this.func.body);
    if (plan.growth > 0 && this.functionSize + plan.growth > this.maxFunctionSize) return;
    this.functionSize += plan.growth;
    unroll(loop, plan.trace.iterations, this.builder, this.folder);
    this.progress = true;
  }
}

interface Plan {
  readonly trace: LoopTrace;
  readonly growth: number;
}

function planFor(loop: Instruction, folder: Folder, options: Options): Plan | undefined {
  const { jumps } = loop.regions[1].join as Join;
  if (loop.has(Flag.DontUnroll) || jumps.length === 0 || !loop.edges[0].operands.some(isConstant)) return undefined;
  // The copies' values would meet in a phi, which a storage-only type may not.
  if (loop.results.some((result) => result.has(Flag.Pinned))) return undefined;
  const takesAny = options.when === 'always' || options.when === 'driver';
  const isHinted = loop.has(Flag.Unroll) && (takesAny || (options.when === 'gain' && hasOneExit(loop)));
  const isFree = isHinted || takesAny;
  const isDriversChoice = options.when === 'driver' && !isHinted;
  const limits = isHinted ? HINTED : isDriversChoice ? { ...options, maxSize: HINTED.maxSize } : options;
  const size = sizeOf(loop, limits.maxSize);
  if (size > limits.maxSize) return undefined;
  const maxSize = isFree ? limits.maxSize : Math.min(limits.maxSize, size * Math.max(ARRAY_ALLOWANCE, options.growth));
  const trace = traceLoop(loop, folder, { maxIterations: limits.maxIterations, maxSize });
  // Folded, a hash would draw other noise than the GPU does.
  if (trace === undefined || (trace.computesHash && !isFree)) return undefined;
  if (!isFree && trace.size > size * options.growth && (options.when === 'size' || trace.freedVariables.size === 0))
    return undefined;
  if (isDriversChoice && !suitsDriver(loop, trace, options.maxSize)) return undefined;
  if (!continuesOnlyAtEnd(loop) && !canWrapBody(loop, jumps)) return undefined;
  return { trace, growth: trace.size - size };
}

function suitsDriver(loop: Instruction, trace: LoopTrace, maxSize: number): boolean {
  const { regions, exits } = loop;
  if (!(regions[0].join as Join).params.some(isPlainCounter)) return false;
  let work = 0;
  const isLoop = (inst: Instruction): boolean => {
    if (!isMove(inst) && !inst.op.isTerminator) work++;
    return inst.op === Op.Loop;
  };
  if (exits.length > 2 || regions.some((region) => someInstruction(region, isLoop))) return false;
  return work * (trace.iterations - 1) <= maxSize || trace.freedVariables.size > 0;
}

/** Whether each iteration steps it by a constant, with no choice on the way. */
function isPlainCounter(param: Param): boolean {
  const next = onlySource(param.join.jumps.find(({ op }) => op !== Op.Enter)?.operands[param.index]);
  if (next === undefined || !isInstruction(next) || next.operands.length !== 2) return false;
  return next.operands.some(isConstant) && next.operands.some((operand) => onlySource(operand) === param);
}

function onlySource(value: Value | undefined): Value | undefined {
  if (value === undefined || !isParam(value) || value.join.jumps.length !== 1) return value;
  return onlySource(value.join.jumps[0].operands[value.index]);
}

/** Copies that may each leave stay a chain of branches, so whether they pay is best left to the driver, which sees the hint too. */
function hasOneExit({ exits, regions }: Instruction): boolean {
  return exits.length === 1 && !someInstruction(regions[0], ({ op }) => op === Op.Return);
}

/** Counts no further than it must to pass `limit`. */
function sizeOf(loop: Instruction, limit: number): number {
  let size = weightOf(loop);
  const isOver = (inst: Instruction): boolean => {
    size += weightOf(inst);
    return size > limit;
  };
  for (const region of loop.regions) someInstruction(region, isOver);
  return size;
}

function canWrapBody(loop: Instruction, continues: readonly Instruction[]): boolean {
  return continues.every(crossesOnlyIfs) && depthOf(loop) + nestingOf(loop.regions[0]) < MAX_GROWN_NESTING;
}
