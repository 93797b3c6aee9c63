import { afterAll, describe, expect, test } from 'vitest';
import { readWgsl } from '../../../../src/formats/wgsl/index.ts';
import { optimize } from '../../../../src/index.ts';
import { compareModules } from '../../../../src/verify/index.ts';
import { closeDawn, dawnDispatch, expectValidWgsl } from '../../../support/dawn.ts';
import { VALID } from '../reader/valid.ts';
import { bodyOf, compute, WORDS, written } from './written.ts';

afterAll(closeDawn);

const SSA = 'vars-to-ssa,remove-phis,dce';

test.each(Object.entries(VALID))('%s are written again', async (_, source) => {
  for (const options of [{ passes: '' }, {}, { passes: '-Os', minify: true }]) {
    const { output } = optimize(source, { ...options, file: 'a.wgsl' });
    await expectValidWgsl(output);
    expect(compareModules(readWgsl(source), readWgsl(output), { runs: 4, stepLimit: 20_000 }).kind).not.toBe('differs');
  }
});

test.each([
  'w[0] = w[1] - (w[2] - w[3]) * w[4];',
  'w[0] = (w[1] & w[2] & w[3]) | (w[4] << w[5]);',
  'w[0] += w[1]; w[2]++; w[3] >>= w[4];',
  'w[0] = u32(i32(w[1]) / (i32(w[2]) / 3 + 1));',
  'if w[0] > 1 && w[1] != 2 { w[2] = 1; } else if w[3] == 0 { w[2] = 2; }',
  'for (var i = 0u; i < w[0] % 4; i++) { if w[i + 1] == 0 { continue; } w[8] += i; }',
  'while w[0] % 8 != 0 { w[0]++; }',
  'var sum = 0u; if w[0] == 1 { sum = w[1]; } w[2] = sum;',
  'let old = w[0]; w[0] = 1; w[1] = old;',
  'switch w[0] { case 1, 2 { w[1] = 1; } default { w[2] = 2; } }',
])('%s stays as it is', async (body) => {
  expect(bodyOf(await written(compute(body), { passes: SSA }))).toBe(body);
});

describe('order', () => {
  const MARK = 'fn mark(digit: u32) -> u32 { w[15] = w[15] * 10 + digit; return w[15]; }';

  test.each([
    ['w[0] = mark(1) * 3;', 'w[0] = mark(1) * 3;'],
    ['let v = mark(1); w[0] = mark(2) - v;', 'let v = mark(1); w[0] = mark(2) - v;'],
    ['w[0] = w[15] + mark(1);', 'let v = w[15]; w[0] = v + mark(1);'],
    ['w[0] = u32((w[1] == 0) & (mark(1) == 1));', 'let v = w[1]; w[0] = u32((v == 0) & (mark(1) == 1));'],
  ])('of calls in %s', async (body, expected) => {
    expect(bodyOf(await written(compute(body, MARK), { passes: '' }))).toBe(expected);
  });

  test('a swap takes one copy', async () => {
    const body = `var a = w[0]; var b = w[1];
      for (var i = 0u; i < w[2] % 4; i++) { let t = a; a = b; b = t; }
      w[3] = a; w[4] = b;`;
    expect(bodyOf(await written(compute(body), { passes: SSA })).match(/let /g)).toHaveLength(1);
  });

  test('a value from before the last turn of a loop is not lost', async () => {
    await written(
      compute('var i = w[0] & 3; var last = 0u; loop { last = i; continuing { i++; break if i > 5; } } w[1] = last;'),
      { passes: SSA },
    );
  });
});

test('lanes are gathered as swizzles, and a splat stays a scalar', async () => {
  const source = `@fragment fn main(@location(0) v: vec4f, @location(1) k: f32) -> @location(0) vec4f {
    var color = vec4(v.z, v.y, v.x, 0);
    color.w = k;
    return color / vec4(k);
  }`;
  expect(bodyOf(await written(source, { passes: SSA }))).toBe('return vec4f(v.zyx, k) / k;');
});

test('comparisons among arguments do not read as a template list', async () => {
  const body = 'let a = w[0]; w[2] = u32(any(vec2((a < w[1]), a > 7)));';
  expect(await written(compute(body), { passes: '' })).toContain('(a < w[1]), a > 7');
});

