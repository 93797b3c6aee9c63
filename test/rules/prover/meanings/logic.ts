/** Booleans, selects, and the ops that only move lanes. */
import * as Op from '../../../../src/ir/ops/index.ts';
import type { Lane } from '../model.ts';
import { and, ite, not, or, range, TRUE } from '../terms.ts';
import { laneOf, lanesIn, type Meaning, type Meanings, perLane } from './meaning.ts';

/** One operand that is false, or for `or` true, settles the result even if another is undefined. */
function settled(name: 'and' | 'or', lanes: Lane[]): Lane {
  const allDefined = and(...lanes.map(({ isDefined }) => isDefined));
  const decisive = lanes.map(({ term, isDefined }) => and(isDefined, name === 'or' ? term : not(term)));
  return {
    term: [name, ...lanes.map(({ term }) => term)],
    isDefined: allDefined === TRUE ? TRUE : or(allDefined, ...decisive),
  };
}

function connective(name: 'and' | 'or'): Meaning {
  return (_model, _site, a, b) => a.map((lane, index) => settled(name, [lane, b[index]]));
}

const select: Meaning = (_model, _site, conditions, a, b) =>
  a.map((x, index) => {
    const [{ term, isDefined }, y] = [laneOf(conditions, index), b[index]];
    const isChosenDefined = x.isDefined === y.isDefined ? x.isDefined : ite(term, x.isDefined, y.isDefined);
    return { term: ite(term, x.term, y.term), isDefined: and(isDefined, isChosenDefined) };
  });

export const LOGIC_MEANINGS: Meanings = [
  [Op.Not, perLane(() => not)],
  [Op.Xor, perLane(() => (a, b) => ['xor', a, b])],
  [Op.Xnor, perLane(() => (a, b) => ['=', a, b])],
  [Op.And, connective('and')],
  [Op.Or, connective('or')],
  [Op.All, (_model, _site, lanes) => [settled('and', lanes)]],
  [Op.Any, (_model, _site, lanes) => [settled('or', lanes)]],
  [Op.Select, select],
  [Op.Construct, (_model, _site, ...parts) => parts.flat()],
  [
    Op.Extract,
    (_, { type, literals: [index] }, whole) => range(lanesIn(type)).map((at) => whole[index * lanesIn(type) + at]),
  ],
];
