import { test } from 'vitest';
import { trivialContinues } from '../../../src/passes/control-flow/trivial-continues.ts';
import { expectationsFor } from './shader.ts';

const { rewrites, keeps } = expectationsFor(trivialContinues);

test('drops a continue where the body ends anyway, with a result for what it carries', () => {
  rewrites(
    `loop (%i = 0) {
       %done = ine %i, 0
       if %done { break }
       if %c {
         store %o, %i
         continue 1
       }
       continue 2
     } continuing (%k) { repeat %k }
     return %x`,
    `loop (%i = 0) {
       %done = ine %i, 0
       if %done { break }
       %r = if %c {
         store %o, %i
         yield 1
       } else { yield 2 }
       continue %r
     } continuing (%k) { repeat %k }
     return %x`,
  );
});

test('keeps a continue that skips code', () => {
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
});

test('moves the continuing region into the body', () => {
  rewrites(
    `%r = loop (%i = 0) {
       store %o, %i
       continue
     } continuing {
       %j = iadd %i, 1
       %more = ult %j, 3
       repeat_if %more (%j) else (%i)
     }
     return %r`,
    `%r = loop (%i = 0) {
       store %o, %i
       %j = iadd %i, 1
       %more = ult %j, 3
       if %more { } else { break %i }
       continue %j
     } continuing (%k) { repeat %k }
     return %r`,
  );
});

test('brings a lone continue to the end', () => {
  rewrites(
    `loop (%more = %c) {
       if %more {
         store %o, 1
         continue
       }
       break
     } continuing { repeat false }
     return %x`,
    `loop (%more = %c) {
       if %more { store %o, 1 } else { break }
       continue
     } continuing { repeat false }
     return %x`,
  );
});
