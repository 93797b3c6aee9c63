import { beforeAll, describe, expect, test } from 'vitest';
import { Facts } from '../../src/analysis/facts.ts';
import { floatFormat, wrap } from '../../src/ir/bits.ts';
import { ConstantPool } from '../../src/ir/constants.ts';
import * as Op from '../../src/ir/ops/index.ts';
import { F16, F32, F64, I8, I16, I32, I64, matrixOf, vectorOf } from '../../src/ir/types.ts';
import { anyValue } from '../../src/rules/vocabulary.ts';
import { LONG } from '../support/long.ts';
import { typingsOf } from './checker/typings.ts';
import { Values } from './checker/values.ts';
import { expressionsIn } from './prover/instances.ts';
import { ELEMENTARY_OPS } from './prover/meanings/floats.ts';
import { MEANINGS, meaningOf } from './prover/meanings/index.ts';
import { PROPERTY_MEANINGS } from './prover/meanings/properties.ts';
import { Model } from './prover/model.ts';
import { startSolver } from './prover/solver.ts';
import { and, equal, implies, not, range } from './prover/terms.ts';
import { RULES } from './tables.ts';

const SAMPLES = 40 * Number(process.env.RULE_EFFORT ?? 1);

const conditions = RULES.flatMap((rule) => rule.conditions);
const patterns = [
  ...RULES.flatMap(({ search, replacement }) => [search, replacement]),
  ...conditions.flatMap((condition) => (condition.kind === 'predicate' ? condition.operands : [condition])),
];
/** A use of each op, which tells its operands' roles. */
const USES = new Map(
  patterns
    .flatMap((pattern) => expressionsIn(pattern))
    .toReversed()
    .map((use) => [use.op, use]),
);
const OPS = [...USES.keys()].map((op) => [op.name, op]);

function sitesOf(op) {
  const use = USES.get(op);
  const operands = Object.values(anyValue).slice(0, use.operands.length);
  return typingsOf({ ...use, operands }).map(({ type, operands }) => ({
    type,
    operands: op === Op.Construct ? new Array(type.lanes).fill(operands[0]) : operands,
    literals: use.literals,
  }));
}

/** As the prover lists them, each with its scalar type. */
function lanesOf(data, type) {
  if (type.isScalar) return [{ bits: data, type }];
  return range(type.count).flatMap((index) => lanesOf(data?.[index], type.part(index)));
}

const numberOf = ({ type, bits = wrap(0, type.width) }) =>
  type.kind === 'float' ? floatFormat(type.width).decode(bits) : bits;

function sample(op, model, site, args) {
  const operands = args.map((data, index) =>
    lanesOf(data, site.operands[index].type).map((lane) => ({
      term: model.number(lane.type, numberOf(lane)),
      isDefined: String(lane.bits !== undefined),
    })),
  );
  const meant = meaningOf(op)(model, site, ...operands);
  const evaluated = lanesOf(op.evaluator(site)(args), site.type);
  expect(meant.length).toBe(evaluated.length);
  return meant.map((lane, index) => [lane, evaluated[index]]);
}

test('the ops that have meanings are those that rules use', () => {
  const names = (ops) => [...ops.keys()].map(({ name }) => name).sort();
  expect(names(MEANINGS)).toEqual(names(USES));
});

describe('the solver agrees with the code', LONG, () => {
  let solver: Awaited<ReturnType<typeof startSolver>>;
  beforeAll(async () => {
    solver = await startSolver();
  });

  /** The first of the facts that is false, if one is. */
  function firstFalse(model, facts) {
    const at = model.script.declare('at', 'Int');
    const text = model.script.refuting(and(...facts.map(({ fact }, index) => implies(equal(at, `${index}`), fact))));
    const answer = solver((ask) => ask({ text, inputs: [at] }, '(then simplify propagate-values smt)', 1e9));
    return answer.kind === 'proved' ? undefined : facts[/\d+/.exec(answer.values)[0]].about;
  }

  test.each(OPS)('on the bits of %s', (_, op) => {
    const model = new Model('bits');
    const values = new Values(false);
    const { random } = values;
    // A double holds the product of two narrower floats, so the evaluator of `fma` rounds only that of two doubles.
    const sites = sitesOf(op).filter(({ type }) => op !== Op.Fma || type.width < 64);
    const facts = [];
    while (facts.length < SAMPLES) {
      const site = random.pick(sites);
      const args = site.operands.map(({ type }) =>
        type.isScalar && random.below(12) === 0 ? undefined : values.of(type),
      );
      // A cast would show the payloads that `number` drops.
      const keepsBits = (data, at) =>
        lanesOf(data, site.operands[at].type).every((lane) => !Number.isNaN(numberOf(lane)));
      if ((op === Op.Bitcast || op === Op.UnpackDouble2x32) && !args.every(keepsBits)) continue;
      const agreements = sample(op, model, site, args).map(([{ term, isDefined }, lane]) => {
        if (lane.bits === undefined) return not(isDefined);
        if (ELEMENTARY_OPS.includes(op)) return isDefined;
        const same = lane.type.kind === 'float' ? (a, b) => model.floats(lane.type).same(a, b) : equal;
        return and(isDefined, same(term, model.number(lane.type, numberOf(lane))));
      });
      facts.push({ fact: and(...agreements), about: `at ${site.operands[0].type.width} bits: ${args.join('; ')}` });
    }
    model.script.assume(...[...model.choices].map(not));
    expect(firstFalse(model, facts)).toBeUndefined();
  });

  const [ints, floats] = [
    [I8, I16, I32, I64],
    [F16, F32, F64],
  ].map((scalars) => [...scalars, vectorOf(scalars[1], 2)]);
  const SUBJECTS = {
    isPowerOfTwo: ints,
    areDisjoint: ints,
    isSubset: ints,
    survivesAsFloat: ints,
    hasExactReciprocal: floats,
    isWhole: floats,
    isNeverNaN: floats,
    isSplat: [vectorOf(I8, 3), vectorOf(F32, 2)],
    isIdentity: [matrixOf(vectorOf(F32, 2), 2), matrixOf(vectorOf(F16, 3), 3)],
  };

  test.each(Object.keys(PROPERTY_MEANINGS))('on what %s promises', (name) => {
    const { property } = conditions.find((condition) => condition.property?.name === name);
    const model = new Model('bits');
    const values = new Values(false);
    const constants = new ConstantPool();
    const facts = [];
    while (facts.length < SAMPLES) {
      const type = values.random.pick(SUBJECTS[name]);
      const root = { operands: [{ type: values.random.pick(floats) }] };
      const operands = [0, 1].map(() => values.constant(type, []));
      const match = { root, facts: new Facts() };
      if (!property.holds(match, ...operands.map((data) => constants.fromData(type, data)))) continue;
      const terms = operands.map((data) => lanesOf(data, type).map((lane) => model.number(lane.type, numberOf(lane))));
      facts.push({ fact: PROPERTY_MEANINGS[name]({ model, type, root }, ...terms), about: operands.join('; ') });
    }
    expect(firstFalse(model, facts)).toBeUndefined();
  });
});

