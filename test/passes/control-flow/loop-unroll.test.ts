import { test } from 'vitest';
import { loopUnroll } from '../../../src/passes/control-flow/loop-unroll.ts';
import { using } from '../../support/rewrite.ts';
import { expectationsFor } from './shader.ts';

const { rewrites, keeps } = expectationsFor(loopUnroll);
const short = expectationsFor(using(loopUnroll, { maxIterations: 2 }));
const forSize = expectationsFor(using(loopUnroll, { when: 'size' }));
const forGain = expectationsFor(using(loopUnroll, { when: 'gain' }));

test('writes out each iteration', () => {
  rewrites(
    `loop (%i = 0) {
       %done = ule 2, %i
       if %done { break }
       store %o, %i
       continue
     } continuing {
       %j = iadd %i, 1
       repeat %j
     }
     return %x`,
    `store %o, 0
     store %o, 1
     return %x`,
  );
  keeps(`loop (%i = 0) {
       %done = ule %y, %i
       if %done { break }
       store %o, %i
       continue
     } continuing {
       %j = iadd %i, 1
       repeat %j
     }
     return %x`);
});

test('removes a loop that never starts', () => {
  rewrites(
    `loop (%i = 0) {
       %done = ule 0, %i
       if %done { break }
       store %o, %i
       continue
     } continuing {
       %j = iadd %i, 1
       repeat %j
     }
     return %x`,
    `return %x`,
  );
});

test('follows counters that wrap, cross the sign bit or step over their bound', () => {
  rewrites(
    `loop (%i = -2) {
       %more = ine %i, 1
       if %more { } else { break }
       store %o, %i
       continue
     } continuing {
       %j = iadd %i, 1
       repeat %j
     }
     return %x`,
    `store %o, -2
     store %o, -1
     store %o, 0
     return %x`,
  );
  rewrites(
    `loop (%i = 2147483646) {
       %more = slt 0, %i
       if %more { } else { break }
       store %o, %i
       continue
     } continuing {
       %j = iadd %i, 1
       repeat %j
     }
     return %x`,
    `store %o, 2147483646
     store %o, 2147483647
     return %x`,
  );
  rewrites(
    `loop (%i = 1) {
       %more = ult %i, 5
       if %more { } else { break }
       store %o, %i
       continue
     } continuing {
       %j = ishl %i, 1
       repeat %j
     }
     return %x`,
    `store %o, 1
     store %o, 2
     store %o, 4
     return %x`,
  );
  keeps(`loop (%i = 0) {
       %more = ine %i, 5
       if %more { } else { break }
       store %o, %i
       continue
     } continuing {
       %j = iadd %i, 2
       repeat %j
     }
     return %x`);
});

test('counts a loop that tests at its end', () => {
  rewrites(
    `%r = loop (%i = 0, %a = %x) {
       %s = imul %a, %y
       continue %s
     } continuing (%b) {
       %j = iadd %i, 1
       %more = ult %j, 2
       repeat_if %more (%j, %b) else (%b)
     }
     return %r`,
    `%s = imul %x, %y
     %t = imul %s, %y
     return %t`,
  );
});

test('takes a trip count from the loop before', () => {
  rewrites(
    `%n = loop (%k = 0) {
       %end = ule 1, %k
       if %end { break %k }
       continue
     } continuing {
       %l = iadd %k, 1
       repeat %l
     }
     %m = iadd %n, 1
     loop (%i = 0) {
       %done = ule %m, %i
       if %done { break }
       store %o, %i
       continue
     } continuing {
       %j = iadd %i, 1
       repeat %j
     }
     return %x`,
    `store %o, 0
     store %o, 1
     return %x`,
  );
});

test('keeps the other exits', () => {
  rewrites(
    `loop (%i = 0) {
       %done = ule 2, %i
       if %done { break }
       %hit = ieq %x, %i
       if %hit { break }
       store %o, %i
       continue
     } continuing {
       %j = iadd %i, 1
       repeat %j
     }
     return %x`,
    `loop {
       %a = ieq %x, 0
       if %a { break }
       store %o, 0
       %b = ieq %x, 1
       if %b { break }
       store %o, 1
       break
     } continuing { repeat }
     return %x`,
  );
});

