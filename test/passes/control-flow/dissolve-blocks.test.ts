import { test } from 'vitest';
import { dissolveBlocks } from '../../../src/passes/control-flow/dissolve-blocks.ts';
import { expectationsFor } from './shader.ts';

const { rewrites, keeps } = expectationsFor(dissolveBlocks);

test('moves what follows an early exit into the other arm', () => {
  rewrites(
    `%r = switch 0 {
       default {
         if %c { leave %x }
         store %o, 1
         leave %y
       }
     }
     return %r`,
    `%r = if %c { yield %x } else {
       store %o, 1
       yield %y
     }
     return %r`,
  );
});

test('keeps a block whose code two arms reach', () => {
  keeps(`%r = switch 0 {
       default {
         if %c {
           if %d { leave %x }
         }
         store %o, 1
         leave %y
       }
     }
     store %p, %r
     return %r`);
});

test('keeps a block with many exits', () => {
  keeps(`%r = switch 0 {
       default {
         if %c { leave 1 }
         if %d { leave 2 }
         %e = ult %x, %y
         if %e { leave 3 }
         leave 4
       }
     }
     return %r`);
});

test('returns where the block would be left for a return', () => {
  rewrites(
    `%r = switch 0 {
       default {
         if %c {
           if %d { leave %x }
         }
         store %o, 1
         leave %y
       }
     }
     return %r`,
    `if %c {
       if %d { return %x }
     }
     store %o, 1
     return %y`,
  );
});

test('takes a loop that never repeats as a block', () => {
  rewrites(
    `loop {
       if %c { break }
       store %o, 1
       break
     } continuing { repeat }
     return %x`,
    `if %c { } else { store %o, 1 }
     return %x`,
  );
  keeps(`loop {
       switch %x {
         case 0 { break }
         default { leave }
       }
       store %o, 1
       break
     } continuing { repeat }
     return %x`);
});
