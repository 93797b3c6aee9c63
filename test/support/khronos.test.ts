import { expect, test } from 'vitest';
import { assemble, compileGlsl, disassemble, expectValidSpirv } from './khronos.ts';

const SHADER = '#version 450\nvoid main() { gl_Position = vec4(1); }';

test('a compiled shader is valid, also after a trip through assembly', () => {
  const bytes = compileGlsl(SHADER, 'vert');
  expectValidSpirv(bytes);
  expectValidSpirv(assemble(disassemble(bytes)));
});

test('an invalid module fails the check', () => {
  const text = disassemble(compileGlsl(SHADER, 'vert')).replace('OpCapability Shader', '');
  expect(() => expectValidSpirv(assemble(text))).toThrow(/spirv-val: error/);
});
