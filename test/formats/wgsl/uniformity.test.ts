import { afterAll, expect, test } from 'vitest';
import { readWgsl } from '../../../src/formats/wgsl/index.ts';
import { optimize } from '../../../src/index.ts';
import { closeDawn, dawnErrors, expectValidWgsl } from '../../support/dawn.ts';
import { randomFlow } from './random-flow.ts';

afterAll(closeDawn);

function isRefused(source: string) {
  try {
    readWgsl(source);
    return false;
  } catch (error) {
    expect(error.reason).toMatch(/uniform|aliased/);
    return true;
  }
}

test("on random shaders the verdict is Dawn's, and the output of a valid one is valid", async () => {
  const accepted: string[] = [];
  for (let seed = 0; seed < 150; seed++) {
    const source = randomFlow(seed);
    const errors = await dawnErrors(source);
    expect(isRefused(source), `${errors}\n${source}`).toBe(errors.length > 0);
    if (errors.length === 0) accepted.push(source);
  }
  expect(accepted.length).toBeGreaterThan(40);
  expect(accepted.length).toBeLessThan(110);
  for (const source of accepted.slice(0, 15)) await expectValidWgsl(optimize(source).output);
});

const fragment = (body: string, before = '') => `${before} @fragment fn main(@location(0) x: f32) {\n${body}\n}`;
const OFF = '@diagnostic(off, derivative_uniformity)';
const ERROR = '@diagnostic(error, derivative_uniformity)';

test('an error names the call, its place and the cause', () => {
  expect(() => optimize(fragment('if x > 0 { _ = dpdx(x); }', `${ERROR.slice(1)};\n`), { file: 'a.wgsl' })).toThrow(
    "a.wgsl:3:16: 'dpdx' needs uniform control flow, but it depends on the input 'x' (2:33), which may vary",
  );
});

test.each([
  ['after an early return', 'if x > 0 { return; } _ = dpdx(x);', true],
  ['in a callee under a branch', 'if x > 0 { _ = slope(x); }', true],
  ['in a callee after an early return', 'if x > 0 { return; } _ = slope(x);', true],
  ['on the right of &&', '_ = x > 0 && slope(x) > 0;', true],
  ['before an early return', '_ = slope(x); if x > 0 { return; }', false],
  ['after a branch that comes together again', 'var y = x; if x > 0 { y = 1; } _ = slope(y);', false],
])('a derivative %s', (_, body, refused) => {
  expect(isRefused(fragment(body, 'fn slope(y: f32) -> f32 { return dpdx(y); }'))).toBe(refused);
});

test('a warning is passed on, and the directive stays', () => {
  const { output, warnings } = optimize(
    fragment('if x > 0 { _ = dpdx(x); }', 'diagnostic(warning, derivative_uniformity);'),
  );
  expect(warnings).toEqual([expect.stringMatching(/^2:16: 'dpdx' needs uniform control flow/)]);
  expect(output).toContain('diagnostic(warning, derivative_uniformity);');
});

test.each([
  [false, fragment('if x > 0 { _ = dpdx(x); }', OFF)],
  [true, fragment(`if x > 0 ${ERROR} { _ = dpdx(x); }`, OFF)],
  [false, fragment(`${OFF} if x > 0 {} else { _ = dpdx(x); }`)],
  [true, fragment(`if x > 0 ${OFF} {} else { _ = dpdx(x); }`)],
  [true, fragment(`${OFF} {} if x > 0 { _ = dpdx(x); }`)],
  [false, fragment(`loop ${OFF} { continuing { break if dpdx(x) > 0; } }`)],
  [true, fragment(`for (; dpdx(x) > 0;) ${OFF} {}`)],
  [true, fragment(`${OFF} if x > 0 { f(); }`, 'fn f() { _ = dpdx(1.0); }')],
  [false, fragment('if x > 0 { f(); }', `${OFF} fn f() { _ = dpdx(1.0); }`)],
  [true, fragment('if x > 0 { _ = dpdx(x); }', `${OFF} fn f() {}`)],
  [false, fragment('if x > 0 { discard; } _ = dpdx(x);')],
  [false, fragment('if x > 0 { _ = dpdx(x); }', 'fn dpdx(x: f32) -> f32 { return x; }')],
])('filters and names have their scopes, case %#', async (refused, source) => {
  expect([isRefused(source), (await dawnErrors(source)).length > 0]).toEqual([refused, refused]);
});

test('in a piece, only what no other text could allow is an error', () => {
  const piece = (call: string, filter = '') => `var<private> n: f32; ${filter} fn f() { if n > 0 { ${call}; } }`;
  expect(isRefused(piece('_ = dpdx(n)'))).toBe(false);
  expect(isRefused(piece('_ = dpdx(n)', ERROR))).toBe(true);
  expect(isRefused(piece('workgroupBarrier()'))).toBe(true);
});

test.each([
  [true, 'both(&a, &a);'],
  [false, 'both(&a, &b);'],
  [true, 'let p = &t[0]; both(p, &t[1]);'],
  [false, '_ = sum(&a, &a);'],
  [true, 'count(&n);'],
  [false, 'count(&m);'],
])('pointer arguments may be aliased only for reading, case %#', async (refused, body) => {
  const source = `var<workgroup> n: atomic<u32>; var<workgroup> m: atomic<u32>;
    fn peek() -> u32 { return atomicLoad(&n); }
    fn count(p: ptr<workgroup, atomic<u32>>) { atomicAdd(p, peek()); }
    fn sum(p: ptr<function, u32>, q: ptr<function, u32>) -> u32 { return *p + *q; }
    fn both(p: ptr<function, u32>, q: ptr<function, u32>) { *p = sum(q, q); }
    @compute @workgroup_size(1) fn main() { var a = 0u; var b = 0u; var t = array(a, b); ${body} }`;
  expect([isRefused(source), (await dawnErrors(source)).length > 0]).toEqual([refused, refused]);
});
