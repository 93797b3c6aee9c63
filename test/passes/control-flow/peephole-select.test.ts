import { test } from 'vitest';
import { peepholeSelect } from '../../../src/passes/control-flow/peephole-select.ts';
import { expectRewrite, expectUnchanged, using } from '../../support/rewrite.ts';
import { expectationsFor } from './shader.ts';

const { rewrites, keeps } = expectationsFor(peepholeSelect);
const movesOnly = expectationsFor(using(peepholeSelect, { limit: 0 }));
const expensive = expectationsFor(using(peepholeSelect, { expensiveAlu: true }));

test('makes a select of two values', () => {
  rewrites(
    `%r = if %c { yield %x } else { yield %y }
     return %r`,
    `%r = select %c, %x, %y
     return %r`,
  );
});

test('runs cheap arms on both paths', () => {
  rewrites(
    `%r = if %c {
       %s = iadd %x, 1
       yield %s
     } else { yield %y }
     return %r`,
    `%s = iadd %x, 1
     %r = select %c, %s, %y
     return %r`,
  );
  movesOnly.keeps(`%r = if %c {
       %s = iadd %x, 1
       yield %s
     } else { yield %y }
     return %r`);
});

test('takes any number of moves at limit 0', () => {
  movesOnly.rewrites(
    `%r = if %c {
       %s: i32 = bitcast %u
       yield %s
     } else { yield %y }
     return %r`,
    `%s: i32 = bitcast %u
     %r = select %c, %s, %y
     return %r`,
  );
});

test('makes and and or of booleans', () => {
  rewrites(
    `%a, %b = if %c { yield %d, true } else { yield false, %d }
     %e = xor %a, %b
     %r = select %e, 1, 0
     return %r`,
    `%a = and %c, %d
     %b = or %c, %d
     %e = xor %a, %b
     %r = select %e, 1, 0
     return %r`,
  );
});

test('flattens an early exit', () => {
  rewrites(
    `if %c { } else { return %y }
     %s = iadd %x, 1
     return %s`,
    `%s = iadd %x, 1
     %r = select %c, %s, %y
     return %r`,
  );
  keeps(`if %c { return %y }
     store %o, 1
     return %x`);
});

test('divides on both paths only when asked, and never by what may be zero', () => {
  keeps(`%r = if %c {
       %s = udiv %x, 3
       yield %s
     } else { yield %y }
     return %r`);
  expensive.rewrites(
    `%r = if %c {
       %s = udiv %x, 3
       yield %s
     } else { yield %y }
     return %r`,
    `%s = udiv %x, 3
     %r = select %c, %s, %y
     return %r`,
  );
  expensive.keeps(`%r = if %c {
       %s = udiv %x, %y
       yield %s
     } else { yield %y }
     return %r`);
});

test('keeps effects and convergent ops under their branch', () => {
  keeps(`if %c { store %o, 1 }
     return %x`);
  keeps(`%r = if %c {
       %s = subgroup_broadcast_first 3, %x
       yield %s
     } else { yield %y }
     return %r`);
});

test('obeys the hints', () => {
  keeps(`%r = if %c !dont_flatten {
       %s = iadd %x, 1
       yield %s
     } else { yield %y }
     return %r`);
  movesOnly.rewrites(
    `%r = if %c !flatten {
       %s = iadd %x, 1
       yield %s
     } else { yield %y }
     return %r`,
    `%s = iadd %x, 1
     %r = select %c, %s, %y
     return %r`,
  );
});

test('selects no array before SPIR-V 1.4', () => {
  const choosing = (version, choice) => `
    version ${version}
    fn f(%c: bool, %a: array<i32, 2>, %b: array<i32, 2>) -> array<i32, 2> {
      %r = ${choice}
      return %r
    }`;
  const branch = 'if %c { yield %a } else { yield %b }';
  expectUnchanged(peepholeSelect, choosing('1.3', branch));
  expectRewrite(peepholeSelect, { before: choosing('1.4', branch), after: choosing('1.4', 'select %c, %a, %b') });
});

test('loads at a run-time index only when asked, and only if it is in range', () => {
  const indirect = expectationsFor(using(peepholeSelect, { indirectLoads: true }));
  const table = (mask) => `%t = var function i32x2\n%v: i32x2 = construct %x, %y\nstore %t, %v\n%i = iand %x, ${mask}`;
  const load = '%e = access %t, %i\n%l = load %e';
  const branch = `%r = if %c {\n${load}\nyield %l\n} else { yield 0 }\nreturn %r`;
  keeps(`${table(1)}\n${branch}`);
  indirect.keeps(`${table(3)}\n${branch}`);
  indirect.rewrites(`${table(1)}\n${branch}`, `${table(1)}\n${load}\n%r = select %c, %l, 0\nreturn %r`);
});

test('removes any number of early exits that change nothing in one run', () => {
  const exits = Array.from({ length: 20 }, (_, k) => `%e${k} = ieq %x, ${k}\nif %e${k} { return %y }`);
  rewrites(`${exits.join('\n')}\nreturn %y`, 'return %y');
});

test('weighs an expensive op as it is told to', () => {
  const costing = (expensiveCost) => expectationsFor(using(peepholeSelect, { expensiveAlu: true, expensiveCost }));
  const branch = '%r = if %c {\n%s = udiv %x, 3\nyield %s\n} else { yield %y }\nreturn %r';
  costing(8).rewrites(branch, '%s = udiv %x, 3\n%r = select %c, %s, %y\nreturn %r');
  costing(9).keeps(branch);
});

test('counts each lane of a vector op on request', () => {
  const branch = `%v = construct %x, %y, %x, %y
     %w = if %c {
       %s = imul %v, %v
       yield %s
     } else { yield %v }
     %r = extract<1> %w
     return %r`;
  const flat = `%v = construct %x, %y, %x, %y
     %s = imul %v, %v
     %w = select %c, %s, %v
     %r = extract<1> %w
     return %r`;
  expectationsFor(using(peepholeSelect, { limit: 3, perLane: true })).keeps(branch);
  expectationsFor(using(peepholeSelect, { limit: 4, perLane: true })).rewrites(branch, flat);
  expectationsFor(using(peepholeSelect, { limit: 1 })).rewrites(branch, flat);
});
