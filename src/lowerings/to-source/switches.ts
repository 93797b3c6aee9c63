/** The statement tree has no fall-through, and no `break` out of a loop from within a switch. */
import { addCase, type Builder } from '../../ir/builder.ts';
import { NONE } from '../../ir/decorations.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Func } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import type { OpInfo } from '../../ir/ops/op.ts';
import type { Region } from '../../ir/region.ts';
import { BOOL } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import { constructsInnerFirst } from '../../ir/walk.ts';
import { addParamsLike, bindParams, retarget, undefsFor } from '../../passes/control-flow/edit.ts';

export function lowerSwitches({ body }: Func, builder: Builder): boolean {
  let progress = false;
  for (const construct of constructsInnerFirst(body)) {
    if (construct.op !== Op.Switch) continue;
    if (lowerBreaks(construct, builder)) progress = true;
    if (construct.edges.length === 0) continue;
    lowerFallthrough(construct, builder);
    progress = true;
  }
  return progress;
}

/** A break leaves the switch with a flag and its values, and is made again after it. */
function lowerBreaks(construct: Instruction, builder: Builder): boolean {
  const breaks = construct.regions.flatMap(breaksIn);
  if (breaks.length === 0) return false;
  const { constants } = builder;
  const { target } = construct;
  const loopEnd = breaks[0].target;
  const unset = undefsFor(builder, target);
  for (const exit of construct.exits)
    exit.setOperands([...exit.operands, constants.bool(false), ...undefsFor(builder, loopEnd)]);
  for (const jump of breaks) retarget(jump, target, [...unset, constants.bool(true), ...jump.operands]);
  const flag = Object.assign(target.addParam(BOOL), { name: 'done' });
  const values = addParamsLike(target, loopEnd);
  const test = builder.after(construct).if(flag);
  builder.atEnd(test.regions[0]).jump(loopEnd, values);
  builder.atEnd(test.regions[1]).jump(test.target);
  return true;
}

/** Inner switches have none left, and inner loops keep theirs. */
function breaksIn(region: Region): Instruction[] {
  return region
    .instructions()
    .flatMap((inst) => (inst.op === Op.If ? inst.regions.flatMap(breaksIn) : inst.op === Op.Break ? [inst] : []));
}

/**
 * Cases that run into each other become one, in which all but the last stand under a test of the selector.
 *
 *     case 1: A  case 2: B  case 3: C        case 1, 2, 3: if s == 1 { A }  if s != 3 { B }  C
 */
function lowerFallthrough(construct: Instruction, builder: Builder): void {
  const { regions, edges } = construct;
  const direct = new Map(edges.map(({ target, operands }): [unknown, Value[]] => [target, [...operands]]));
  for (const edge of edges) edge.remove();
  construct.edges = NONE;
  construct.regions = [];
  for (const chain of chainsOf(regions)) {
    const labels = chain.flatMap((region) => region.labels);
    const merged = addCase(
      construct,
      labels,
      chain.some(({ isDefault }) => isDefault),
    );
    if (chain[0].join !== undefined) bindParams(chain[0].join, direct.get(chain[0].join) ?? NONE);
    for (const [index, runs] of entryTests(chain, construct.operands[0], builder.atEnd(merged)).entries()) {
      const test = builder.atEnd(merged).if(runs);
      const { first, terminator } = chain[index];
      const { target: next } = terminator;
      test.regions[0].insertRange(first, undefined);
      bindParams(next, addParamsLike(test.target, next));
      retarget(terminator, test.target, [...terminator.operands]);
      builder.atEnd(test.regions[1]).jump(test.target, direct.get(next) ?? NONE);
    }
    merged.insertRange(chain[chain.length - 1].first, undefined);
  }
}

function chainsOf(cases: readonly Region[]): Region[][] {
  const chains: Region[][] = [];
  for (const [index, region] of cases.entries()) {
    if (cases[index - 1]?.terminator.op === Op.Fallthrough) chains[chains.length - 1].push(region);
    else chains.push([region]);
  }
  return chains;
}

/** For each case but the last, whether the chain was entered there or earlier. No test needs the default's values. */
function entryTests(chain: readonly Region[], selector: Value, builder: Builder): Value[] {
  const { constants } = builder;
  const accumulated = (cases: readonly Region[], comparison: OpInfo, connective: OpInfo): Value[] => {
    let test: Value | undefined;
    return cases.map(({ labels }) => {
      for (const label of labels) {
        const own = builder.emit(comparison, [selector, constants.scalar(selector.type, label)]);
        test = test === undefined ? own : builder.emit(connective, [test, own]);
      }
      return test ?? constants.bool(connective === Op.And);
    });
  };
  const atDefault = chain.findIndex(({ isDefault }) => isDefault);
  const pivot = atDefault < 0 ? chain.length >> 1 : atDefault;
  return [
    ...accumulated(chain.slice(0, pivot), Op.IEq, Op.Or),
    ...accumulated(chain.slice(pivot + 1).reverse(), Op.INe, Op.And).reverse(),
  ];
}