test('turns an early continue into a leave', () => {
  rewrites(
    `loop (%i = 0) {
       %done = ule 1, %i
       if %done { break }
       if %c { continue }
       store %o, %i
       continue
     } continuing {
       %j = iadd %i, 1
       repeat %j
     }
     return %x`,
    `loop {
       switch 0 {
         default {
           if %c { leave }
           store %o, 0
           leave
         }
       }
       switch 0 {
         default { break }
       }
       break
     } continuing { repeat }
     return %x`,
  );
});

test('keeps a loop that may skip its test', () => {
  keeps(`loop (%i = 0) {
       if %c { continue }
       %done = ule 2, %i
       if %done { break }
       continue
     } continuing {
       %j = iadd %i, 1
       repeat %j
     }
     return %x`);
});

test('stays within its limits', () => {
  keeps(`loop (%i = 0) {
       %done = ule 33, %i
       if %done { break }
       store %o, %i
       continue
     } continuing {
       %j = iadd %i, 1
       repeat %j
     }
     return %x`);
  short.keeps(`loop (%i = 0) {
       %done = ule 3, %i
       if %done { break }
       store %o, %i
       continue
     } continuing {
       %j = iadd %i, 1
       repeat %j
     }
     return %x`);
});

test('obeys the hints', () => {
  keeps(`loop (%i = 0) !dont_unroll {
       %done = ule 2, %i
       if %done { break }
       store %o, %i
       continue
     } continuing {
       %j = iadd %i, 1
       repeat %j
     }
     return %x`);
  short.rewrites(
    `loop (%i = 0) !unroll {
       %done = ule 3, %i
       if %done { break }
       store %o, %i
       continue
     } continuing {
       %j = iadd %i, 1
       repeat %j
     }
     return %x`,
    `store %o, 0
     store %o, 1
     store %o, 2
     return %x`,
  );
});

test('unrolls for size only what gets no larger', () => {
  forSize.rewrites(
    `loop (%i = 0) {
       %done = ule 3, %i
       if %done { break }
       store %o, %i
       continue
     } continuing {
       %j = iadd %i, 1
       repeat %j
     }
     return %x`,
    `store %o, 0
     store %o, 1
     store %o, 2
     return %x`,
  );
  forSize.keeps(`loop (%i = 0) !unroll {
       %done = ule 8, %i
       if %done { break }
       %s = imul %x, %i
       %t = iadd %s, %y
       store %o, %t
       continue
     } continuing {
       %j = iadd %i, 1
       repeat %j
     }
     return %x`);
  forGain.keeps(`loop (%i = 0) {
       %done = ule 8, %i
       if %done { break }
       %s = imul %x, %i
       %t = iadd %s, %y
       store %o, %t
       continue
     } continuing {
       %j = iadd %i, 1
       repeat %j
     }
     return %x`);
});

test('unrolls for gain what frees a local array', () => {
  forGain.rewrites(
    `%t = var function array<i32, 2>
     loop (%i = 0) {
       %done = ule 2, %i
       if %done { break }
       %e = access %t, %i
       store %e, %x
       continue
     } continuing {
       %j = iadd %i, 1
       repeat %j
     }
     return %x`,
    `%t = var function array<i32, 2>
     %a = access %t, 0
     store %a, %x
     %b = access %t, 1
     store %b, %x
     return %x`,
  );
});

test('leaves to the driver a marked loop that may end early', () => {
  const marked = (exit) => `loop (%i = 0) !unroll {
       %done = ule 8, %i
       if %done { break }
       %past = ule %y, %i
       if %past { ${exit} }
       store %o, %i
       continue
     } continuing {
       %j = iadd %i, 1
       repeat %j
     }
     return %x`;
  forGain.keeps(marked('break'));
  forGain.keeps(marked('return 0'));
});

test('leaves a hash of the counter to the GPU', () => {
  const loop = (last: string) => `loop (%i = 0) {
       %done = ule 2, %i
       if %done { break }
       %angle: f32 = u2f %i
       %sine = sin %angle
       %scaled = fmul %sine, 43758.5
       %noise = ${last} %scaled
       %bits: i32 = f2u %noise
       store %o, %bits
       continue
     } continuing {
       %j = iadd %i, 1
       repeat %j
     }
     return %x`;
  forGain.keeps(loop('fract'));
  forGain.rewrites(loop('fsign'), 'store %o, 0\n store %o, 1\n return %x');
});
