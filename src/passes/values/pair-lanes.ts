/**
 * Does like scalar ops on the lanes of one vector as one vector op, though their results stay scalars.
 *
 *     %x = fabs %v.x; %y = fabs %v.y; %z = fabs %v.z          %w = fabs %v; uses read %w.x, %w.y, %w.z
 *
 * `vectorize` works back from where lanes are put together. This works forward from where they are
 * taken apart, for code that ends in scalars. Each step has to make the code shorter by itself.
 */

import type { Instruction } from '../../ir/instruction.ts';
import { isParam } from '../../ir/join.ts';
import * as Op from '../../ir/ops/index.ts';
import { Effect, opFlags } from '../../ir/ops/op.ts';
import { isBefore } from '../../ir/order.ts';
import { freshMark, type Value } from '../../ir/value.ts';
import type { Interest } from '../../ir/worklist.ts';
import { isLanewise, isTransparent, MAX_LANES, scalarLane } from '../../simplify/composites/lanes.ts';
import { Draft, hasOneUser, markPlan, type Plan, Rewriter } from '../../simplify/draft.ts';
import { modulePass } from '../pass.ts';
import { areAlike, Packer } from './composites/packer.ts';

const EXTRACTS: Interest = { ops: opFlags([Op.Extract]), reach: 0 };

export const pairLanes = modulePass(
  { name: 'pair-lanes', summary: 'Does like scalar ops on the lanes of one vector as one vector op.' },
  ({ module, worklist }) => {
    const vectors = new Set<Value>();
    worklist.forEach(EXTRACTS, (inst) => feedsOneOp(inst) && vectors.add(inst.operands[0]));
    const rewriter = new Rewriter(module);
    for (const vector of vectors) {
      for (const group of groupsOn(vector)) {
        const result = merge(group, rewriter);
        if (result !== undefined) vectors.add(result);
      }
    }
    return rewriter.progress;
  },
);

/** Whether it is a lane of a vector that one scalar op reads, and nothing else. */
function feedsOneOp(inst: Instruction): boolean {
  if (inst.op !== Op.Extract || inst.operands[0].type.kind !== 'vector' || !isTransparent(inst)) return false;
  const user = inst.firstUse?.user;
  if (user === undefined || user.type.lanes > 1 || !isLanewise(user) || !hasOneUser(inst)) return false;
  return !user.op.has(Effect.Convergent | Effect.MayFault);
}

/** Each group is in the order of its lanes. */
function groupsOn(vector: Value): Instruction[][] {
  const extracts = vector.users().filter(feedsOneOp);
  if (extracts.length < 2 || extracts.length > MAX_LANES) return [];
  const groups: Instruction[][] = [];
  const ops = extracts.sort((a, b) => a.literals[0] - b.literals[0]).map((extract) => extract.users()[0]);
  for (const inst of new Set(ops)) {
    const group = groups.find(([leader]) => leader.region === inst.region && areAlike(leader, inst));
    if (group === undefined) groups.push([inst]);
    else group.push(inst);
  }
  return groups.filter((group) => group.length > 1);
}

/** Builds the vector op where the first of the group stood, if all that it needs exists by then. */
function merge(group: readonly Instruction[], rewriter: Rewriter): Value | undefined {
  const first = group.reduce((a, b) => (isBefore(b, a) ? b : a));
  const plan = new Packer([], rewriter.module, false).computeAll(group.map(scalarLane));
  const isReady = (part: Plan): boolean =>
    part instanceof Draft ? part.operands.every(isReady) : existsAt(part, first);
  if (!isReady(plan) || !rewriter.mayBuild(plan)) return undefined;
  const kept = freshMark();
  const cost = markPlan(plan, kept) + group.length;
  if (rewriter.dyingWith(group, kept, cost + 1).length <= cost) return undefined;

  const vector = rewriter.buildBefore(first, plan);
  const lanes = group.map((inst, index) =>
    rewriter.buildBefore(first, new Draft(Op.Extract, inst.type, [vector], [index])),
  );
  for (const [index, inst] of group.entries()) {
    lanes[index].name = inst.name;
    rewriter.replace(inst, lanes[index]);
  }
  return vector;
}

/** Of a value that something in the same region as `place` uses. */
function existsAt(value: Value, place: Instruction): boolean {
  const source = isParam(value) ? value.join.owner : value.op.isConstant ? undefined : (value as Instruction);
  return source === undefined || source.region !== place.region || isBefore(source, place);
}
