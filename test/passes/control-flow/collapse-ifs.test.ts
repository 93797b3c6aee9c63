import { test } from 'vitest';
import { collapseIfs } from '../../../src/passes/control-flow/collapse-ifs.ts';
import { expectationsFor } from './shader.ts';

const { rewrites, keeps } = expectationsFor(collapseIfs);

test('makes one condition of nested ifs', () => {
  rewrites(
    `if %c {
       %e = ult %x, %y
       if %e { store %o, 1 }
     }
     return %x`,
    `%e = ult %x, %y
     %both = and %c, %e
     if %both { store %o, 1 }
     return %x`,
  );
  rewrites(
    `if %c { } else {
       if %d { } else { store %o, 1 }
     }
     return %x`,
    `%either = or %c, %d
     if %either { } else { store %o, 1 }
     return %x`,
  );
});

test('needs both ways round to give the same results', () => {
  rewrites(
    `%r = if %c {
       %s = if %d {
         store %o, 1
         yield %y
       } else { yield %x }
       yield %s
     } else { yield %x }
     return %r`,
    `%e = and %c, %d
     %s = if %e {
       store %o, 1
       yield %y
     } else { yield %x }
     return %s`,
  );
  keeps(`%r = if %c {
       %s = if %d {
         store %o, 1
         yield %y
       } else { yield %x }
       yield %s
     } else { yield 0 }
     return %r`);
});

test('keeps a test that guards the next', () => {
  keeps(`if %c {
       %q = udiv %x, %y
       %e = ult %q, 3
       if %e { store %o, 1 }
     }
     return %x`);
});

test('delays no exit without bound', () => {
  keeps(`%e = or %c, %d
     %f = or %e, %c
     %g = or %f, %d
     if %g { return 0 }
     if %d { return 0 }
     return %x`);
});

test('makes one test of two that exit alike', () => {
  rewrites(
    `if %c { return 0 }
     if %d { return 0 }
     return %x`,
    `%e = or %c, %d
     if %e { return 0 }
     return %x`,
  );
  keeps(`if %c { return 0 }
     if %d { return 1 }
     return %x`);
  keeps(`if %c { return 0 }
     store %o, 1
     if %d { return 0 }
     return %x`);
});

test('keeps the hint to flatten the outer if', () => {
  rewrites(
    `if %c !flatten { if %d { store %o, 1 } }
     return %x`,
    `%both = and %c, %d
     if %both !flatten { store %o, 1 }
     return %x`,
  );
});
