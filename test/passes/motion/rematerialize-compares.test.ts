import { test } from 'vitest';
import { rematerializeCompares } from '../../../src/passes/motion/rematerialize-compares.ts';
import { bodiesOf } from '../values/shapes.ts';

const { rewrites, keeps } = bodiesOf(rematerializeCompares, '%c: bool, %a: i32, %b: i32');

test('compares once in each block that tests the result', () => {
  rewrites(
    'i32',
    `%t = ult %a, %b
    if %c { %x = select %t, %a, 1; %y = select %t, %x, 2; return %y }
    if %t { return %a }; return %b`,
    `if %c { %t = ult %a, %b; %x = select %t, %a, 1; %y = select %t, %x, 2; return %y }
    %u = ult %a, %b; if %u { return %a }; return %b`,
  );
});

test('keeps a result that is also used as a value', () => {
  keeps('bool', '%t = ult %a, %b; if %c { if %t { return false } }; return %t');
});
