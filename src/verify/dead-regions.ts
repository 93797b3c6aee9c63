/**
 * Finds the regions that no run with defined behaviour enters.
 *
 * A copy of the module gets a mark in each region in question, and is simplified. A mark is an
 * effect, so it goes only with code that cannot run. This trusts some of the passes under test, so
 * it is asked only about regions that the search has failed to reach, and never steers that search.
 */
import { Builder } from '../ir/builder.ts';
import { cloneModule } from '../ir/clone.ts';
import type { Instruction, OpaqueInfo } from '../ir/instruction.ts';
import type { Module } from '../ir/module.ts';
import * as Op from '../ir/ops/index.ts';
import type { Region } from '../ir/region.ts';
import { VOID } from '../ir/types.ts';
import { walkModule } from '../ir/walk.ts';
import { deadCf } from '../passes/control-flow/dead-cf.ts';
import { dissolveBlocks } from '../passes/control-flow/dissolve-blocks.ts';
import { loopUnroll } from '../passes/control-flow/loop-unroll.ts';
import { simplifyIf } from '../passes/control-flow/simplify-if.ts';
import { simplifySwitch } from '../passes/control-flow/simplify-switch.ts';
import { threadBranches } from '../passes/control-flow/thread-branches.ts';
import { removeUnreachableFunctions } from '../passes/module/call-graph.ts';
import { inline } from '../passes/module/inline.ts';
import { DEFAULT_SETTINGS } from '../passes/pass.ts';
import { algebraic } from '../passes/values/algebraic.ts';
import { globalVarsToLocal } from '../passes/variables/global-vars-to-local.ts';
import { constantFolding, cse } from '../passes/visitors.ts';
import { loop, sequence, using } from '../pipelines/pipeline.ts';
import { PROMOTE_VARIABLES } from '../pipelines/portable.ts';
import { runPipeline } from '../pipelines/runner.ts';
import { isIdleLoop } from './interpreter/semantics/control.ts';

const PROVER = sequence(
  inline,
  globalVarsToLocal,
  loop(
    loop(
      PROMOTE_VARIABLES,
      cse,
      constantFolding,
      algebraic,
      deadCf,
      simplifySwitch,
      dissolveBlocks,
      using(simplifyIf, { invert: false }),
      threadBranches,
    ),
    loopUnroll,
  ),
);

/** Those of the `suspects` that may be live. Regions are numbered in program order. */
export function liveAmong(original: Module, suspects: ReadonlySet<number>): number[] {
  if (suspects.size === 0) return [];
  const module = cloneModule(original);
  const builder = new Builder(module);
  const marks = new Map<unknown, number>();
  for (const [number, region] of module.functions.flatMap(({ body }) => regionsWithin(body)).entries()) {
    if (!suspects.has(number) || isDoomed(region)) continue;
    const mark: OpaqueInfo = { name: `region ${number}`, type: undefined, args: [] };
    builder.atStart(region).emitAs(VOID, Op.Opaque, []).payload = mark;
    marks.set(mark, number);
  }
  runPipeline(PROVER, { ...DEFAULT_SETTINGS, floatMode: 'exact', module });
  removeUnreachableFunctions(module);
  const live = new Set<number>();
  walkModule(module, ({ payload }) => marks.has(payload) && live.add(marks.get(payload) as number));
  return [...live].sort((a, b) => a - b);
}

function regionsWithin(region: Region, found: Region[] = []): Region[] {
  found.push(region);
  for (let inst = region.firstLandmark; inst !== undefined; inst = inst.nextLandmark) {
    for (const nested of inst.regions) regionsWithin(nested, found);
  }
  return found;
}

/** Whether a run that enters it goes straight on to `unreachable`, or never ends. */
function isDoomed({ owner, firstLandmark, terminator }: Region): boolean {
  const isEndless = (inst: Instruction | undefined): boolean => inst?.op === Op.Loop && isIdleLoop(inst);
  return (
    isEndless(owner) || (firstLandmark === undefined ? terminator.op === Op.Unreachable : isEndless(firstLandmark))
  );
}
