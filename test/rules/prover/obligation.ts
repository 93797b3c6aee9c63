/** What a rule claims at some types: where its search is defined, its replacement is too, and is the same. */
import { NoInfinity, NoNaN, NoSignedZero, ZeroProduct } from '../../../src/analysis/float-freedom.ts';
import type { Constant } from '../../../src/ir/constants.ts';
import type { Instruction } from '../../../src/ir/instruction.ts';
import { BOOL, type Type, withScalar } from '../../../src/ir/types.ts';
import type { Value } from '../../../src/ir/value.ts';
import type { Condition, Rule } from '../../../src/rules/pattern.ts';
import { type Instance, UnknownConstant } from './instances.ts';
import { meaningOf } from './meanings/index.ts';
import { lanesIn } from './meanings/meaning.ts';
import { PROPERTY_MEANINGS } from './meanings/properties.ts';
import { defined, type Lane, type Model } from './model.ts';
import { and, equal, implies, not, or, range, type Term } from './terms.ts';

/** Adds to the model what the rule may assume, and gives what must follow. */
export function obligation(model: Model, { needs, isLowering }: Rule, instance: Instance): Term {
  const { root, replacement, searched, conditions } = instance;
  const { script } = model;
  const values = new Values(model, instance);

  model.hasZeroProducts = (needs & ZeroProduct) !== 0;
  const expected = values.of(root);
  model.hasZeroProducts = false;
  const actual = values.of(replacement);

  for (const [condition, operands] of conditions) script.assume(values.satisfy(condition, operands));
  // Where a constant that it folds is undefined, the rule does not apply. A lowering leaves the instruction.
  if (!isLowering) script.assume(...values.folded.map(({ isDefined }) => isDefined));
  // A lowering is one GPU's way, and may choose as the evaluator does.
  if (isLowering) script.assume(...[...model.choices].map(not));
  for (const value of searched.filter(({ type }) => type.scalar.kind === 'float')) {
    const f = model.floats(value.type);
    for (const { term, isDefined } of values.of(value)) {
      if (needs & NoNaN) script.assume(implies(isDefined, not(f.isNaN(term))));
      if (needs & NoInfinity) script.assume(implies(isDefined, not(f.isInfinite(term))));
    }
  }

  const { scalar } = root.type.kind === 'struct' ? root.type.part(0) : root.type;
  const agree = (a: Term, b: Term): Term => {
    if (scalar.kind !== 'float') return equal(a, b);
    const f = model.floats(scalar);
    return needs & NoSignedZero ? or(f.same(a, b), f.equal(a, b)) : f.same(a, b);
  };
  return and(
    ...expected.map(({ term, isDefined }, at) =>
      implies(isDefined, and(actual[at].isDefined, agree(term, actual[at].term))),
    ),
  );
}

class Values {
  /** The lanes of the constants that the rule has computed. */
  readonly folded: Lane[] = [];
  private readonly model: Model;
  private readonly root: Instruction;
  private readonly known = new Map<Value, Lane[]>();

  constructor(model: Model, { root, variables, zeros }: Instance) {
    this.model = model;
    this.root = root;
    for (const [{ name, isConstant }, value] of variables)
      this.known.set(value, this.inputs(name, value.type, isConstant));
    for (const [index, zero] of zeros.entries()) {
      const f = model.floats(zero.type);
      const lanes = this.inputs(`zero${index}`, zero.type, true);
      model.script.assume(...lanes.map(({ term }) => equal(f.abs(term), f.number(0))));
      this.known.set(zero, lanes);
    }
  }

  of(value: Value): Lane[] {
    const lanes = this.known.get(value) ?? this.compute(value);
    this.known.set(value, lanes);
    return lanes;
  }

  satisfy(condition: Condition, operands: Value[]): Term {
    const { model, root } = this;
    const { type } = operands[0];
    const [a, b] = operands.map((operand) => this.of(operand));
    if (condition.kind === 'expression') {
      const verdicts = meaningOf(condition.op)(model, { type: withScalar(type, BOOL), operands, literals: [] }, a, b);
      return and(...verdicts.flatMap(({ term, isDefined }) => [isDefined, term]));
    }
    const { name } = condition.property;
    if (!(name in PROPERTY_MEANINGS)) throw new Error(`${name} has no meaning in test/rules/prover/meanings`);
    const terms = (lanes?: Lane[]): Term[] => lanes?.map(({ term }) => term);
    return PROPERTY_MEANINGS[name]({ model, type, root }, terms(a), terms(b));
  }

  private compute(value: Value): Lane[] {
    if (value instanceof UnknownConstant) {
      const lanes = this.of(value.folded);
      this.folded.push(...lanes);
      return lanes;
    }
    if (value.op.isConstant) {
      const { type, parts, bits, number } = value as Constant;
      if (!type.isScalar) return parts.flatMap((part) => this.of(part));
      return [defined(this.model.number(type, type.kind === 'float' ? number : bits))];
    }
    const inst = value as Instruction;
    return meaningOf(inst.op)(this.model, inst, ...inst.operands.map((operand) => this.of(operand)));
  }

  private inputs(name: string, type: Type, isConstant: boolean): Lane[] {
    return range(lanesIn(type)).map((at) =>
      defined(this.model.input(type.isScalar ? name : `${name}.${at}`, type.scalar, isConstant)),
    );
  }
}
