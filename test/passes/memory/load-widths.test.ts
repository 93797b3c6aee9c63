import { test } from 'vitest';
import { mergeLoads } from '../../../src/passes/memory/merge-loads.ts';
import { narrowLoads, widenLoads } from '../../../src/passes/visitors.ts';
import { expectRewrite, expectUnchanged, using } from '../../support/rewrite.ts';

const shader = (code, mode = 'ubo') => `
  struct Data @Block {
    v: f32x4 @Offset(0),
    m: mat<f32x4, 4> @Offset(16) @ColMajor @MatrixStride(16),
    items: array<f32x4, 100, stride 16> @Offset(80)
  }
  %data = var ${mode} Data @DescriptorSet(0) @Binding(0)
  fn f(%n: i32) -> f32 {
    %i = iand %n, 3
    ${code}
    return %x
  }`;

const LANE = '%p = access %data, 0, 1\n %x = load %p';
const VECTOR = '%p = access %data, 0\n %v = load %p\n %x = extract<1> %v';

test('widens a load of a lane, unless the memory can change', () => {
  expectRewrite(widenLoads, { before: shader(LANE), after: shader(VECTOR) });
  expectUnchanged(widenLoads, shader(LANE, 'ssbo'));
});

test('widens to the matrix, or as far as the indices are constants', () => {
  expectRewrite(widenLoads, {
    before: shader('%p = access %data, 1, 2, 3\n %x = load %p'),
    after: shader('%p = access %data, 1\n %m = load %p\n %x = extract<2, 3> %m'),
  });
  expectRewrite(widenLoads, {
    before: shader('%p = access %data, 1, %i, 3\n %x = load %p'),
    after: shader('%p = access %data, 1, %i\n %v = load %p\n %x = extract<3> %v'),
  });
  expectUnchanged(widenLoads, shader('%p = access %data, 0, %i\n %x = load %p'));
});

test('narrows a vector of which one lane is used, but not two', () => {
  expectRewrite(narrowLoads, { before: shader(VECTOR), after: shader(LANE) });
  expectUnchanged(narrowLoads, shader(`${VECTOR}\n %y = extract<2> %v`));
  expectUnchanged(using(narrowLoads, { lanes: false }), shader(VECTOR));
});

test('narrows a large aggregate even where that is longer', () => {
  const sum = '%a = extract<0> %u\n %b = extract<1> %w\n %x = fadd %a, %b';
  expectRewrite(using(narrowLoads, { lanes: false }), {
    before: shader('%all = load %data\n %a = extract<0, 0> %all\n %b = extract<2, 7, 1> %all\n %x = fadd %a, %b'),
    after: shader(`%p = access %data, 0\n %u = load %p\n %q = access %data, 2, 7\n %w = load %q\n ${sum}`),
  });
});

test('reads the part where the whole was read', () => {
  const overwrite = '%q = access %data, 0, 1\n store %q, 2.0';
  expectRewrite(narrowLoads, {
    before: shader(`%p = access %data, 0\n %v = load %p\n ${overwrite}\n %x = extract<1> %v`, 'ssbo'),
    after: shader(`${LANE}\n ${overwrite}`, 'ssbo'),
  });
});

const light = (code, mode = 'ubo') => `
  struct Light @Block { size: f32 @Offset(0), at: f32x2 @Offset(8) }
  %light = var ${mode} Light
  fn f(%c: bool) -> f32 {
    ${code}
    return %x
  }`;
const SIZE = '%p = access %light, 0\n %size = load %p';
const AT = '%q = access %light, 1\n %at = load %q\n %x = extract<1> %at';

test('merges the loads of every member', () => {
  expectRewrite(mergeLoads, {
    before: light(`${SIZE}\n ${AT}\n %y = fneg %size`),
    after: light('%all = load %light\n %size = extract<0> %all\n %x = extract<1, 1> %all\n %y = fneg %size'),
  });
});

test('does not merge if memory can change, a member is unused, or the first load is conditional', () => {
  expectUnchanged(mergeLoads, light(`${SIZE}\n ${AT}`, 'ssbo'));
  expectUnchanged(mergeLoads, light(`${AT}\n %again = load %q`));
  expectUnchanged(mergeLoads, light(`if %c { ${SIZE} }\n ${AT}`));
});
