import { expect, test } from 'vitest';
import { provenFeatures } from '../../src/analysis/features-in-use.ts';
import { optimize } from '../../src/index.ts';
import { Feature } from '../../src/ir/features.ts';
import { parse } from '../support/rewrite.ts';

const shader = (code, rest = '') => `burnish-ir 1
  %in = var in s32 @Location(0)
  %out = var out s32 @Location(0)
  entry Vertex "main" main
  fn main() {
    %x = load %in
    ${code}
    store %out, %y
    return
  }
  ${rest}`;

const SHIFTING = 'fn other() { %x = load %in\n %y = ishl %x, 1\n store %out, %y\n return }';

test.each([
  ['plain arithmetic', shader('%y = imul %x, 8'), 0],
  ['an op', shader('%y = ushr %x, 8'), Feature.BitOps | Feature.Unsigned],
  ['unsigned memory', shader('%y = imul %x, 8').replace('out s32', 'out i32'), Feature.Unsigned],
  ['a value that nothing uses', shader('%z = ishl %x, 1\n %y = imul %x, 8'), 0],
  ['a function that nothing calls', shader('%y = imul %x, 8', SHIFTING), 0],
  ['one of two entry points', shader('%y = imul %x, 8', `entry Vertex "other" other ${SHIFTING}`), 0],
  ['both entry points', shader('%y = iand %x, 8', `entry Vertex "other" other ${SHIFTING}`), Feature.BitOps],
  ['what may be misread', shader('%f: f32 = s2f %x\n %c = fltu %f, 1.0\n %y = select %c, 1, 2'), 0],
])('what %s proves', (_, text, features) => {
  expect(provenFeatures(parse(text))).toBe(features);
});

test('a rule makes a shift only for an input that has one, or for a target', () => {
  const product = shader('%y = imul %x, 8');
  expect(optimize(product).output).toContain('imul');
  expect(optimize(shader('%z = iand %x, 5\n %y = imul %z, 8')).output).not.toContain('imul');
  expect(optimize(product, { target: 'radv' }).output).not.toContain('imul');
});
