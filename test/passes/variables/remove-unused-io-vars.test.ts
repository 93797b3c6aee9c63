import { expect, test } from 'vitest';
import { componentsOf } from '../../../src/analysis/locations.ts';
import { DEFAULT_SETTINGS } from '../../../src/passes/pass.ts';
import { removeUnusedIoVars } from '../../../src/passes/variables/remove-unused-io-vars.ts';
import { canonical, expectUnchanged, parse, using } from '../../support/rewrite.ts';

const shader = (variable, stage = 'Vertex', code = '') => `
  %c = var ${variable}
  entry ${stage} "main" main
  fn main() {
    %p = access %c, 1
    store %p, 1.0
    ${code}
    return
  }`;
const reading = (...used) => using(removeUnusedIoVars, { mode: 'out', used });

test('makes an output private unless the next stage reads one of its components', () => {
  const before = shader('out f32x2 @Location(1) @Component(2)');
  // Not compared by execution, which would miss the output.
  const module = parse(before);
  expect(removeUnusedIoVars.run({ ...DEFAULT_SETTINGS, module }, { mode: 'out', used: [0b1111, 0b0011] })).toBe(true);
  expect(canonical(module)).toBe(canonical(parse(shader('private f32x2'))));
  expectUnchanged(reading(0, 0b0100), before);
});

test.each([
  ['a built-in', shader('out f32x4 @BuiltIn(Position)')],
  ['a captured output', shader('out f32x2 @Location(0) @XfbBuffer(0) @XfbStride(8) @Offset(0)')],
  ['an output that siblings read', shader('out array<f32, 3> @Location(0)', 'TessellationControl', '%x = load %p')],
  ['a colour attachment', shader('out f32x2 @Location(0)', 'Fragment')],
])('keeps %s', (_, text) => {
  expectUnchanged(reading(), text);
});

test.each([
  ['f64x3 @Location(2)', 'Vertex', { 2: 15, 3: 3 }],
  ['mat<f32x2, 2> @Location(0)', 'Vertex', { 0: 3, 1: 3 }],
  ['array<f32, 2> @Location(0) @Component(1)', 'Vertex', { 0: 2, 1: 2 }],
  ['array<f32, 2> @Location(0)', 'TessellationControl', { 0: 1 }],
  ['array<f32, 2> @Location(0) @Patch', 'TessellationControl', { 0: 1, 1: 1 }],
  ['Varyings', 'Vertex', { 4: 7, 5: 1 }],
])('lays out %s in a %s shader', (declaration, stage, expected) => {
  const module = parse(`struct Varyings @Block { a: f32x3 @Location(4), b: f32 }\n %c = var out ${declaration}`);
  expect(Object.fromEntries(componentsOf(module.variables()[0], stage))).toEqual(expected);
});
