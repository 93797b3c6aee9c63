import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { printModule } from '../../src/formats/text/index.ts';
import * as Op from '../../src/ir/ops/index.ts';
import { validate } from '../../src/ir/validate.ts';
import { countInstructions, walk, walkModule } from '../../src/ir/walk.ts';
import { ALL_PASSES } from '../../src/passes/index.ts';
import { functionPass } from '../../src/passes/pass.ts';
import { hashText } from '../../src/verify/inputs/hash.ts';
import { closeDawn } from '../support/dawn.ts';
import { Dice } from './dice.ts';
import { disagreementWithDriver } from './driver.ts';
import { LANGUAGES, optimizedSource, sourceRoundTrip } from './languages.ts';
import { randomProgram } from './program.ts';
import {
  check,
  explain,
  isWellBehaved,
  passAlone,
  randomOrder,
  spirvRoundTrip,
  textRoundTrip,
  wholePipeline,
} from './properties.ts';
import { translated } from './translated.ts';

const PROGRAMS = Array.from({ length: 60 }, (_, seed) => randomProgram(seed));

/** The first failure among `count` programs, which `from` chooses. */
function firstFailure(treatment, count, from = 0) {
  for (let i = from; i < from + count; i++) {
    const seed = i % PROGRAMS.length;
    const failure = check(seed, treatment(new Dice(~i)), PROGRAMS[seed]);
    if (failure !== undefined) return failure;
  }
}

function expectNoFailure(treatment, count, from = 0) {
  const failure = firstFailure(treatment, count, from);
  if (failure !== undefined) expect.fail(explain(failure));
}

describe('random programs', () => {
  test('depend on their seed alone', () => {
    expect(printModule(randomProgram(7))).toBe(printModule(PROGRAMS[7]));
    expect(new Set(PROGRAMS.map((program) => printModule(program))).size).toBe(PROGRAMS.length);
  });

  test('are valid, end, and do nothing undefined', () => {
    for (const [seed, program] of PROGRAMS.entries()) {
      validate(program);
      expect(isWellBehaved(program, seed), `seed ${seed}`).toBe(true);
    }
  });

  test('take every kind of exit, and use memory, images, addresses, calls and the stages', () => {
    const ops = new Set();
    for (const program of PROGRAMS) walkModule(program, ({ op }) => ops.add(op.name));
    const wanted =
      'yield leave fallthrough break continue repeat repeat_if return unreachable discard call copy ddx control_barrier ' +
      'sample sample_lod fetch image_read image_write';
    expect(wanted.split(' ').filter((name) => !ops.has(name))).toEqual([]);
    const text = PROGRAMS.map((program) => printModule(program)).join();
    for (const use of [/entry Vertex/, /access %camera/, /store .*@Aligned/, /!nonuniform/]) expect(text).toMatch(use);
  });
});

describe('a program stays valid and behaves as before', () => {
  test.each(ALL_PASSES.map((pass, index) => [pass.name, pass, index]))('after %s alone', (_, pass, index) => {
    expectNoFailure((dice) => passAlone(pass, dice), 3, 3 * index);
  });

  test.each([
    ['passes in a random order', randomOrder, 20],
    ['-O and SPIR-V', (dice) => wholePipeline('-O', dice, spirvRoundTrip(true)), 10],
    ['-Os and text', (dice) => wholePipeline('-Os', dice, textRoundTrip), 10],
    ['printing and parsing', () => textRoundTrip, 10],
    ['writing and reading SPIR-V', () => spirvRoundTrip(true), 10],
  ])('after %s', (name, treatment, count) => {
    expectNoFailure(treatment, count, hashText(name) % PROGRAMS.length);
  });
});

test.each(Object.keys(LANGUAGES))('a program for %s behaves as before as source text, optimized or not', (host) => {
  for (let seed = 0; seed < 10; seed++) {
    expect(sourceRoundTrip(LANGUAGES[host]).apply(randomProgram(seed, host))).toBeDefined();
    const program = randomProgram(seed, host);
    for (const treatment of [
      sourceRoundTrip(LANGUAGES[host]),
      optimizedSource(LANGUAGES[host], new Dice(~seed), true),
    ]) {
      const failure = check(seed, treatment, program);
      if (failure !== undefined) expect.fail(explain(failure));
    }
  }
});

describe('a real driver', () => {
  afterAll(closeDawn);

  test.each([0, 1, 2, 3])('computes what the interpreter does for program %i', async (seed) => {
    expect(await disagreementWithDriver(seed)).toBeUndefined();
  });

  test('shows a fault that all of Burnish shares', async () => {
    const { evaluator } = Op.IMul;
    onTestFinished(() => void Object.assign(Op.IMul, { evaluator }));
    Object.assign(Op.IMul, { evaluator: Op.IAdd.evaluator });
    expect(await disagreementWithDriver(0)).toMatch(/on the driver/);
  });
});

test('whatever translator takes a program takes it optimized', () => {
  const taken = [];
  for (let seed = 0; seed < 16; seed++) {
    const translators = seed < 4 ? ['naga', 'msl', 'glsl', 'hlsl'] : ['naga', 'msl'];
    const treatment = translated(seed % 2 === 0 ? '-O' : '-Os', translators, (name) => taken.push(name));
    const failure = check(seed, treatment, randomProgram(seed, 'translators'));
    if (failure !== undefined) expect.fail(explain(failure));
  }
  expect(new Set(taken).size).toBe(4);
  expect(taken.filter((name) => name === 'naga').length).toBeGreaterThan(8);
});

describe('a faulty pass is caught, and its program shrunk', () => {
  const faulty = (visit) => (dice) =>
    passAlone(
      functionPass({ name: 'faulty', summary: '' }, (func) => walk(func.body, visit)),
      dice,
    );
  const replacing = (op, wrong) => (inst) => inst.op === op && Object.assign(inst, { op: wrong }) === inst;

  test.each([
    ['loses a sign', replacing(Op.SLt, Op.ULt), 'differs'],
    [
      'widens a masked store',
      (inst) => inst.op === Op.Store && inst.literals.length > 0 && Object.assign(inst, { literals: [] }) === inst,
      'differs',
    ],
    ['leaves invalid IR', replacing(Op.Break, Op.Continue), 'faulty fails'],
    ['hides its progress', (inst) => void replacing(Op.IAdd, Op.ISub)(inst), 'it says, wrongly'],
  ])('if it %s', (_, visit, kind) => {
    const failure = firstFailure(faulty(visit), PROGRAMS.length);
    expect(failure.kind).toContain(kind);
    const { functions } = failure.program;
    expect(functions.reduce((sum, { body }) => sum + countInstructions(body), 0)).toBeLessThan(30);
  });
});
