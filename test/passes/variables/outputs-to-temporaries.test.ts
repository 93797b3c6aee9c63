import { test } from 'vitest';
import { outputsToTemporaries } from '../../../src/passes/variables/outputs-to-temporaries.ts';
import { expectRewrite, expectUnchanged } from '../../support/rewrite.ts';

const shader = (code, stage = 'Vertex', callee = '') => `
  %in = var in f32 @Location(0)
  %out = var out f32x2 @Location(0)
  entry ${stage} "main" main
  ${callee}
  fn main() {
    ${code}
    return
  }`;
const arms = (variable) =>
  `%a = load %in\n %c = flt %a, 0.5\n if %c { store ${variable}, f32x2(1.0) } else { store ${variable}, f32x2(2.0) }`;

test('stores once, at the end, an output that both arms write', () => {
  expectRewrite(outputsToTemporaries, {
    before: shader(arms('%out')),
    after: shader(`%t = var function f32x2\n ${arms('%t')}\n %x = load %t\n store %out, %x`),
  });
});

test('keeps outputs that are seen before the end', () => {
  expectUnchanged(outputsToTemporaries, shader(`${arms('%out')}\n emit_vertex`, 'Geometry'));
  expectUnchanged(
    outputsToTemporaries,
    shader(`${arms('%out')}\n call g()`, 'Vertex', 'fn g() { %x = load %out\n return }'),
  );
});

test('adds no store to a lane that has none', () => {
  expectUnchanged(outputsToTemporaries, shader('%p = access %out, 0\n store %p, 1.0\n store %p, 2.0'));
});

test('starts from zero an output that is read back', () => {
  const keepY = (variable) => `%x = load ${variable}\n %y = insert<0> %x, 1.0\n store ${variable}, %y`;
  expectRewrite(outputsToTemporaries, {
    before: shader(keepY('%out')),
    after: shader(`%t = var function f32x2\n store %t, f32x2(0.0)\n ${keepY('%t')}\n %z = load %t\n store %out, %z`),
  });
});

test('adds no store to a lane that is only loaded and stored again', () => {
  const keepY = '%x = load %out\n %y = shuffle<2, 1> %x, f32x2(1.0)\n store %out, %y';
  expectUnchanged(outputsToTemporaries, shader(keepY));
});
