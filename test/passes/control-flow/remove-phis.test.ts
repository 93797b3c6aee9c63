import { test } from 'vitest';
import { removePhis } from '../../../src/passes/control-flow/remove-phis.ts';
import { expectationsFor } from './shader.ts';

const { rewrites, keeps } = expectationsFor(removePhis);

test('replaces a param that is its first value or itself', () => {
  rewrites(
    `loop (%i = 0, %k = %y) {
       %done = ule 3, %i
       if %done { break }
       store %o, %k
       continue
     } continuing {
       %j = iadd %i, 1
       repeat %j, %k
     }
     return %x`,
    `loop (%i = 0) {
       %done = ule 3, %i
       if %done { break }
       store %o, %y
       continue
     } continuing {
       %j = iadd %i, 1
       repeat %j
     }
     return %x`,
  );
});

test('keeps a param that changes', () => {
  keeps(`loop (%i = 0, %k = %y) {
       %done = ule 3, %i
       if %done { break }
       store %o, %k
       continue
     } continuing {
       %j = iadd %i, 1
       repeat %j, %i
     }
     return %x`);
});

test('looks past undef', () => {
  rewrites(
    `%r = if %c { yield %x } else { yield undef(i32) }
     return %r`,
    `if %c { }
     return %x`,
  );
});

test('keeps a result whose only source is inside an arm', () => {
  keeps(`%r = if %c {
       %s = iadd %x, 1
       yield %s
     } else { yield undef(i32) }
     return %r`);
});

test('merges results that are alike', () => {
  rewrites(
    `%r, %s = if %c { yield %x, %x } else { yield %y, %y }
     %t = iadd %r, %s
     return %t`,
    `%r = if %c { yield %x } else { yield %y }
     %t = iadd %r, %r
     return %t`,
  );
  keeps(`%r, %s = if %c { yield %x, %y } else { yield %y, %x }
     %t = isub %r, %s
     return %t`);
});

test('unravels a cycle through nested loops in one run', () => {
  rewrites(
    `%r = loop (%a = %x) {
       %s = loop (%b = %a) {
         if true { break %b }
         continue %b
       } continuing (%b2) { repeat %b2 }
       if %c { break %s }
       continue %s
     } continuing (%a2) { repeat %a2 }
     return %r`,
    `loop {
       loop {
         if true { break }
         continue
       } continuing { repeat }
       if %c { break }
       continue
     } continuing { repeat }
     return %x`,
  );
});
