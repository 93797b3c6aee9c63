import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { optimize } from '../../src/index.ts';
import { BurnishError, optimize as optimizeWgsl } from '../../src/wgsl.ts';

const SUN = readFileSync(new URL('../../examples/sun.wgsl', import.meta.url), 'utf8');

test.each([{}, { passes: '-Os', minify: true }, { skipPasses: ['inline'], floatMode: 'exact' }])(
  "gives what 'burnish' does, with %o",
  (options) => expect(optimizeWgsl(SUN, options)).toEqual(optimize(SUN, options)),
);

test.each([optimize, optimizeWgsl])('text with no entry point and no name is a WGSL library (%#)', (run) => {
  expect(run('fn twice(x: f32) -> f32 { return x * 1 + x; }').output).toMatch(/^fn twice\(x: f32\)/);
});

test("refuses what only 'burnish' can do", () => {
  expect(() => optimizeWgsl(SUN, { verify: true })).toThrow("unknown option 'verify'");
  expect(() => optimizeWgsl(SUN, { passes: 'cse' })).toThrow(BurnishError);
  expect(() => optimizeWgsl(optimize(SUN, { to: 'spirv' }).output)).toThrow("SPIR-V needs the functions of 'burnish'");
});
