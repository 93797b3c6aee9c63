import { test } from 'vitest';
import { mergeArms } from '../../../src/passes/control-flow/merge-arms.ts';
import { expectRewrite, expectUnchanged } from '../../support/rewrite.ts';
import { expectationsFor, withPickedBuffer } from './shader.ts';

const { rewrites, keeps } = expectationsFor(mergeArms);

test('computes first what both arms compute', () => {
  rewrites(
    `if %c {
       %a = imul %x, %y
       store %o, %a
     } else {
       %b = imul %y, %x
       store %p, %b
     }
     return %x`,
    `%a = imul %x, %y
     if %c { store %o, %a } else { store %p, %a }
     return %x`,
  );
});

test('keeps a load behind a store, and a division behind an exit', () => {
  keeps(`if %c {
       store %o, 1
       %a = load %o
       store %p, %a
     } else {
       %b = load %o
       store %o, %b
     }
     return %x`);
  keeps(`if %c {
       if %d { return 0 }
       %a = udiv %x, %y
       store %o, %a
     } else {
       %b = udiv %x, %y
       store %p, %b
     }
     return %x`);
});

test('keeps convergent ops apart', () => {
  keeps(`%r = if %c {
       %a = subgroup_broadcast_first 3, %x
       yield %a
     } else {
       %b = subgroup_broadcast_first 3, %x
       yield %b
     }
     return %r`);
});

test('stores once, afterwards', () => {
  rewrites(
    `if %c {
       store %o, 1
       store %p, %x
     } else {
       store %o, 2
       store %p, %x
     }
     return %x`,
    `%v = if %c { yield 1 } else { yield 2 }
     store %o, %v
     store %p, %x
     return %x`,
  );
  keeps(`if %c { store %o, 1 } else { store %p, 1 }
     return %x`);
});

test('applies an op that ends every case to their result', () => {
  rewrites(
    `%r = switch %x {
       case 0 {
         %a = ineg %y
         leave %a
       }
       default {
         %b = ineg %x
         leave %b
       }
     }
     return %r`,
    `%r, %s = switch %x {
       case 0 { leave undef(i32), %y }
       default { leave undef(i32), %x }
     }
     %t = ineg %s
     return %t`,
  );
});

test('keeps divisors constant', () => {
  keeps(`%r = if %c {
       %a = udiv %x, 3
       yield %a
     } else {
       %b = udiv %x, 5
       yield %b
     }
     return %r`);
});

test.each([
  [
    'stores',
    'if %c { store %cell, 1 } else { store %cell, 2 }\n return 0',
    '%v = if %c { yield 1 } else { yield 2 }\n store %cell, %v\n return 0',
  ],
  [
    'loads',
    'if %c { %a = load %cell\n return %a } else { %b = load %cell\n return %b }\n unreachable',
    '%a = load %cell\n if %c { return %a } else { return %a }\n unreachable',
  ],
])('merges %s through a descriptor only if its index need not be uniform, or certainly is', (_, before, after) => {
  expectUnchanged(mergeArms, withPickedBuffer('%x', before));
  for (const [index, flags] of [
    ['%x', '!nonuniform'],
    ['%pushed', ''],
    ['1', ''],
  ]) {
    expectRewrite(mergeArms, {
      before: withPickedBuffer(index, before, flags),
      after: withPickedBuffer(index, after, flags),
    });
  }
});

test('keeps work on uniform values in the arms of a branch that is not uniform', () => {
  const shader = (code) => `
    struct U @Block { a: f32 @Offset(0), b: f32 @Offset(4) }
    %u = var push U
    fn f(%c: bool) -> f32 {
      %p = access %u, 0
      %a = load %p
      %q = access %u, 1
      %b = load %q
      %d = flt %a, %b
      ${code}
      return %r
    }`;
  const roots = (test) => `%r = if ${test} { %s = sqrt %a\n yield %s } else { %t = sqrt %b\n yield %t }`;
  expectUnchanged(mergeArms, shader(roots('%c')));
  expectRewrite(mergeArms, {
    before: shader(roots('%d')),
    after: shader('%old, %v = if %d { yield undef(f32), %a } else { yield undef(f32), %b }\n %r = sqrt %v'),
  });
});
