import { test } from 'vitest';
import { sweep } from '../../../src/passes/module/sweep.ts';
import { expectRewrite, expectUnchanged } from '../../support/rewrite.ts';

const main = (body = '') => `
  entry GLCompute "main" main @LocalSize(1, 1, 1)
  fn main() {
    ${body}
    return
  }`;

test('removes the functions that no entry point reaches', () => {
  const unused = 'fn g() { return }\nfn h() {\ncall g()\nreturn\n}';
  expectRewrite(sweep, { before: `${main()}\n${unused}`, after: main() });
  expectUnchanged(sweep, `${main('call h()')}\n${unused}`);
});

test('removes unused computed globals, but no specialization constant', () => {
  const n = '%n = spec_constant 3 @SpecId(1)';
  expectRewrite(sweep, { before: `${n}\n%a = iadd %n, %n\n%b = imul %a, 2\n${main()}`, after: `${n}\n${main()}` });
});

test('keeps a global that is only the length of an array', () => {
  expectUnchanged(
    sweep,
    `%n = spec_constant 3 @SpecId(1)\n%a = iadd %n, %n\n${main('%t = var function array<i32, %a>')}`,
  );
});
