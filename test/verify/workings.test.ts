import { expect, test } from 'vitest';
import { verify } from '../../src/index.ts';
import { edited, expectSame, verdictOf } from './support.ts';

/** `%y` shows only through a hash that cannot be undone. */
const hidden = (body) => `fn f(%x: f32, %z: f32, %c: bool) -> i32 {
  ${body}
  %bits: i32 = bitcast %y\n %odd = ior %bits, 1\n %square = imul %odd, %odd\n %turned = bit_reverse %square
  %hash = imul %turned, %odd\n %hit = ieq %hash, 0xb1a2c3d5\n %r = select %hit, 1, 2
  return %r }`;

test.each([
  ['another factor', '%y = fmul %x, 3.0', '3.0', '3.5', /^the fmul of .*, 3\.5$/],
  ['another bound', '%y = fmax %x, -40.0', '-40.0', '-50.0', /^the choice for x = /],
  ['another habit with NaN', '%y = fmin %x, 9.0', '%x, 9.0', '9.0, %x', / x = NaN$/],
  ['another threshold', '%t = flt %x, 70.0\n %y = select %t, %x, %z', '70.0', '80.0', /x = 80\.0$|x = 70\.0$/],
  ['another test', '%t = flt %x, %z\n %y = select %t, 1.0, 2.0', 'flt', 'fle', /^the choice for x = /],
])('%s is a mismatch though no output shows it', (_, body, piece, replacement, output) => {
  const shader = hidden(body);
  expectSame(shader, shader);
  expect(verdictOf(shader, edited(shader, piece, replacement))).toMatchObject({
    kind: 'inconclusive',
    mismatch: { region: 'the body of f', output: expect.stringMatching(output) },
  });
});

test.each([
  [
    'work that is done ahead of its branch',
    '%y = if %c { %p = fmul %x, 3.0\n yield %p } else { yield %z }',
    '%p = fmul %x, 3.0\n %y = select %c, %p, %z',
  ],
  ['another way to the same float', '%y = fmul %x, 4.0', '%p = fadd %x, %x\n %y = fadd %p, %p'],
  [
    'a test of the negation',
    '%n = fneg %x\n %t = flt 0.0, %n\n %u = flt 1.0, %x\n %p = select %u, 1.0, %x\n %y = select %t, %z, %p',
    '%t = flt %x, 0.0\n %u = flt 1.0, %x\n %p = select %u, 1.0, %x\n %y = select %t, %z, %p',
  ],
  ['a negated test', '%t = flt %x, %z\n %y = select %t, 1.0, 2.0', '%t = fleu %z, %x\n %y = select %t, 2.0, 1.0'],
  [
    'two tests in one',
    '%t = flt %x, %z\n %e = feq %x, %z\n %o = or %t, %e\n %y = select %o, 1.0, 2.0',
    '%o = fle %x, %z\n %y = select %o, 1.0, 2.0',
  ],
  ['a result that was undefined', '%p = sqrt %x\n %y = fadd %p, %z', '%a = fabs %x\n %p = sqrt %a\n %y = fadd %p, %z'],
])('%s is no mismatch', (_, before, after) => {
  expectSame(hidden(before), hidden(after));
});

test('relaxed floats need not keep their bits', () => {
  const before = hidden('%p = fmul %x, 3.0\n %y = fmul %p, 0.7');
  expectSame(before, hidden('%y = fmul %x, 2.1'), { floatMode: 'relaxed' });
});

test('WGSL may test, by a short circuit, what it computed ahead of a branch', () => {
  const shader = (body) => `fn f(x: f32, c: bool) -> i32 { ${body} }`;
  const before = shader('if c { let t = x * 3.0; if t > 0.5 && t < 2.0 { return 1; } } return 2;');
  const after = shader('let t = x * 3.0; return select(2, select(2, 1, t > 0.5 && t < 2.0), c);');
  expect(verify(before, after).kind).toBe('same');
});

test('the parts of a struct count as computed', () => {
  const shader = `struct Parts { fraction: f32, whole: f32 }\n ${hidden('%m: Parts = modf %x\n %y = extract<0> %m')}`;
  expectSame(shader, shader);
});