describe('over the reals', () => {
  const isNear = (a, b) => a === b || Math.abs(a - b) <= 1e-9 * Math.max(1, Math.abs(a));
  const FUNCTIONS = {
    '+': (a, b) => a + b,
    '-': (a, b) => (b === undefined ? -a : a - b),
    '*': (a, b) => a * b,
    '/': (a, b) => a / b,
    '<': (a, b) => a < b,
    '>': (a, b) => a > b,
    '>=': (a, b) => a >= b,
    '=': isNear,
    '=>': (a, b) => !a || b,
    and: (...terms) => terms.every(Boolean),
    or: (...terms) => terms.some(Boolean),
    xor: (a, b) => !a !== !b,
    not: (a) => !a,
    ite: (condition, a, b) => (condition ? a : b),
    to_int: Math.floor,
    to_real: (a) => a,
  };

  /** With each unknown as the function that it stands for, and each choice of a GPU false. */
  function evaluate(term, unknowns) {
    if (typeof term === 'string' && !unknowns.has(term)) return term === 'true' || Number(term) || 0;
    const [name, ...operands] = unknowns.get(term) ?? term;
    const args = operands.map((operand) => evaluate(operand, unknowns));
    if (name in FUNCTIONS) return FUNCTIONS[name](...args);
    // Outside its domain, an unknown is any number.
    return Number.isFinite(Math[name](...args)) ? Math[name](...args) : 0;
  }

  const isReal = ({ type, operands }) => [type, ...operands.map((operand) => operand.type)].every(isDoubleOrBool);
  const isDoubleOrBool = ({ scalar }) => scalar === F64 || scalar.kind === 'bool';
  const realOps = OPS.filter(([, op]) => op !== Op.QuantizeToF16 && sitesOf(op).some(isReal));

  test.each(realOps)('%s is what its evaluator rounds, and the laws hold', (_, op) => {
    const values = new Values(true);
    const sites = sitesOf(op).filter(isReal);
    for (let count = 0; count < SAMPLES / 4; ) {
      const site = values.random.pick(sites);
      const args = site.operands.map(({ type }) => values.of(type));
      const isOrdinary = (lane) => Number.isFinite(numberOf(lane)) && !Object.is(numberOf(lane), -0);
      if (!args.every((data, at) => lanesOf(data, site.operands[at].type).every(isOrdinary))) continue;
      count++;
      const model = new Model('reals');
      const { unknowns } = model.floats(F64);
      for (const [{ term, isDefined }, lane] of sample(op, model, site, args)) {
        const isNumber = lane.bits !== undefined && Number.isFinite(numberOf(lane));
        expect(Boolean(evaluate(isDefined, unknowns))).toBe(isNumber);
        if (isNumber) expect(Number(evaluate(term, unknowns))).toBeCloseTo(numberOf(lane), 8);
      }
      expect(evaluate(and(...model.script.assumptions), unknowns)).toBeTruthy();
    }
  });

  test('the laws between several powers and angles hold', () => {
    const model = new Model('reals');
    const f = model.floats(F64);
    for (const name of ['exp', 'exp2', 'log', 'sin'])
      for (const x of [0, 0.5, 1, -1, 2]) f.elementary(name, [f.number(x)]);
    expect(model.script.assumptions.filter((law) => !evaluate(law, f.unknowns))).toEqual([]);
  });
});
