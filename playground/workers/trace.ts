/** Records a module before a pipeline, and after each pass that changes it. */

import { describePassStep } from '../../src/compile/describe.ts';
import type { Watcher } from '../../src/compile/plan.ts';
import { type Listing, steadyPrinter } from '../../src/formats/text/index.ts';
import type { Func, Module } from '../../src/ir/module.ts';
import * as Op from '../../src/ir/ops/index.ts';
import { calleesFirst, walk } from '../../src/ir/walk.ts';

export interface Step {
  readonly pass: string;
  /** The pass with its options, as a pass list would have it. */
  readonly title: string;
  readonly summary: string;
  readonly size: number;
  /** Missing once the steps before it have used up `MAX_TEXT`. */
  readonly ir?: Listing;
}

const MAX_TEXT = 40_000_000;

const INPUT = { pass: 'input', title: 'input', summary: 'The shader as it was read, before any pass.' };

export const NO_MODULE: Step = {
  ...INPUT,
  summary: 'No part of the shader is known well enough for a pass.',
  size: 0,
  ir: { text: '', sourceLines: [] },
};

export interface Trace {
  readonly module: Module;
  /** It grows as `watcher` sees passes run. */
  readonly steps: Step[];
  readonly watcher: Watcher;
}

export function trace(module: Module): Trace {
  // The page shows the source already.
  module.sources = [];
  const print = steadyPrinter();
  const steps: Step[] = [];
  let room = MAX_TEXT;
  const record = (description: typeof INPUT): void => {
    const ir = room > 0 ? print(module) : undefined;
    room -= ir?.text.length ?? 0;
    steps.push({ ...description, size: sizeOf(module), ir });
  };
  record(INPUT);
  const watcher: Watcher = (step, _, run) => {
    const progress = run();
    if (progress) record({ pass: step.pass.name, title: describePassStep(step), summary: step.pass.summary });
    return progress;
  };
  return { module, steps, watcher };
}

/** A function counts once for each call, as in the statistics: drivers inline them all. A bare `yield` is not printed. */
function sizeOf({ entryPoints, functions }: Module): number {
  const roots = entryPoints.length > 0 ? entryPoints.map(({ func }) => func) : functions;
  const sizes = new Map<Func, number>();
  for (const func of calleesFirst(roots)) {
    let size = 0;
    walk(func.body, (inst) => {
      if (inst.op === Op.Call) size += sizes.get(inst.callee) as number;
      if (inst.op !== Op.Yield || inst.operands.length > 0) size++;
    });
    sizes.set(func, size);
  }
  return roots.reduce((sum, func) => sum + (sizes.get(func) as number), 0);
}
