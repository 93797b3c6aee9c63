import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parseModule, printModule } from '../../../src/formats/text/index.ts';
import { optimize, verify } from '../../../src/index.ts';
import { WGSL_DIALECT } from '../../../src/ir/dialect.ts';
import { expectValidSpirv } from '../../support/khronos.ts';

/** The text is what version 0.1.0 made of the source. */
const [source, stored] = ['version-1.wgsl', 'version-1-wgsl.bir'].map((name) =>
  readFileSync(new URL(name, import.meta.url), 'utf8'),
);

test("stored text of a WGSL shader opens in WGSL's dialect, and prints as it stands", () => {
  const module = parseModule(stored);
  expect(module).toMatchObject({ dialect: WGSL_DIALECT, memoryModel: 'GLSL450' });
  expect(printModule(module)).toBe(stored);
});

test('it becomes the WGSL that its source does', () => {
  const { output } = optimize(stored, { to: 'wgsl' });
  expect(output).toBe(optimize(source).output);
  expect(output).toContain('_ = idle');
});

test('it becomes SPIR-V that does what its source does', () => {
  const { output } = optimize(stored, { to: 'spirv' });
  expectValidSpirv(output);
  expect(verify(source, output).kind).toBe('same');
});
