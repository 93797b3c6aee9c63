import { test } from 'vitest';
import { simplifyIf } from '../../../src/passes/control-flow/simplify-if.ts';
import { using } from '../../support/rewrite.ts';
import { expectationsFor } from './shader.ts';

const { rewrites, keeps } = expectationsFor(simplifyIf);
const noNots = expectationsFor(using(simplifyIf, { invert: false }));
const lastContinue = expectationsFor(using(simplifyIf, { invert: false, lastContinue: true }));

test('fills the then-arm, and swaps what the arms yield', () => {
  rewrites(
    `%r = if %c { yield %x } else {
       store %o, 1
       yield %y
     }
     return %r`,
    `%n = not %c
     %r = if %n {
       store %o, 1
       yield %y
     } else { yield %x }
     return %r`,
  );
  noNots.keeps(`if %c { } else { store %o, 1 }
     return %x`);
});

test('tests what a not negates', () => {
  noNots.rewrites(
    `%n = not %c
     if %n { store %o, 1 }
     return %x`,
    `%n = not %c
     if %c { } else { store %o, 1 }
     return %x`,
  );
});

test('knows the condition inside the arms', () => {
  rewrites(
    `if %c {
       %s = select %c, %x, %y
       store %o, %s
     }
     %r = select %c, %x, %y
     return %r`,
    `if %c {
       %s = select true, %x, %y
       store %o, %s
     }
     %r = select %c, %x, %y
     return %r`,
  );
});

test('knows the condition after an arm that leaves', () => {
  rewrites(
    `%e = or %c, %d
     if %e { return 0 }
     %r = select %c, %x, %y
     return %r`,
    `%e = or %c, %d
     if %e { return 0 }
     %r = select false, %x, %y
     return %r`,
  );
  keeps(`%e = and %c, %d
     if %e { return 0 }
     %r = select %c, %x, %y
     return %r`);
});

test('joins neighbours on one condition', () => {
  rewrites(
    `%a = if %c { yield %x } else { yield %y }
     %s = iadd %x, 1
     if %c { store %o, %a } else { store %p, %s }
     return %a`,
    `%s = iadd %x, 1
     %a = if %c {
       store %o, %x
       yield %x
     } else {
       store %p, %s
       yield %y
     }
     return %a`,
  );
  keeps(`if %c { store %o, 1 }
     store %o, 2
     if %c { store %p, 3 }
     return %x`);
});

test('moves the code opposite a leaving arm out', () => {
  rewrites(
    `%r = if %c { return 0 } else {
       store %o, 1
       yield %y
     }
     return %r`,
    `if %c { return 0 }
     store %o, 1
     return %y`,
  );
});

test('replaces a result that tells which arm ran', () => {
  rewrites(
    `%b = if %c {
       store %o, 1
       yield true
     } else { yield false }
     %r = select %b, %x, %y
     return %r`,
    `%b = if %c {
       store %o, 1
       yield true
     } else { yield false }
     %r = select %c, %x, %y
     return %r`,
  );
});

test('peels an if on the first iteration', () => {
  rewrites(
    `loop (%i = 0, %first = true) {
       if %first { store %o, %i } else { store %p, %i }
       %done = ule 3, %i
       if %done { break }
       continue
     } continuing {
       %j = iadd %i, 1
       repeat %j, false
     }
     return %x`,
    `store %o, 0
     loop (%i = 0, %first = true) {
       %done = ule 3, %i
       if %done { break }
       continue
     } continuing {
       %j = iadd %i, 1
       store %p, %j
       repeat %j, false
     }
     return %x`,
  );
  keeps(`loop (%i = 0, %first = true) {
       if %first { store %o, %i } else {
         if %c { break }
       }
       %done = ule 3, %i
       if %done { break }
       continue
     } continuing {
       %j = iadd %i, 1
       repeat %j, false
     }
     return %x`);
});

test('folds the tail of a loop opposite its last continue, when asked', () => {
  keeps(`loop (%i = 0) {
       %done = ule 3, %i
       if %done { break }
       if %c { continue }
       store %o, %i
       continue
     } continuing {
       %j = iadd %i, 1
       repeat %j
     }
     return %x`);
  lastContinue.rewrites(
    `loop (%i = 0) {
       %done = ule 3, %i
       if %done { break }
       if %c { continue }
       store %o, %i
       continue
     } continuing {
       %j = iadd %i, 1
       repeat %j
     }
     return %x`,
    `loop (%i = 0) {
       %done = ule 3, %i
       if %done { break }
       if %c { } else { store %o, %i }
       continue
     } continuing {
       %j = iadd %i, 1
       repeat %j
     }
     return %x`,
  );
});
