import { test } from 'vitest';
import { dce } from '../../../src/passes/control-flow/dce.ts';
import { expectUnchanged } from '../../support/rewrite.ts';
import { expectationsFor } from './shader.ts';

const { rewrites, keeps } = expectationsFor(dce);

test('removes an unused sum, but not one that is stored', () => {
  rewrites(
    `%s = iadd %x, %y
     return %x`,
    `return %x`,
  );
  keeps(`%s = iadd %x, %y
     store %o, %s
     return %x`);
});

test('removes params that only feed each other', () => {
  rewrites(
    `loop (%i = 0, %dead = %y) {
       %done = ule 3, %i
       if %done { break }
       store %o, %i
       continue
     } continuing {
       %j = iadd %i, 1
       repeat %j, %dead
     }
     return %x`,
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
  );
});

test('removes a loop with no effect', () => {
  rewrites(
    `loop (%i = 0) {
       %done = ule 3, %i
       if %done { break }
       continue
     } continuing {
       %j = iadd %i, 1
       repeat %j
     }
     return %x`,
    `return %x`,
  );
});

test('keeps a loop that never ends', () => {
  keeps(`loop { continue } continuing { repeat }
     unreachable`);
});

test('removes an if that computes nothing live', () => {
  rewrites(
    `%r = if %c {
       %s = iadd %x, 1
       yield %s
     } else { yield %y }
     return %x`,
    `return %x`,
  );
});

test('keeps an if that jumps outward', () => {
  keeps(`if %c { return %y }
     return %x`);
  keeps(`%r = switch 0 {
       default {
         if %c { leave 1 }
         leave 2
       }
     }
     return %r`);
});

test('keeps an unused volatile load', () => {
  keeps(`%v = load %o !volatile
     return %x`);
});

test('keeps a loop that waits for a store by another invocation', () => {
  keeps(`loop {
       %v = load %o @MakePointerVisible(1)
       %set = ine %v, 0
       if %set { break }
       continue
     } continuing { repeat }
     return %x`);
});

test.each([
  ['a device address', '%p = access %flag, 0\n %v = load %p @Aligned(4)'],
  ['an image', '%i = load %image\n %t = image_read %i, i32x2(0)\n %v = extract<0> %t'],
])('keeps a loop that waits for a coherent store to %s', (_, read) => {
  expectUnchanged(
    dce,
    `struct Flag @Block { value: i32 @Offset(0) @Coherent }
     %image = var handle image<i32, 2D, storage> @DescriptorSet(0) @Binding(0) @Coherent
     fn f(%flag: ptr<global, Flag>) {
       loop {
         ${read}
         %set = ine %v, 0
         if %set { break }
         continue
       } continuing { repeat }
       return
     }`,
  );
});
