import { test } from 'vitest';
import { deadCf } from '../../../src/passes/control-flow/dead-cf.ts';
import { expectationsFor } from './shader.ts';

const { rewrites, keeps } = expectationsFor(deadCf);

test('takes the arm that a constant picks', () => {
  rewrites(
    `%r = if true {
       store %o, 1
       yield %x
     } else { yield %y }
     return %r`,
    `store %o, 1
     return %x`,
  );
  keeps(`if %c { store %o, 1 }
     return %x`);
});

test('takes the else-arm on undef', () => {
  rewrites(
    `if %c {
       if undef(bool) { store %o, 1 }
     }
     return %x`,
    `if %c { }
     return %x`,
  );
});

test('follows one resolved branch to the next', () => {
  rewrites(
    `%a = if true { yield 1 } else { yield %x }
     %b = iadd %a, 1
     %e = ieq %b, 2
     %r = if %e { yield %y } else { yield %x }
     return %r`,
    `return %y`,
  );
});

test('drops what follows an arm that leaves', () => {
  rewrites(
    `if true { return %y }
     store %o, 1
     return %x`,
    `return %y`,
  );
});

test('drops what follows a construct with no exit', () => {
  rewrites(
    `if %c { return 1 } else { return 2 }
     store %o, 1
     return %x`,
    `if %c { return 1 } else { return 2 }
     unreachable`,
  );
});

test('follows a switch on a constant through its fall-through', () => {
  rewrites(
    `%r = switch 1 {
       case 0 { fallthrough 5 }
       case 1 (%a = 6) { fallthrough %a }
       case 2 (%b = 7) { leave %b }
       default { leave 8 }
     }
     return %r`,
    `return 6`,
  );
  rewrites(
    `%r = switch 9 {
       case 0 { leave 1 }
       default { leave 2 }
     }
     return %r`,
    `return 2`,
  );
});

test('keeps a block around a case that leaves early', () => {
  rewrites(
    `%r = switch 1 {
       case 1 {
         if %c { leave 1 }
         leave 2
       }
       default { leave 3 }
     }
     return %r`,
    `%r = switch 1 {
       default {
         if %c { leave 1 }
         leave 2
       }
     }
     return %r`,
  );
});

test('unwraps a loop that never repeats', () => {
  rewrites(
    `%r = loop (%a = %x) {
       store %o, %a
       continue %y
     } continuing (%b) { repeat_if false (%b) else (%b) }
     return %r`,
    `store %o, %x
     return %y`,
  );
});

test('drops a test that always repeats', () => {
  rewrites(
    `loop {
       if %c { break }
       continue
     } continuing { repeat_if true () else () }
     return %x`,
    `loop {
       if %c { break }
       continue
     } continuing { repeat }
     return %x`,
  );
});
