/**
 * Gives each scalar of a composite param a param of its own.
 *
 *     %v = if %c { yield %a } else { yield %b }     %x, %y = if %c { yield %a0, %a1 } else { yield %b0, %b1 }
 *
 * Without `all`, a param stays whole unless some source is in scalars already, or soon will be:
 * splitting the results of two texture samples would only add moves.
 */
import { NONE } from '../../ir/decorations.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Join, Param } from '../../ir/join.ts';
import * as Op from '../../ir/ops/index.ts';
import type { OpInfo } from '../../ir/ops/op.ts';
import type { Type } from '../../ir/types.ts';
import { Flag, type Value } from '../../ir/value.ts';
import { constructsInnerFirst, joinsOf, walk } from '../../ir/walk.ts';
import { functionPass } from '../../passes/pass.ts';
import { isTransparent } from '../../simplify/composites/lanes.ts';
import { removeUnusedArithmetic, Scalarizer, times } from './scalarizer.ts';

type Path = readonly number[];

export const phisToScalar = functionPass(
  {
    name: 'phis-to-scalar',
    summary: 'Splits the vectors, matrices and small aggregates that control flow merges into scalars.',
    defaults: { all: false as boolean },
  },
  (func, { module }, { all }) => {
    const params = constructsInnerFirst(func.body)
      .flatMap(joinsOf)
      .flatMap((join) => join.params.filter(isSplittable));
    const chosen = all ? new Set(params) : cheapToSplit(params);
    if (chosen.size === 0) return false;

    const scalarizer = new Scalarizer(module);
    const splits = new Map<Join, Param[]>();
    for (const param of params) {
      if (!chosen.has(param)) continue;
      addScalarParams(param, scalarizer);
      if (splits.get(param.join)?.push(param) === undefined) splits.set(param.join, [param]);
    }
    const passScalars = (jump: Instruction): void => {
      for (const { type, index } of splits.get(jump.target) ?? NONE) {
        for (const path of leafPaths(type))
          jump.appendOperand(scalarizer.before(jump).part(jump.operands[index], path));
      }
    };
    walk(func.body, (inst) => {
      inst.edges.forEach(passScalars);
      if (inst.op.isJump) passScalars(inst);
      else scalarizer.forward(inst);
    });
    for (const join of splits.keys()) join.removeParams((param) => chosen.has(param));
    removeUnusedArithmetic(func.body);
    return true;
  },
);

/** A larger aggregate belongs in memory, not in registers. */
const MOST_SCALARS = 256;
const SPLIT_AT_NO_COST = new Set<OpInfo>([Op.Construct, Op.Insert, Op.Shuffle]);
const READ_BY_COMPONENT = new Set(['in', 'ubo', 'push', 'ssbo', 'global']);

function isSplittable(param: Param): boolean {
  return param.type.isComposite && isTransparent(param) && scalarCount(param.type) <= MOST_SCALARS;
}

/** Infinite if it holds anything but a known number of numbers. */
function scalarCount(type: Type): number {
  if (type.count === 0) return type.isScalar ? 1 : Infinity;
  if (type.kind !== 'struct') return type.count * scalarCount(type.element);
  return type.members.reduce((sum, field) => sum + scalarCount(field.type), 0);
}

function cheapToSplit(params: readonly Param[]): Set<Param> {
  const splittable = new Set(params);
  const cheap = new Set(params.filter(({ join, index }) => join.jumps.some((jump) => isCheap(jump.operands[index]))));
  // The loop also meets what it adds.
  for (const param of cheap) {
    for (let use = param.firstUse; use !== undefined; use = use.next) {
      const fed = use.user.op.isJump ? use.user.target.params[use.index] : undefined;
      if (fed !== undefined && splittable.has(fed)) cheap.add(fed);
    }
  }
  return cheap;
}

function isCheap(source: Value): boolean {
  const { op } = source;
  if (op === Op.Load) return READ_BY_COMPONENT.has((source as Instruction).operands[0].type.mode);
  return op === Op.Constant || op === Op.Null || op.lanewise || SPLIT_AT_NO_COST.has(op);
}

/** The composite is put together at each use, since no one place is seen from both regions of a loop. */
function addScalarParams(param: Param, scalarizer: Scalarizer): void {
  const scalars = leafPaths(param.type).map((path) => {
    const scalar = param.join.addParam(path.reduce((type, index) => type.part(index), param.type));
    scalar.flags = param.flags & Flag.Relaxed;
    return scalar;
  });
  for (let use = param.firstUse; use !== undefined; use = param.firstUse) {
    use.user.redirect(use, scalarizer.before(use.user).assemble(param.type, scalars));
  }
}

function leafPaths(type: Type, prefix: Path = NONE): Path[] {
  return type.isComposite
    ? times(type.count, (index) => leafPaths(type.part(index), [...prefix, index])).flat()
    : [prefix];
}
