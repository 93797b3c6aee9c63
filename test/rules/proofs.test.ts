import { readFileSync } from 'node:fs';
import { beforeAll, describe, expect, test } from 'vitest';
import {
  NoInfinity,
  NoNaN,
  NoSignedZero,
  RealNumbers,
  Vanishing,
  ZeroProduct,
} from '../../src/analysis/float-freedom.ts';
import { CALLABLE_PASSES } from '../../src/lowerings/index.ts';
import { isRulePass } from '../../src/passes/rule-pass.ts';
import { areDisjoint, isPowerOfTwo, isSubset } from '../../src/rules/conditions.ts';
import { describeRule, rule } from '../../src/rules/pattern.ts';
import * as P from '../../src/rules/vocabulary.ts';
import { allClaims, claimOf, isUnprovable } from './prover/claims.ts';
import { prove } from './prover/proof.ts';
import { keyOf, readProofs } from './prover/record.ts';
import { type Solver, startSolver } from './prover/solver.ts';
import { RULES } from './tables.ts';

const { a, b, c } = P.anyValue;
const { j, k } = P.anyConstant;

describe('the record', () => {
  test('has a proof of each rule as it now stands, and no other; if not, run `npm run prove`', () => {
    const proofs = readProofs();
    const claims = new Map(allClaims().map((claim) => [keyOf(claim), claim]));
    const missingFrom = (wanted, present) => [...wanted].flatMap(([key, { name }]) => (present.has(key) ? [] : name));
    expect({ unproved: missingFrom(claims, proofs), stale: missingFrom(proofs, claims) }).toEqual({
      unproved: [],
      stale: [],
    });
  });

  test('takes in the rules of every pass, whichever switch is thrown', () => {
    const known = new Set(RULES.map(describeRule));
    const used = CALLABLE_PASSES.filter(isRulePass).flatMap((pass) => {
      const switches = Object.keys(pass.defaults).filter((key) => pass.defaults[key] === false);
      const choices = [pass.defaults, ...switches.map((key) => ({ ...pass.defaults, [key]: true }))];
      return choices.flatMap((options) => pass.tableFor(options).rules.map(describeRule));
    });
    expect(used.filter((name) => !known.has(name))).toEqual([]);
  });

  test('leaves out only the lowerings that the manual lists', () => {
    const [sentence] = readFileSync('docs/architecture.md', 'utf8').match(/The lowerings of [^.]*\sare\snot\sproved/);
    const listed = sentence.match(/(?<=`)\w+(?=`)/g);
    const unproved = RULES.filter(isUnprovable).map(({ search }) => search.op.name);
    expect(listed.sort()).toEqual(unproved.sort());
  });

  test('knows a rule by its replacement, its conditions, its freedoms and its widths', () => {
    const variants = [
      rule(P.ior(a, k), a, { when: isSubset(k, a) }),
      rule(P.ior(a, k), k, { when: isSubset(k, a) }),
      rule(P.ior(a, k), a, { when: isSubset(a, k) }),
      rule(P.ior(a, k), a, { when: areDisjoint(k, a) }),
      rule(P.ior(a, k), a, { when: isSubset(k, a), widths: [32] }),
      ...[0, NoNaN, NoInfinity, NoSignedZero, ZeroProduct, RealNumbers].map((needs) =>
        rule(P.fmul(a, 0), 0, { needs }),
      ),
    ];
    expect(new Set(variants.map((each) => keyOf(claimOf(each)))).size).toBe(variants.length);
  });
});

describe('the prover', () => {
  let solver: Solver;
  beforeAll(async () => {
    solver = await startSolver();
  });
  const outcomeOf = (claimed) => solver((ask) => prove(claimOf(claimed), ask));

  test('proves a rule that is right', () => {
    expect(outcomeOf(rule(P.fmul(a, 0), 0, { needs: Vanishing }))).toEqual({ kind: 'proved', reach: 'all widths' });
  });

  test('gives the one value in 2^32 for which a rule is wrong', () => {
    const wrong = rule(P.ieq(P.iadd(a, P.ishl(a, 1)), 0x12345678), false, { widths: [32] });
    expect(outcomeOf(wrong)).toEqual({ kind: 'refuted', reason: expect.stringContaining('a = #x06117228') });
  });

  test.each([
    ['ignores the sign of zero', rule(P.fadd(a, 0), a)],
    ['takes -0 for 0', rule(P.flt(P.fdiv(1, 0), a), false, { needs: NoSignedZero })],
    ['ignores NaN', rule(P.not(P.flt(a, b)), P.fle(b, a), { needs: Vanishing })],
    ['ignores infinity', rule(P.flt(a, Infinity), true, { needs: NoNaN })],
    ['drops a NaN that no product by zero made', rule(P.fsub(a, a), 0, { needs: Vanishing })],
    ['swaps the operands of a minimum', rule(P.fmin(a, b), P.fmin(b, a), { needs: Vanishing })],
    ['rounds differently', rule(P.fadd(P.fadd(a, j), k), P.fadd(a, P.fadd(j, k)), { needs: Vanishing })],
    ['is false of the reals', rule(P.fsub(P.fsub(a, b), c), P.fsub(a, P.fsub(b, c)), { needs: RealNumbers })],
    ['mistakes the base of a power', rule(P.exp2(P.log(a)), a, { needs: RealNumbers })],
    ['leaves the domain of a root', rule(P.sqrt(P.fmul(a, b)), P.fmul(P.sqrt(a), P.sqrt(b)), { needs: RealNumbers })],
    ['forgets that a conversion may narrow', rule(P.i2imp(P.u2u(a)), a)],
    ['fails only at 64 bits', rule(P.iand(a, 0xffffffff), a)],
    ['makes an undefined shift', rule(P.ishl(P.ishl(a, j), k), P.ishl(a, P.iadd(j, k)))],
    ['has too weak a condition', rule(P.sdiv(a, k), P.sshr(a, P.findLsb(k)), { when: isPowerOfTwo(k) })],
    ['holds only of equal lanes', rule(P.fmul(a, k), P.fscale(a, P.firstLane(k)))],
    [
      'multiplies matrices in the wrong order',
      rule(P.transpose(P.matMul(a, b)), P.matMul(P.transpose(a), P.transpose(b)), { needs: RealNumbers }),
    ],
  ])('refutes a rule that %s', (_, wrong) => {
    expect(outcomeOf(wrong).kind).toBe('refuted');
  });

  test('does not call a rule proved that applies at no types', () => {
    expect(outcomeOf(rule(P.ieq(a, b), a)).kind).toBe('unknown');
  });
});
