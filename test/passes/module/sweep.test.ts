import { expect, test } from 'vitest';
import { optimize } from '../../../src/index.ts';
import { sweep } from '../../../src/passes/module/sweep.ts';
import { disassemble } from '../../support/khronos.ts';
import { expectRewrite, expectUnchanged } from '../../support/rewrite.ts';
import { kernel } from '../../support/spirv.ts';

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

test('leaves no gap in the ids that are written', () => {
  const input = kernel({ declarations: '%unused = OpTypeVector %f32 3', body: 'OpStore %out %x\nOpReturn' });
  const { output } = optimize(input, { passes: 'sweep' });
  const bound = new DataView(output.buffer, output.byteOffset).getUint32(12, true);
  expect(disassemble(output).match(/%\w+ = /g)).toHaveLength(bound - 1);
});
