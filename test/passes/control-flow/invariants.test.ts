import { expect, test } from 'vitest';
import { optimize } from '../../../src/index.ts';

const BODIES = {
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
