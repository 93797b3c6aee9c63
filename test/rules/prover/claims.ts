/**
 * All that is to be proved: the rules, and the laws that their proofs take for granted.
 *
 * A rule claims that wherever its search is defined and its conditions hold, its replacement is defined and the same.
 *
 * - One that needs `Reassociate` is proved over the reals, which says nothing of overflow, NaN or rounding. Any other
 *   is proved on bits, from the narrowest types up to 64 bits or until Z3 gives up.
 * - Lanewise ops are proved for scalars, and for two lanes if the rule spreads a scalar. Other ops are proved for 2 to
 *   4 lanes, square matrices, 2×3 and 3×2.
 * - `fmin`, `fmax` and `step` may give either answer to a NaN, and an `fma` may round once or twice.
 * - It is taken on trust that the exponential turns sums into products, that the sine is odd and the cosine even, and
 *   that sums and products commute.
 */
import { NoNaN, Reassociate } from '../../../src/analysis/float-freedom.ts';
import { numericTypeName } from '../../../src/formats/text/vocabulary.ts';
import * as Op from '../../../src/ir/ops/index.ts';
import { F16, F32, F64, intType, type Type } from '../../../src/ir/types.ts';
import { commutes, describeRule, type Expression, type Pattern, type Rule, rule } from '../../../src/rules/pattern.ts';
import { anyValue, word } from '../../../src/rules/vocabulary.ts';
import { RULES } from '../tables.ts';
import { expressionsIn, type Instance, instancesOf } from './instances.ts';
import { Model, type Sense, type Split } from './model.ts';
import { obligation } from './obligation.ts';
import type { Question } from './solver.ts';
import { not, range, type Term } from './terms.ts';

export interface Inquiry extends Question {
  readonly splits: readonly Split[];
}

/** A claim at one choice of types. It is stated in the last of its senses, and any of them proves it. */
export interface Case {
  readonly types: string;
  /** The widest type's bits or, over the reals, the longest vector's lanes. */
  readonly size: number;
  readonly senses: readonly Sense[];
  question(sense: Sense): Inquiry;
}

export interface Claim {
  readonly name: string;
  /** Absent from a law. */
  readonly rule?: Rule;
  /** The smallest come first. */
  cases(): Case[];
}

function typeName(type: Type): string {
  return type.kind === 'matrix' ? `mat<${typeName(type.element)}, ${type.count}>` : numericTypeName(type);
}

function question(sense: Sense, goalIn: (model: Model) => Term): Inquiry {
  const model = new Model(sense);
  const text = model.script.refuting(goalIn(model));
  return { text, inputs: [...model.inputs, ...model.choices], splits: [...model.splits.values()] };
}

export function claimOf(claimed: Rule): Claim {
  const isReal = (claimed.needs & Reassociate) !== 0;
  const sizeOf = (type: Type): number => (isReal ? Math.max(1, type.count) : type.width);
  const caseOf = (instance: Instance): Case => ({
    types: [...instance.variables].map(([{ name }, { type }]) => `${name}: ${typeName(type)}`).join(', '),
    size: Math.max(...instance.searched.map(({ type }) => sizeOf(type))),
    senses: isReal ? ['reals'] : ['sketch', 'bits'],
    question: (sense) => question(sense, (model) => obligation(model, claimed, instance)),
  });
  return {
    name: describeRule(claimed),
    rule: claimed,
    cases: () =>
      instancesOf(claimed)
        .map(caseOf)
        .sort((x, y) => x.size - y.size),
  };
}

/** The matcher takes some operands in either order. */
function commutativeLaws(): Claim[] {
  const { a, b, c } = anyValue;
  const laws = new Map<string, Claim>();
  for (const within of RULES) {
    for (const { op, roles } of expressionsIn(within.search)) {
      if (!commutes(op, within) || laws.has(op.name)) continue;
      const spell = (...operands: Pattern[]): Expression => word(op, roles)(...operands.slice(0, roles.length));
      const { cases } = claimOf(rule(spell(a, b, c), spell(b, a, c), { needs: op.commutative ? 0 : NoNaN }));
      laws.set(op.name, { name: `law: ${op.name} commutes`, cases });
    }
  }
  return [...laws.values()];
}

function circuitLaws(): Claim[] {
  const lawsOf = (model: Model, name: string, type: Type): Term[] => {
    const f = model.ieee(type);
    const { operandWidths, exact, laws } = f.circuits()[name];
    const operands = operandWidths.map((width, index) => model.input('xyz'[index], intType(width), false));
    if (name !== 'ofInteger') model.script.assume(...operands.slice(0, 2).map((magnitude) => not(f.sign(magnitude))));
    return laws(exact(...operands), ...operands);
  };
  const sample = new Model('bits');
  return Object.keys(sample.ieee(F16).circuits()).flatMap((name) =>
    range(lawsOf(sample, name, F16).length).map((index) => ({
      name: `law: number ${index + 1} of the ${name} circuit`,
      cases: () =>
        [F16, F32, F64].map((type) => ({
          types: typeName(type),
          size: type.width,
          senses: ['bits'],
          question: (sense) => question(sense, (model) => lawsOf(model, name, type)[index]),
        })),
    })),
  );
}

/** Lowerings that only come near their ops, or that no one sense of floats can follow. docs/architecture.md lists them. */
const APPROXIMATED = [
  Op.Atan,
  Op.Atan2,
  Op.Asin,
  Op.Acos,
  Op.Sinh,
  Op.Tanh,
  Op.Asinh,
  Op.Atanh,
  Op.Ldexp,
  Op.Pow,
  Op.Sqrt,
];

export const isUnprovable = ({ isLowering, search }: Rule): boolean => isLowering && APPROXIMATED.includes(search.op);

export function allClaims(): Claim[] {
  return [...circuitLaws(), ...commutativeLaws(), ...RULES.filter((each) => !isUnprovable(each)).map(claimOf)];
}
