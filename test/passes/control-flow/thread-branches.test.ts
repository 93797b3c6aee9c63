import { test } from 'vitest';
import { threadBranches } from '../../../src/passes/control-flow/thread-branches.ts';
import { expectationsFor } from './shader.ts';

const { rewrites, keeps } = expectationsFor(threadBranches);

test('moves a test into the arm that decides it', () => {
  rewrites(
    `%f = if %c {
       store %o, 1
       yield %d
     } else { yield false }
     if %f { store %p, 2 }
     return %x`,
    `if %c {
       store %o, 1
       if %d { store %p, 2 }
     }
     return %x`,
  );
});

test('unzips a chain of flags in one run', () => {
  rewrites(
    `%f = if %c { yield %d } else { yield false }
     %g = if %f {
       store %o, 1
       %e = ult %x, %y
       yield %e
     } else { yield false }
     if %g { store %p, 2 }
     return %x`,
    `if %c {
       if %d {
         store %o, 1
         %e = ult %x, %y
         if %e { store %p, 2 }
       }
     }
     return %x`,
  );
});

test('doubles no code', () => {
  keeps(`%f = if %c {
       store %o, 1
       yield %d
     } else { yield true }
     if %f { store %p, 2 }
     return %x`);
});

test('sends each exit of a switch its own way', () => {
  rewrites(
    `%f = switch %x {
       case 0 { leave true }
       case 1 { leave false }
       default { leave false }
     }
     if %f { return %y }
     return %x`,
    `switch %x {
       case 0 { return %y }
       case 1 { leave }
       default { leave }
     }
     return %x`,
  );
});

test('moves no leave into another switch', () => {
  keeps(`switch 0 {
       default {
         %f = switch %x {
           case 0 { leave true }
           default { leave false }
         }
         if %f { leave }
         store %o, 1
         leave
       }
     }
     return %x`);
});

test('moves no code into a loop', () => {
  keeps(`%f, %v = loop (%i = 0) {
       %done = ule 3, %i
       if %done { break false, 0 }
       %hit = ieq %i, %x
       if %hit { break true, %i }
       continue
     } continuing {
       %j = iadd %i, 1
       repeat %j
     }
     if %f { store %o, %v }
     return %x`);
});

test('makes a result of a select on a flag', () => {
  rewrites(
    `%f, %v = loop (%i = 0) {
       %done = ule 3, %i
       if %done { break false, 0 }
       %hit = ieq %i, %x
       if %hit { break true, %i }
       continue
     } continuing {
       %j = iadd %i, 1
       repeat %j
     }
     %r = select %f, %v, %y
     return %r`,
    `%f, %v, %r = loop (%i = 0) {
       %done = ule 3, %i
       if %done { break false, 0, %y }
       %hit = ieq %i, %x
       if %hit { break true, %i, %i }
       continue
     } continuing {
       %j = iadd %i, 1
       repeat %j
     }
     return %r`,
  );
  keeps(`%f, %v = loop (%i = 0) {
       %done = ule 3, %i
       if %done { break false, 0 }
       %hit = ieq %i, %x
       if %hit { break true, %i }
       continue
     } continuing {
       %j = iadd %i, 1
       repeat %j
     }
     %s = iadd %y, 1
     %r = select %f, %v, %s
     return %r`);
});

test('moves no leave into an arm that would still meet the other', () => {
  keeps(`switch 0 {
       default {
         %f = if %c {
           store %o, 1
           yield %d
         } else { yield false }
         if %f { leave }
         store %p, 2
         leave
       }
     }
     return %x`);
});
