/**
 * The cases in which an op should be seen. A select that always goes one way, or a factor that is
 * always zero, hides code as well as a branch does.
 */
import { signedValue } from '../../ir/bits.ts';
import * as Op from '../../ir/ops/index.ts';
import type { OpInfo } from '../../ir/ops/op.ts';
import type { Type } from '../../ir/types.ts';
import { bitsOf, type Demand, demandThat, type Formula, numberOf, type Scalar, type Term } from './terms.ts';

/** Between the operand in a slot, and another one or zero. `≲` is just below, and `?` holds if the first is NaN. */
type Relation = '<' | '≲' | '=' | '≠' | '?';
type Test = readonly [number, Relation, number];
const ZERO = -1;

export interface Case {
  readonly tests: readonly Test[];
  /** The slots of the operands that then have no say in the result. */
  readonly hides: readonly number[];
  /** 0 for one that is not sought. */
  readonly worth: number;
}

const when = (tests: Test[], hides: number[] = [], worth = 2): Case => ({ tests, hides, worth });

const ORDERS = [when([[0, '<', 1]]), when([[1, '<', 0]]), when([[0, '=', 1]], [], 1)];
const SIGNS = [when([[0, '<', ZERO]]), when([[ZERO, '<', 0]])];
const PRODUCT = [
  when([
    [0, '≠', ZERO],
    [1, '≠', ZERO],
  ]),
  when([[0, '=', ZERO]], [1], 0),
  when([[1, '=', ZERO]], [0], 0),
];

function truthTable(decisive: Relation): Case[] {
  const relations: Relation[] = ['=', '≠'];
  return relations.flatMap((a) =>
    relations.map((b) =>
      when(
        [
          [0, a, ZERO],
          [1, b, ZERO],
        ],
        [...(b === decisive ? [0] : []), ...(a === decisive ? [1] : [])],
        a === b && a === decisive ? 0 : 2,
      ),
    ),
  );
}

const FAMILIES: readonly (readonly [readonly OpInfo[], readonly Case[]])[] = [
  [[Op.IEq, Op.INe, Op.ULt, Op.ULe, Op.SLt, Op.SLe, Op.Step], ORDERS],
  [
    [Op.FEq, Op.FNe, Op.FLt, Op.FLe, Op.FEqU, Op.FNeU, Op.FLtU, Op.FLeU],
    [
      ...ORDERS,
      when([[0, '≲', 1]], [], 1),
      when([[1, '≲', 0]], [], 1),
      when([[0, '?', ZERO]], [], 1),
      when([[1, '?', ZERO]], [], 1),
    ],
  ],
  [[Op.Select], [when([[0, '≠', ZERO]], [2]), when([[0, '=', ZERO]], [1])]],
  [[Op.And], truthTable('=')],
  [[Op.Or], truthTable('≠')],
  [
    [Op.FMin, Op.NMin, Op.UMin, Op.SMin],
    [when([[0, '<', 1]], [1]), when([[1, '<', 0]], [0])],
  ],
  [
    [Op.FMax, Op.NMax, Op.UMax, Op.SMax],
    [when([[0, '<', 1]], [0]), when([[1, '<', 0]], [1])],
  ],
  [
    [Op.FClamp, Op.NClamp, Op.UClamp, Op.SClamp, Op.FClampTotal, Op.UClampTotal, Op.SClampTotal],
    [
      when(
        [
          [1, '<', 0],
          [0, '<', 2],
        ],
        [1, 2],
      ),
      when([[0, '<', 1]], [0, 2], 1),
      when([[2, '<', 0]], [0, 1], 1),
    ],
  ],
  [
    [Op.SmoothStep, Op.SmoothStepTotal],
    [
      when([
        [0, '<', 2],
        [2, '<', 1],
      ]),
      when([[2, '<', 0]], [0, 1, 2], 0),
      when([[1, '<', 2]], [0, 1, 2], 0),
    ],
  ],
  [[Op.FAbs, Op.IAbs, Op.FSign, Op.ISign], SIGNS],
  [[Op.FMul, Op.IMul, Op.Fma, Op.IAnd], PRODUCT],
  [[Op.FDiv], [when([[0, '≠', ZERO]]), when([[0, '=', ZERO]], [1], 0)]],
  [
    [Op.FMix],
    [
      when([
        [2, '≠', ZERO],
        [0, '≠', 1],
      ]),
      when([[2, '=', ZERO]], [1], 0),
    ],
  ],
];

const CASES = new Map(FAMILIES.flatMap(([ops, cases]) => ops.map((op) => [op, cases] as const)));
const SIGNED = new Set<OpInfo | undefined>([
  Op.SLt,
  Op.SLe,
  Op.SMin,
  Op.SMax,
  Op.SClamp,
  Op.SClampTotal,
  Op.IAbs,
  Op.ISign,
]);

/** A fault in what is only compared shows near the threshold. */
const NEAR = 0.01;

const HOLDS: Record<Relation, (a: number, b: number) => boolean> = {
  '<': (a, b) => a < b,
  '≲': (a, b) => a < b && b - a < NEAR * (Math.abs(b) + 0.25),
  '=': (a, b) => a === b,
  '≠': (a, b) => a < b || a > b,
  '?': Number.isNaN,
};

export function casesOf({ op }: Formula): readonly Case[] {
  return CASES.get(op as OpInfo) ?? [];
}

export function isIn({ tests }: Case, { op, types }: Formula, args: readonly Scalar[]): boolean {
  for (const [left, relation, right] of tests) {
    const a = left === ZERO ? 0 : read(args[left], types[left], op);
    const b = right === ZERO ? 0 : read(args[right], types[right], op);
    if (!HOLDS[relation](a, b)) return false;
  }
  return true;
}

function read(bits: Scalar, type: Type, op: OpInfo | undefined): number {
  if (bits === undefined || type.kind === 'float') return numberOf(bits, type);
  return Number(SIGNED.has(op) ? signedValue(bits, type.width) : bits);
}

/** What would put a term in a case. Undefined if a constant is in the way. */
export function demandsFor({ tests }: Case, { op, types }: Formula, { args, sources }: Term): Demand[] | undefined {
  const demands = tests.map(([left, relation, right]) => {
    const type = types[Math.max(left, right)];
    const values = [left, right].map((slot) => (slot === ZERO ? bitsOf(0, type) : args[slot]));
    const holds = ([a, b]: readonly Scalar[]): boolean => HOLDS[relation](read(a, type, op), read(b, type, op));
    return demandThat(holds, type, values, [sources[left], sources[right]]);
  });
  const isHopeless = ({ term }: Demand): boolean => term.value !== 1 && !term.sources.some(Boolean);
  return demands.some(isHopeless) ? undefined : demands;
}

/** That a term which is NaN or undefined be a number. */
export function demandForNumber(term: Term): Demand {
  return demandThat(([value]) => Number.isFinite(numberOf(value, term.type)), term.type, [term.value], [term]);
}
