import { test } from 'vitest';
import { callsOutOfContinuing } from '../../../src/lowerings/driver/calls-out-of-continuing.ts';
import { expectRewrite, expectUnchanged } from '../../support/rewrite.ts';

const STEP = 'fn step(%i: i32) -> i32 {\n%j = iadd %i, 1\nreturn %j }';

test('the region runs at the top of every iteration but the first, with the values that it had', () => {
  expectRewrite(callsOutOfContinuing, {
    before: `${STEP}
      fn f(%x: i32) -> i32 {
        %r = loop (%i = 0) {
          %y = ixor %x, %i
          continue %y
        } continuing (%z) {
          %j = call step(%i)
          %more = ult %j, 3
          repeat_if %more (%j) else (%z)
        }
        return %r
      }`,
    after: `${STEP}
      fn f(%x: i32) -> i32 {
        %r = loop (%last = 0, %saved = undef(i32), %first = true) {
          %i = if %first { yield %last } else {
            %j = call step(%last)
            %more = ult %j, 3
            if %more { yield } else { break %saved }
            yield %j
          }
          %y = ixor %x, %i
          continue %y, %i
        } continuing (%z, %k) {
          repeat %k, %z, false
        }
        return %r
      }`,
  });
});

test('a call in the body moves nothing', () => {
  expectUnchanged(
    callsOutOfContinuing,
    `${STEP}
    fn f() -> i32 {
      %r = loop (%i = 0) {
        %j = call step(%i)
        continue %j
      } continuing (%z) {
        %more = ult %z, 3
        repeat_if %more (%z) else (%z)
      }
      return %r
    }`,
  );
});
