import { expect, test } from 'vitest';
import { readSpirv } from '../../src/formats/spirv/index.ts';
import { optimize, verify } from '../../src/index.ts';
import { VALID } from '../formats/wgsl/reader/valid.ts';
import { dispatch } from '../support/dispatch.ts';
import { disassemble, expectValidSpirv } from '../support/khronos.ts';

const toSpirv = (source, passes = '-O') => optimize(source, { file: 'a.wgsl', to: 'spirv', passes });

test.each(Object.entries(VALID))('%s become valid SPIR-V', (_, source) => {
  for (const passes of ['', '-O']) expectValidSpirv(toSpirv(source, passes).output);
  expectValidSpirv(toSpirv(optimize(source, { to: 'ir' }).output).output);
});

test('an index out of range stays in its array', () => {
  const { output } = toSpirv(`
    struct Data { small: array<u32, 2>, next: u32, rest: array<u32> }
    @group(0) @binding(0) var<storage, read_write> data: Data;
    @compute @workgroup_size(1) fn main() {
      data.small[data.next] = vec2(7u, 8u)[data.next];
      data.rest[-i32(data.next)] = 9;
    }`);
  expect(dispatch(readSpirv(output), [{ set: 0, binding: 0, words: [0, 0, 2, 0, 0] }])).toEqual([[0, 8, 2, 0, 9]]);
});

test('a guard that is idle goes, and one that is not stays', () => {
  const code = (index, divisor) =>
    disassemble(
      toSpirv(`
        @group(0) @binding(0) var<storage, read_write> w: array<u32, 4>;
        @compute @workgroup_size(1) fn main() { w[${index}] = w[1] / (${divisor}); }`).output,
    );
  expect(code('w[0] & 3', 'w[0] | 1')).not.toMatch(/UMin|UMax|OpSelect/);
  expect(code('w[0] & 7', 'w[0] | 1')).toMatch(/UMin/);
  expect(code('w[0] & 3', 'w[0]')).toMatch(/UMax|OpSelect/);
});

test('a depth is clamped, and a buffer is coherent only if a barrier orders it', () => {
  expect(disassemble(toSpirv(VALID['inputs and outputs']).output)).toMatch(/FClamp/);
  expect(disassemble(toSpirv(VALID.atomics).output)).toMatch(/Coherent/);
  expect(disassemble(toSpirv(VALID.subgroups).output)).not.toMatch(/Coherent/);
});

test('warns of an override that a size depends on through floats', () => {
  const { output, warnings } = toSpirv(`
    override zoom = 1.5; override other = 1;
    var<workgroup> tile: array<i32, u32(zoom * 4)>;
    @compute @workgroup_size(u32(zoom * 2)) fn main() { tile[other] = tile[0]; }`);
  expectValidSpirv(output);
  expect(disassemble(output)).toMatch(/OpSpecConstant %uint 3\n/);
  expect(warnings).toEqual([expect.stringContaining("the override 'zoom' is fixed at its default")]);
});

test('a shader with no entry point gets an idle one, and a warning', () => {
  const { output, warnings } = toSpirv('fn count(p: ptr<storage, array<u32>>) -> u32 { return arrayLength(p); }');
  expectValidSpirv(output);
  expect(warnings).toEqual([expect.stringContaining('no entry point')]);
});

test('two entry points keep their own workgroup sizes, which needs Vulkan 1.3', () => {
  const { output } = toSpirv(
    'override n = 2; @compute @workgroup_size(n) fn a() {} @compute @workgroup_size(3) fn b() {}',
  );
  expectValidSpirv(output, 'vulkan1.3');
  expect(disassemble(output)).toMatch(/%a LocalSizeId %n.*%b LocalSize 3 1 1/s);
});

test('verify compares WGSL with SPIR-V', () => {
  const { output } = toSpirv(VALID.overrides);
  expect(verify(VALID.overrides, output).kind).toBe('same');
  expect(verify(VALID.overrides.replace('sqrt(half)', 'half'), output).kind).toBe('differs');
});
