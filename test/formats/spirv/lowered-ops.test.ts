import { expect, test } from 'vitest';
import { writeSpirv } from '../../../src/formats/spirv/index.ts';
import { disassemble, expectValidSpirv } from '../../support/khronos.ts';
import { parse } from '../../support/rewrite.ts';

function written(type, body) {
  const module = parse(`
    %in = var in f32 @Location(0)
    %out = var out ${type} @Location(0)
    entry Vertex "main" main
    fn main() { %x = load %in\n ${body}\n store %out, %y\n return }`);
  for (const capability of ['Float16', 'Int16', 'StorageInputOutput16']) module.capabilities.add(capability);
  const bytes = writeSpirv(module);
  expectValidSpirv(bytes, 'vulkan1.2');
  return disassemble(bytes);
}

test('writes a medium-precision conversion as its 16-bit twin', () => {
  expect(written('s16', '%y: i16 = f2ump %x')).toContain('OpConvertFToU %ushort');
});

test('writes a stated rounding where SPIR-V allows one', () => {
  expect(written('f16', '%y: f16 = f2f16_rtz %x')).toContain('FPRoundingMode RTZ');
  expect(() => written('f16', '%h: f16 = f2f16_rtne %x\n %y = fneg %h')).toThrow('only on the way to a buffer');
});

test('writes a constant that has a place as a copy', () => {
  expect(written('s32', '%y = materialize -1')).toContain('OpCopyObject');
});
