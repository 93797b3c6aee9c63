/** What each predicate of values in `src/rules/conditions.ts` promises, in every lane. */
import type { Instruction } from '../../../../src/ir/instruction.ts';
import type { Type } from '../../../../src/ir/types.ts';
import type { Model } from '../model.ts';
import { and, bv, equal, not, range, resized, type Term } from '../terms.ts';

/** The operands have the type. `root` is the instruction that the search matched. */
type Assurance = (match: { model: Model; type: Type; root: Instruction }, a: Term[], b: Term[]) => Term;

function inEveryLane(holds: (match: Parameters<Assurance>[0], a: Term, b: Term) => Term): Assurance {
  return (match, a, b = a) => and(...a.map((lane, index) => holds(match, lane, b[index])));
}

export const PROPERTY_MEANINGS: Readonly<Record<string, Assurance>> = {
  isPowerOfTwo: inEveryLane(({ model, type: { width } }, a) =>
    model.isOneOf(
      a,
      range(width).map((at) => bv(1n << BigInt(at), width)),
    ),
  ),
  hasExactReciprocal: inEveryLane(({ model, type }, a) => {
    const powers = range(29).flatMap((at) => [2 ** (at - 14), -(2 ** (at - 14))]);
    return model.isOneOf(
      a,
      powers.map((power) => model.number(type.scalar, power)),
    );
  }),
  isSplat: (_, lanes) => and(...lanes.map((lane) => equal(lane, lanes[0]))),
  isIdentity: ({ model, type }, cells) => {
    const f = model.floats(type);
    const isUnit = cells.map((cell, at) =>
      at % (type.count + 1) === 0 ? equal(cell, f.number(1)) : equal(f.abs(cell), f.number(0)),
    );
    return and(String(type.count === type.element.lanes), ...isUnit);
  },
  isWhole: inEveryLane(({ model, type }, a) => model.floats(type).same(a, model.floats(type).whole(a, 'trunc'))),
  isNeverNaN: inEveryLane(({ model, type }, a) => not(model.floats(type).isNaN(a))),
  areDisjoint: inEveryLane(({ type }, a, b) => equal(['bvand', a, b], bv(0, type.width))),
  isSubset: inEveryLane((_, a, b) => equal(['bvand', a, b], a)),
  survivesAsFloat: inEveryLane(({ model, type, root }, a) => {
    const limit = 2n ** BigInt(model.ieee(root.operands[0].type).fractionBits + 1);
    return ['bvule', resized(a, type.width, 64, true), bv(limit, 64)];
  }),
};
