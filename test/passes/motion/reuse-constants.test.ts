import { test } from 'vitest';
import { reuseConstants } from '../../../src/passes/motion/reuse-constants.ts';
import { bodiesOf } from '../values/shapes.ts';

const { rewrites, keeps } = bodiesOf(reuseConstants, '%c: bool, %a: f32', '%g = var private array<f32, 2>');
const uses = (one) =>
  `%r = if %c { %x = fadd %a, ${one}; yield %x } else { yield ${one} }; %y = fmul %r, ${one}; return %y`;

test('makes a constant of three blocks once', () => {
  rewrites('f32', uses('1.0'), `%one = materialize 1.0; ${uses('%one')}`);
});

test('merges those that were placed elsewhere', () => {
  rewrites(
    'f32',
    'if %c { %k = materialize 2.0; return %k }; %l = materialize 2.0; return %l',
    '%k = materialize 2.0; if %c { return %k }; return %k',
  );
});

test('leaves an index as it is', () => {
  keeps('void', '%p = access %g, 1; store %p, %a; return');
});
