import { expect, test } from 'vitest';
import { isDescriptorArray, isPlainAccess } from '../../src/ir/pointers.ts';
import { parse } from '../support/rewrite.ts';

test.each([
  ['array<Data, 4>', true],
  ['array<Data, 4, stride 4>', true],
  ['array<f32, 4, stride 4>', false],
])('whether a buffer of type %s is an array of descriptors: %s', (type, expected) => {
  const module = parse(`struct Data @Block { x: f32 @Offset(0) }\n %data = var ssbo ${type}`);
  expect(isDescriptorArray(module.variables()[0])).toBe(expected);
});

test.each([
  ['ptr_access %plain, %i, 0', true],
  ['ptr_access %shaky, %i, 0', false],
  ['access %data, 0', true],
  ['access %anyBuffer, 0', false],
])('whether a load through %s is plain: %s', (path, expected) => {
  const module = parse(`
    struct Plain @Block { x: f32 @Offset(0) }
    struct Shaky @Block { x: f32 @Offset(0) @Volatile }
    %data = var ssbo Plain
    fn f(%i: i32, %plain: ptr<global, Plain>, %shaky: ptr<global, Shaky>, %anyBuffer: ptr<ssbo, Plain>) -> f32 {
      %p = ${path}
      %x = load %p
      return %x
    }`);
  expect(isPlainAccess(module.functions[0].body.terminator.previous)).toBe(expected);
});
