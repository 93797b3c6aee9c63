import { expect, test } from 'vitest';
import { disassemble, expectValidSpirv } from '../support/khronos.ts';
import { EXAMPLE, sandbox } from './sandbox.ts';

const SHADER = `
  override gain = 1u; @id(3) override on = false;
  @group(0) @binding(0) var<storage, read_write> out: u32;
  @compute @workgroup_size(1) fn first() { if on { out = gain * 3; } }
  @compute @workgroup_size(1) fn second() { out = 1; }`;

test('specializes a WGSL shader and writes SPIR-V', () => {
  const box = sandbox({ 'A.WGSL': SHADER });
  const { status, stderr } = box.burnish('opt A.WGSL --override gain=7 --override 3=true --entry first -o a.spv');
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  expectValidSpirv(box.read('a.spv'));
  expect(disassemble(box.read('a.spv'))).toMatch(/OpStore \S+ %uint_21/);
  expect(disassemble(box.read('a.spv'))).not.toMatch(/second|OpSpecConstant|OpBranch/);
});

test('shows the line of an error', () => {
  const { status, stderr } = sandbox({ 'a.wgsl': 'const a = 1;\nconst b = a + c;\n' }).burnish('opt a.wgsl -o a.spv');
  expect(status).toBe(1);
  expect(stderr).toContain("a.wgsl:2:15: 'c' is not declared\n  const b = a + c;\n                ^");
});

test('in a folder of mixed formats, each flag applies to the files that it suits', () => {
  const { burnish, read } = sandbox({ 'in/a.wgsl': SHADER, 'in/b.spv': EXAMPLE });
  const forWgsl = '--minify --mangle-interface --entry first --override gain=7';
  const forSpirv = '--strip-debug --strip-nonsemantic --freeze-spec-const --target-env vulkan1.0';
  expect(burnish(`opt in -o out --cache cache ${forWgsl} ${forSpirv}`).status).toBe(0);
  expect(read('out/a.wgsl')).toEqual(burnish(`opt in/a.wgsl -o - ${forWgsl}`).bytes);
  expect(read('out/b.spv')).toEqual(burnish(`opt in/b.spv -o - ${forSpirv}`).bytes);
  expect(disassemble(read('out/b.spv'))).not.toContain('OpName');
  expect(burnish(`opt in/a.wgsl -o a.wgsl --cache cache ${forWgsl} ${forSpirv}`).status).toBe(1);
});
