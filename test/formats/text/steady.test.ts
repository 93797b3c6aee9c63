import { expect, test } from 'vitest';
import { parseModule, printModule, steadyPrinter } from '../../../src/formats/text/index.ts';

test('a steady printer keeps the labels of the values that are left', () => {
  const module = parseModule(`burnish-ir 1
    fn f(%x: f32) -> f32 {
      %0 = fneg %x
      %1 = fabs %x
      return %1
    }`);
  const print = steadyPrinter();
  const before = print(module).text;
  module.functions[0].body.first.remove();
  expect(print(module).text).toBe(before.replace('  %0 = fneg %x\n', ''));
  expect(printModule(module)).toContain('%0 = fabs %x');
});

test('a steady printer keeps the labels of types, and declares only those still in use', () => {
  const module = parseModule(`burnish-ir 1
    struct S { a: f32 }
    struct S#2 { b: i32 }
    %first = var private S
    %second = var private S#2`);
  const print = steadyPrinter();
  print(module).text;
  module.globals.first.remove();
  expect(print(module).text).toBe('burnish-ir 1\nstruct S#2 { b: i32 }\n%second = var private S#2\n');
});
