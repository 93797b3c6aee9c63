import type { Instruction } from '../../../ir/instruction.ts';
import * as Op from '../../../ir/ops/index.ts';
import type { Region } from '../../../ir/region.ts';

/** Puts each case straight after the one that falls into it. False if two fall into one, or some in a circle. */
export function orderCases(construct: Instruction): boolean {
  dropUnusedJoins(construct);
  const ordered = new Set<Region>();
  for (const head of construct.regions) {
    if (head.join !== undefined) continue;
    for (let region: Region | undefined = head; region !== undefined; region = fallenInto(region)) {
      if (ordered.has(region)) return false;
      ordered.add(region);
    }
  }
  if (ordered.size < construct.regions.length) return false;
  construct.regions = [...ordered];
  return true;
}

function fallenInto({ terminator }: Region): Region | undefined {
  return terminator.op === Op.Fallthrough ? terminator.target.region : undefined;
}

/** A case looks fallen into also when the branch to it is in a block that nothing reaches. */
function dropUnusedJoins(construct: Instruction): void {
  construct.edges = construct.edges.filter((enter) => {
    const { jumps, params, region } = enter.target;
    if (jumps.length > 1) return true;
    for (const param of params) param.replaceUsesWith(enter.operands[param.index]);
    (region as Region).join = undefined;
    enter.remove();
    return false;
  });
}
