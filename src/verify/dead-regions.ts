/**
 * Finds the regions that no run with defined behaviour enters.
 *
 * A copy of the module gets a mark in each region in question, and is simplified. A mark is an
 * effect, so it goes only with code that cannot run. This trusts some of the passes under test, so
 * it is asked only about regions that the search has tried and failed to reach.
 */
import type { Bits } from '../ir/bits.ts';
import { Builder } from '../ir/builder.ts';
import { cloneModule } from '../ir/clone.ts';
import { isConstant } from '../ir/constants.ts';
import type { Instruction, OpaqueInfo } from '../ir/instruction.ts';
import { isParam } from '../ir/join.ts';
import type { Module } from '../ir/module.ts';
import { partOf } from '../ir/ops/evaluators.ts';
import * as Op from '../ir/ops/index.ts';
import type { Region } from '../ir/region.ts';
import { VOID } from '../ir/types.ts';
import type { Value } from '../ir/value.ts';
import { walk, walkModule } from '../ir/walk.ts';
import { deadCf } from '../passes/control-flow/dead-cf.ts';
import { dissolveBlocks } from '../passes/control-flow/dissolve-blocks.ts';
import { loopUnroll } from '../passes/control-flow/loop-unroll.ts';
import { simplifyIf } from '../passes/control-flow/simplify-if.ts';
import { simplifySwitch } from '../passes/control-flow/simplify-switch.ts';
import { threadBranches } from '../passes/control-flow/thread-branches.ts';
import { removeUnreachableFunctions } from '../passes/module/call-graph.ts';
import { inline } from '../passes/module/inline.ts';
import { DEFAULT_SETTINGS, functionPass } from '../passes/pass.ts';
import { algebraic } from '../passes/values/algebraic.ts';
import { globalVarsToLocal } from '../passes/variables/global-vars-to-local.ts';
import { constantFolding, cse } from '../passes/visitors.ts';
import { loop, sequence, using } from '../pipelines/pipeline.ts';
import { PROMOTE_VARIABLES } from '../pipelines/portable.ts';
import { runPipeline } from '../pipelines/runner.ts';
import { checkedBounds } from './checked-bounds.ts';
import { isIdleLoop } from './interpreter/semantics/control.ts';
import { regionFor } from './reach/follow-control.ts';

const pruneCases = functionPass(
  {
    name: 'prune-cases',
    summary: 'Empties the cases of a switch that its selector, one of a few constants, never chooses.',
  },
  (func, { module }) =>
    walk(func.body, (inst) => {
      const values = inst.op === Op.Switch ? constantsOf(inst.operands[0], [], new Set()) : undefined;
      if (values === undefined) return false;
      const chosen = new Set(values.map((value) => regionFor(inst, value)));
      const unchosen = inst.regions.filter(
        (region) => !chosen.has(region) && region.join === undefined && region.first?.op !== Op.Unreachable,
      );
      for (const region of unchosen) {
        region.removeFrom(region.first);
        new Builder(module).atEnd(region).emitAs(VOID, Op.Unreachable, []);
      }
      return unchosen.length > 0;
    }),
);

/** All that the part of a value at `path` can be, if those are constants. An undefined one decides no defined branch. */
function constantsOf(value: Value, path: readonly number[], open: Set<Value>): Bits[] | undefined {
  if (value.op === Op.Undef) return [];
  if (isConstant(value)) {
    const bits = path.reduce(partOf, value.data) as Bits | undefined;
    return bits === undefined ? [] : [bits];
  }
  if (open.has(value) || open.size > MAX_VALUES) return undefined;
  open.add(value);
  const union = (values: readonly Value[]): Bits[] | undefined => {
    const lists = [...new Set(values)].map((one) => constantsOf(one, path, open));
    return lists.includes(undefined) ? undefined : (lists.flat() as Bits[]);
  };
  if (isParam(value)) return value.join.owner && union(value.join.jumps.map((jump) => jump.operands[value.index]));
  const { op, operands, literals, type } = value as Instruction;
  if (op === Op.Select) return union(operands.slice(1));
  if (op === Op.Extract) return constantsOf(operands[0], [...literals, ...path], open);
  return op === Op.Construct && type.isAggregate ? constantsOf(operands[path[0]], path.slice(1), open) : undefined;
}

const MAX_VALUES = 64;

const PROVER = sequence(
  inline,
  globalVarsToLocal,
  loop(
    loop(
      PROMOTE_VARIABLES,
      cse,
      constantFolding,
      algebraic,
      checkedBounds,
      deadCf,
      simplifySwitch,
      dissolveBlocks,
      using(simplifyIf, { invert: false }),
      threadBranches,
    ),
    loopUnroll,
    pruneCases,
  ),
);

/** Those of the `suspects` that may be live. Regions are numbered in program order. */
export function liveAmong(original: Module, suspects: ReadonlySet<number>): Set<number> {
  if (suspects.size === 0) return new Set();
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
  return live;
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
