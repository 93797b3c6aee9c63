import { test } from 'vitest';
import { shrinkVectors } from '../../../src/passes/values/shrink-vectors.ts';
import { copyProp } from '../../../src/passes/visitors.ts';
import { ifProgress, using } from '../../../src/pipelines/pipeline.ts';
import { expectRewrite, expectUnchanged } from '../../support/rewrite.ts';
import { bodiesOf } from './shapes.ts';

const params = '%a: f32x4, %b: f32x4, %t: f32x3, %i: i32x2, %n: i32';
const { rewrites, keeps } = bodiesOf(ifProgress(shrinkVectors, copyProp), params);
const frugal = bodiesOf(ifProgress(using(shrinkVectors, { mayGrow: false }), copyProp), params);

test('computes only the lane that is read, if the code may grow', () => {
  const before = '%s = fadd %a, %b; %x = extract<0> %s; return %x';
  rewrites('f32', before, '%bx = extract<0> %b; %ax = extract<0> %a; %x = fadd %ax, %bx; return %x');
  frugal.keeps('f32', before);
});

test('keeps a vector that some user needs whole', () => {
  keeps('f32x4', '%s = fadd %a, %b; %x = extract<0> %s; %v = fscale %s, %x; return %v');
});

test('keeps every lane of a divisor', () => {
  keeps('i32', '%d = insert<1> %i, 3; %q = udiv %i, %d; %x = extract<0> %q; return %x');
});

test('narrows a vector whose last lane only goes round a loop', () => {
  const loop = (first, step) => `
    %r = loop (%v = ${first}, %k = 0) {
      %done = ule 3, %k
      if %done { break %v }
      continue
    } continuing {
      %w = fmul %v, ${step}
      %l = iadd %k, 1
      repeat %w, %l
    }`;
  frugal.rewrites(
    'f32x3',
    `%f = construct %t, 1.0; ${loop('%f', 'f32x4(2.0)')}; %s = shuffle<0, 1, 2> %r, %r; return %s`,
    `${loop('%t', 'f32x3(2.0)')}; return %r`,
  );
});

test('stops keeping a value alive for a lane that nothing reads', () => {
  frugal.rewrites(
    'f32',
    '%l = length %t; %v = insert<3> %a, %l; %s = fadd %v, %b; %x = extract<0> %s; return %x',
    '%s = fadd %a, %b; %x = extract<0> %s; return %x',
  );
});

test('trims a texel to its format only on request', () => {
  const shader = (format, write) => `
    %image = var handle image<f32, 2D, storage, ${format}> @DescriptorSet(0) @Binding(0)
    fn f(%at: i32x2, %v: f32x4) { %h = load %image\n ${write}\n return }`;
  const whole = 'image_write %h, %at, %v';
  const trimming = using(shrinkVectors, { imageStores: true });
  expectRewrite(trimming, {
    before: shader('Rg8Snorm', whole),
    after: shader('Rg8Snorm', '%w = shuffle<0, 1> %v, %v\n image_write %h, %at, %w'),
  });
  expectRewrite(trimming, {
    before: shader('Rg8Snorm', 'image_write %h, %at, f32x4(0.5)'),
    after: shader('Rg8Snorm', 'image_write %h, %at, f32x2(0.5)'),
  });
  expectUnchanged(trimming, shader('Rgb10A2', whole));
  expectUnchanged(shrinkVectors, shader('Rg8Snorm', whole));
});

test('leaves the padding that vectorize adds for shuffles to share', () => {
  frugal.keeps(
    'f32x2',
    `%x = length %t; %y = length %a; %z = length %b; %v = construct %x, %y, %z, undef(f32); %s = fscale %v, %x
    %p = shuffle<0, 4> %s, %a; %q = shuffle<1, 5> %s, %a; %r = shuffle<2, 6> %s, %a
    %m = fmix %p, %q, %r; return %m`,
  );
});
