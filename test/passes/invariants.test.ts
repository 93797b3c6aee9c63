import { expect, test } from 'vitest';
import { optimize } from '../../src/index.ts';

const SINE = '%s = sin 0.5\nstore %o, %s';
const BODIES = {
  'constant-folding': SINE,
  algebraic: SINE,
  'algebraic-late': SINE,
  'expand-functions': SINE,
  flrp: SINE,
  'lower-alu': SINE,
  'lower-ops': SINE,
  'dead-cf': '%a = if true { yield 0.5 } else { yield 1.5 }\n%s = sin %a\nstore %o, %s',
  'loop-unroll': `loop (%i = 0, %a = 0.5) {
      %done = ule 1, %i
      if %done { break }
      %s = sin %a
      store %o, %s
      continue
    } continuing {
      %j = iadd %i, 1
      repeat %j, %a
    }`,
};

test.each(Object.entries(BODIES))(
  '%s alone folds an approximate op, unless it feeds an invariant output',
  (passes, body) => {
    const after = (decoration) =>
      optimize(`burnish-ir 1\n%o = var out f32 @Location(0) ${decoration}\nfn f() {\n${body}\nreturn\n}`, { passes })
        .output;
    expect(after('')).toContain('store %o, 0.479');
    expect(after('@Invariant')).toContain('sin 0.5 !exact');
  },
);

test('alu-to-scalar alone divides by the length only for an invariant output', () => {
  const after = (decoration) =>
    optimize(
      `burnish-ir 1
      %o = var out f32x2 @Location(0) ${decoration}
      fn f(%v: f32x2) {
        %n = normalize %v
        store %o, %n
        return
      }`,
      { passes: 'alu-to-scalar' },
    ).output;
  expect(after('')).not.toContain('fdiv');
  expect(after('@Invariant')).toContain('fdiv');
});