test('a name that would hide a built-in function gives way', async () => {
  const source = compute('let min = w[0]; w[1] = min * min; w[2] = select(w[3], min, min < w[3]);');
  expect(await written(source)).toMatch(/let min_1 = .*min\(/s);
});

test('an entry point keeps the resources that it named, and its overrides', async () => {
  const globals = `@group(0) @binding(1) var<storage> idle: array<u32>;
    @group(0) @binding(2) var unused: sampler;
    @group(0) @binding(3) var image: texture_2d<f32>;
    @id(4) override gain = 2; override needed: f32;`;
  const output = await written(compute('w[0] = idle[0] * 0 + textureNumLevels(image) * 0;', globals));
  expect(bodyOf(output)).toBe('_ = &idle; _ = image; w[0] = 0;');
  expect(output).toContain('@id(4) override gain = 2;\noverride needed: f32;');
  expect(output).toContain('var unused: sampler;');
});

test.each([
  ['vec2u', 'vec2u(7, 9)'],
  ['u32', '0xffffffff'],
  ['vec2i', 'vec2i(-7, 9)'],
])('a constant %s that an entry point returns has its sign', async (type, value) => {
  expect(bodyOf(await written(`@fragment fn main() -> @location(0) ${type} { return ${value}; }`))).toBe(
    `return ${value};`,
  );
});

test('a variable that is read after a loop is not declared in its header', async () => {
  const source = `${WORDS} @compute @workgroup_size(4) fn main(@builtin(local_invocation_index) me: u32) {
    var table = array(3u, 9u, 4u, 7u);
    let mine = table[me];
    while w[me] % 8 != 0 { w[me]++; }
    w[me + 4] = mine;
  }`;
  expect(await written(source, { passes: '' })).toContain('while');
});

test('no continuing block depends on the zero of a variable of the body, which Dawn gives only once', async () => {
  const source = compute(`
    var n = 0u;
    loop {
      var sum: vec2u;
      var counts: array<u32, 4>;
      if w[n] == 9 { continue; }
      for (var i = 0u; i < w[8]; sum.y++) { i++; if w[9] == i { continue; } sum.x += w[10]; }
      counts[w[9]]++;
      continuing { w[n] = sum.x + sum.y + counts[w[9]]; n++; break if n == w[11]; }
    }`);
  const words = [0, 0, 9, 0, 0, 0, 0, 0, 2, 1, 5, 4, 0, 0, 0, 0];
  for (const options of [{ passes: '' }, {}]) {
    const [result] = await dawnDispatch(optimize(source, options).output, [words]);
    expect(result.slice(0, 4)).toEqual([8, 8, 0, 8]);
  }
});

test.each(['', '-O', '-Os'])(
  'a variable in a loop has an initializer, or Dawn zeroes it only once (%s)',
  async (passes) => {
    const source = compute(
      'for (var i = 0u; i < w[0]; i++) { w[5 + i] = pick(i); }',
      `fn pick(i: u32) -> u32 {
      var picked = vec2u(); var counts: array<u32, 2>;
      for (var j = 0u; j < w[11]; j++) { var seen = array<u32, 2>(); seen[w[9]]++; counts[w[9]] += seen[0]; }
      if w[1 + i] > 0 { picked = vec2(w[1 + i], w[9]); w[10] = 1; }
      return dot(picked, picked) + counts[w[9]];
    }`,
    );
    const [words] = await dawnDispatch(optimize(source, { passes }).output, [
      [4, 7, 0, 3, 0, 0, 0, 0, 0, 0, 0, 2, 0, 0, 0, 0],
    ]);
    expect(words.slice(5, 9)).toEqual([51, 2, 11, 2]);
  },
);

test('an override may hide the built-in that has a shorter spelling', async () => {
  const source = compute('w[0] = u32(clamp(f32(w[1]) * saturate, 0, 1) * 9);', 'override saturate = 0.5;');
  expect(await written(source)).toContain('clamp(');
});

describe('uniformity', () => {
  test('a filter of the input stays, and none is added without need', async () => {
    const source = (filter, condition) => `${filter}
      @group(0) @binding(0) var<uniform> u: f32;
      @fragment fn main(@location(0) x: f32) -> @location(0) f32 { if ${condition} > 0 { return dpdx(x); } return x; }`;
    expect(await written(source('diagnostic(warning, derivative_uniformity);', 'u'))).toContain('diagnostic(warning,');
    expect(await written(source('diagnostic(off, derivative_uniformity);', 'x'))).toContain('diagnostic(off,');
    expect(await written(source('', 'u'))).not.toContain('diagnostic');
  });

  test('a derivative does not sink past a return', async () => {
    const source = `@fragment fn main(@location(0) x: f32) -> @location(0) f32 {
      let slope = dpdx(x);
      if x > 0 { return 1; }
      return slope;
    }`;
    expect(bodyOf(await written(source, { passes: '' }))).toMatch(/= dpdx\(x\); if/);
  });

  test('a variable may vary after the barrier that it decides', async () => {
    const source = `${WORDS} @group(0) @binding(1) var<uniform> u: u32;
      @compute @workgroup_size(2) fn main(@builtin(local_invocation_index) me: u32) {
        var both = array(u, u);
        if both[u & 1] > 0 { workgroupBarrier(); }
        both[u & 1] = me;
        w[me] = both[0];
      }`;
    await written(source);
  });

  test.each(['workgroupBarrier()', 'w[0] = subgroupAdd(1u)'])('%s is never written where control may vary', (call) => {
    const source = `enable subgroups; ${WORDS}
      @compute @workgroup_size(2) fn main(@builtin(workgroup_id) id: vec3u) { if id.x > 0 { ${call}; } }`;
    const varying = optimize(source, { to: 'ir' }).output.replace('WorkgroupId', 'LocalInvocationId');
    expect(() => optimize(varying, { to: 'wgsl' })).toThrow('where control is not provably uniform');
  });
});

test('a shader that no pipeline can write stays the text that it was', async () => {
  const source = compute('w[0] = pack4xU8Clamp(vec4(w[1]));', 'override min = 1;');
  const { output, warnings } = optimize(source);
  expect([output, warnings]).toEqual([source, [expect.stringMatching(/not fully optimized.*'min'/)]]);
});

test('inlining that nests deeper than a browser allows is given up', async () => {
  const levels = Array.from({ length: 70 }, (_, n) => `fn f${n}() { if w[0] > ${n} { w[0]--; f${n + 1}(); w[1]++; } }`);
  const { output, warnings } = optimize(compute('f0();', `${levels.join('\n')} fn f70() {}`));
  await expectValidWgsl(output);
  expect(warnings).toEqual([expect.stringContaining('nest')]);
});

test('a long chain of operations is cut into expressions that a browser takes', async () => {
  const steps = Array.from({ length: 600 }, (_, n) => `x = (x ^ ${n + 1}) * w[1];`).join(' ');
  await written(compute(`var x = w[0]; ${steps} w[2] = x;`), { minify: true });
});
