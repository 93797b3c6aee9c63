import { test } from 'vitest';
import { constantVars } from '../../../src/passes/variables/constant-vars.ts';
import { expectRewrite, expectUnchanged } from '../../support/rewrite.ts';

const TABLE = 'array<f32, 2>(1.0, 2.0)';
const shader = (code, globals = '') => `${globals}
  fn f(%n: i32) -> f32 {
    %i = iand %n, 1
    ${code}
    return %x
  }`;
const LOCAL = '%t = var function array<f32, 2>';
const READ = '%p = access %t, %i\n %x = load %p';
const GLOBAL = `%t = var private array<f32, 2> = ${TABLE}`;

test.each([
  ['at once', `store %t, ${TABLE}`],
  ['element by element', '%a = access %t, 0\n store %a, 1.0\n %b = access %t, 1\n store %b, 2.0'],
])('makes a table of an array filled %s', (_, fill) => {
  expectRewrite(constantVars, { before: shader(`${LOCAL}\n ${fill}\n ${READ}`), after: shader(READ, GLOBAL) });
});

test('shares a table that is already there', () => {
  const other = '%q = access %u, %i\n %y = load %q';
  expectRewrite(constantVars, {
    before: shader(`%u = var function array<f32, 2>\n store %u, ${TABLE}\n ${other}\n ${READ}`, GLOBAL),
    after: shader(`${other.replace('%u', '%t')}\n ${READ}`, GLOBAL),
  });
});

test('folds a load at a constant index', () => {
  expectRewrite(constantVars, {
    before: shader('%p = access %t, 1\n %y = load %p\n %x = fneg %y', GLOBAL),
    after: shader('%x = fneg 2.0'),
  });
});

test.each([
  ['another constant', 'store %t, array<f32, 2>(3.0, 4.0)'],
  ['another element', '%a = access %t, 0\n store %a, 5.0'],
  ['a run-time index', '%a = access %t, %i\n store %a, 1.0'],
])('keeps a variable that is also stored with %s', (_, store) => {
  expectUnchanged(constantVars, shader(`${LOCAL}\n store %t, ${TABLE}\n ${store}\n ${READ}`));
  expectUnchanged(constantVars, shader(`${store}\n ${READ}`, GLOBAL));
});
