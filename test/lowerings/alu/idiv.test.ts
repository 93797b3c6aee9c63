import { expect, test } from 'vitest';
import { isConstant } from '../../../src/ir/constants.ts';
import { Flag } from '../../../src/ir/value.ts';
import { idiv } from '../../../src/lowerings/alu/idiv.ts';
import { mix } from '../../../src/verify/inputs/hash.ts';
import { expectUnchanged, parse } from '../../support/rewrite.ts';
import { expectAlike, expectPortable, glsl, instructionsOf, lowered, opsOf } from '../portable.ts';

const division = (op, type = 'i32') => `fn f(%n: ${type}, %d: ${type}) -> ${type} { %r = ${op} %n, %d  return %r }`;

const REFERENCE = {
  udiv: (n, d) => Math.floor(n / d),
  umod: (n, d) => n % d,
  sdiv: (n, d) => Math.trunc((n | 0) / (d | 0)),
  srem: (n, d) => (n | 0) % (d | 0),
  smod: (n, d) => (((n | 0) % (d | 0)) + (d | 0)) % (d | 0),
};

/** The ops table takes too long over a million pairs, so the lowered code becomes JavaScript. */
const JAVASCRIPT = {
  u2f: (a) => `Math.fround(${a})`,
  rcp: (a) => `offBy(ulps, 1 / ${a})`,
  fmul: (a, b) => `Math.fround(${a} * ${b})`,
  f2u: (a) => `(${a} < 2 ** 32 ? Math.trunc(${a}) : NaN)`,
  umul_high: (a, b) => `Math.round((${a} * ${b} - (Math.imul(${a}, ${b}) >>> 0)) / 2 ** 32)`,
  imul: (a, b) => `Math.imul(${a}, ${b}) >>> 0`,
  iadd: (a, b) => `(${a} + ${b}) >>> 0`,
  isub: (a, b) => `(${a} - ${b}) >>> 0`,
  ineg: (a) => `-${a} >>> 0`,
  iabs: (a) => `Math.abs(${a} | 0)`,
  ixor: (a, b) => `(${a} ^ ${b}) >>> 0`,
  ule: (a, b) => `${a} <= ${b}`,
  slt: (a, b) => `(${a} | 0) < (${b} | 0)`,
  ieq: (a, b) => `${a} === ${b}`,
  ine: (a, b) => `${a} !== ${b}`,
  and: (a, b) => `${a} && ${b}`,
  select: (c, a, b) => `${c} ? ${a} : ${b}`,
};

const float = new Float32Array(1);
const bits = new Int32Array(float.buffer);

function offBy(ulps, value) {
  float[0] = value;
  bits[0] += ulps;
  return float[0];
}

function loweredToJavaScript(op) {
  const [func] = lowered(parse(division(op)), 'idiv').functions;
  const name = (value) => (isConstant(value) ? value.number : `v${value.id}`);
  const lines = func.body.instructions().map((inst) => {
    const operands = inst.operands.map(name);
    return inst.op.isTerminator
      ? `return ${operands[0]}`
      : `const ${name(inst)} = ${JAVASCRIPT[inst.op.name](...operands)}`;
  });
  return new Function('offBy', `return (${func.params.map(name)}, ulps) => { ${lines.join(';')} }`)(offBy);
}

const EDGES = Array.from({ length: 33 }, (_, bit) =>
  [-2, -1, 0, 1].flatMap((near) => [2 ** bit + near, -(2 ** bit) + near]),
)
  .flat()
  .map((value) => value >>> 0);

test.each(Object.keys(REFERENCE))('%s is exact though the reciprocal is 8 ulps off', (op) => {
  const [actual, expected] = [loweredToJavaScript(op), REFERENCE[op]];
  const wrong = [];
  const check = (n, d, ulps) => {
    if (d !== 0 && actual(n, d, ulps) !== expected(n, d) >>> 0 && wrong.length < 5) wrong.push({ n, d, ulps });
  };
  for (const n of EDGES) for (const d of EDGES) for (const ulps of [-8, 0, 8]) check(n, d, ulps);
  for (let i = 0; i < 1_000_000; i++) {
    const [n, d] = [mix(i, 1) >>> 0, mix(i, 2) >>> (i % 32)];
    // A multiple of the divisor, or one less, is where a quotient is most easily off.
    check(i % 3 === 0 ? (n - (n % d) - (i & 1)) >>> 0 : n, i % 7 === 0 ? -d >>> 0 : d, (i % 17) - 8);
  }
  expect(wrong).toEqual([]);
});

test.each(['udiv', 'umod'])('%s by zero gives all ones, unless that is switched off', (op) => {
  expect(loweredToJavaScript(op)(7, 0, 0)).toBe(0xffffffff);
  expect(opsOf(lowered(parse(division(op)), 'idiv(onesByZero=false)'))).not.toContain('ieq');
});

test.each(['udiv i16', 'smod i8', 'sdiv i32x2'])('%s', (form) => {
  const source = parse(division(...(form.split(' ') as [string, string])));
  const module = lowered(source, 'idiv');
  expect(opsOf(module)).toContain('rcp');
  expectAlike(source, module);
});

test('its float ops are exact, whatever the division was', () => {
  const module = lowered(parse(division('udiv').replace('%d  ', '%d !relaxed ')), 'idiv');
  const floats = instructionsOf(module).filter(({ type }) => type.kind === 'float');
  expect(floats.map(({ flags }) => flags)).toEqual([Flag.Exact, Flag.Exact, Flag.Exact]);
});

test('keeps a division of 64 bits', () => {
  expectUnchanged(idiv, division('udiv', 'i64'));
});

test('gives valid SPIR-V, which may be optimized again', () => {
  const source = glsl('comp', 'layout(binding = 0) buffer B { int a, b; uint c, d; }; void main() { a %= b; c /= d; }');
  expect(opsOf(expectPortable(source, 'idiv,-O'))).not.toContain('udiv');
});
