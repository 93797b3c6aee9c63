import type { Join, Param } from '../../src/ir/join.ts';
import * as Op from '../../src/ir/ops/index.ts';
import { I32 } from '../../src/ir/types.ts';
import type { Value } from '../../src/ir/value.ts';
import { randomValue } from './expressions.ts';
import type { Scope } from './scope.ts';

/** What makes a loop end. It is the last param of the loop, or a variable that nothing else writes. */
export interface Counter {
  /** Its first value, if it is a param. */
  readonly firstValues: readonly Value[];
  read(scope: Scope, header: Join): Value;
  /** Gives the next count. */
  advance(scope: Scope, header: Join): Value;
  /** Whether the loop goes on at `count`, or with `goesOn` false, whether it is done. */
  test(scope: Scope, count: Value, goesOn: boolean): Value;
}

/** Counts up or down, signed or not, for at most `most` trips, whether it is tested before or after each. */
export function randomCounter(outer: Scope, most: number): Counter {
  const { dice } = outer;
  const k = (value: number): Value => outer.number(I32, value);
  const step = dice.pick([1, 1, 1, 1, 2, 3, -1, -2]);
  const isSigned = dice.chance(0.5);
  // Near where the other sign's comparison would go wrong, but clear of where this one's wraps.
  const base = dice.pick(isSigned ? [0, 0, 0, 1, -3] : [16, 0x7ffffffe, step > 0 ? 0 : 16]);
  const isKnown = dice.chance(0.6);
  const trips = 1 + dice.below(most - 1);
  const span = (): Value => outer.emit(Op.IMul, outer.emit(Op.IAnd, randomValue(outer, I32, 1), k(most - 1)), k(step));
  const limit = isKnown
    ? k(base + step * (trips - Number(dice.chance(0.1)) * trips))
    : outer.emit(Op.IAdd, span(), k(base));
  const meetsLimit = isKnown && limit !== k(base) && dice.chance(0.25);
  const includesLimit = dice.chance(0.3);
  const [less, atMost] = isSigned ? [Op.SLt, Op.SLe] : [Op.ULt, Op.ULe];

  const variable = dice.chance(0.4) ? outer.builder.variable('function', I32) : undefined;
  if (variable !== undefined) outer.builder.store(variable, k(base));
  const read: Counter['read'] = (scope, header) =>
    variable === undefined ? (header.params.at(-1) as Param) : scope.emit(Op.Load, variable);
  return {
    firstValues: variable === undefined ? [k(base)] : [],
    read,
    advance(scope, header) {
      const count = read(scope, header);
      const next =
        step < 0 && dice.chance(0.5) ? scope.emit(Op.ISub, count, k(-step)) : scope.emit(Op.IAdd, count, k(step));
      if (variable !== undefined) scope.builder.store(variable, next);
      return next;
    },
    test(scope, count, goesOn) {
      if (meetsLimit) return scope.emit(goesOn ? Op.INe : Op.IEq, count, limit);
      const [low, high] = step > 0 ? [count, limit] : [limit, count];
      return goesOn
        ? scope.emit(includesLimit ? atMost : less, low, high)
        : scope.emit(includesLimit ? less : atMost, high, low);
    },
  };
}
