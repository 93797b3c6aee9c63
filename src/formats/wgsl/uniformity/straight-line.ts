/** Most shaders need no analysis: all that asks for uniformity in them runs before control can part. */
import type { Func } from '../../../ir/module.ts';
import * as Op from '../../../ir/ops/index.ts';
import { Effect } from '../../../ir/ops/op.ts';
import type { Region } from '../../../ir/region.ts';

/**
 * Whether every convergent op, and every call that leads to one, stands outside all constructs and before any early
 * return. Each function follows its callees.
 */
export function convergesInStraightLine(functions: readonly Func[]): boolean {
  const convergent = new Set<Func>();
  return functions.every((func) => {
    let mayHaveReturned = false;
    const isStraight = (region: Region): boolean => {
      for (let inst = region.first; inst !== undefined; inst = inst.next) {
        const { op, regions } = inst;
        if (op === Op.Return) mayHaveReturned = true;
        else if (op === Op.Call ? convergent.has(inst.callee) : op.has(Effect.Convergent)) {
          if (mayHaveReturned || region !== func.body) return false;
          convergent.add(func);
        } else if (regions.length > 0 && !regions.every(isStraight)) return false;
      }
      return true;
    };
    return isStraight(func.body);
  });
}
