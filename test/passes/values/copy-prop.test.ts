import { describe, test } from 'vitest';
import { copyProp } from '../../../src/passes/visitors.ts';
import { bodiesOf } from './shapes.ts';

describe('vectors', () => {
  const { rewrites, keeps } = bodiesOf(copyProp, '%a: f32, %b: f32, %p: f32x4, %q: f32x4, %t: f32x3, %n: i32');

  test('takes a lane from where it was put', () => {
    rewrites('f32', '%v = construct %a, %b; %y = extract<1> %v; return %y', 'return %b');
    rewrites(
      'f32',
      '%v = insert<0> %p, %a; %w = shuffle<5, 2> %v, %q; %y = extract<1> %w; return %y',
      '%y = extract<2> %p; return %y',
    );
  });

  test('does not look through a pinned instruction', () => {
    keeps('f32', '%v = construct %a, %b !pinned; %y = extract<1> %v; return %y');
  });

  test('drops shuffles that cancel', () => {
    rewrites('f32x4', '%v = shuffle<3, 2, 1, 0> %p, %p; %w = shuffle<3, 2, 1, 0> %v, %v; return %w', 'return %p');
    keeps('f32x3', '%v = shuffle<0, 1, 2> %p, %p; return %v');
  });

  test('makes one shuffle of lanes from two vectors', () => {
    rewrites(
      'f32x2',
      '%x = extract<0> %p; %z = extract<2> %q; %w = construct %x, %z; return %w',
      '%w = shuffle<0, 6> %p, %q; return %w',
    );
  });

  test('takes constant lanes from a constant vector', () => {
    rewrites(
      'f32x4',
      '%x = extract<1> %t; %y = extract<0> %t; %w = construct %x, %y, 0.0, 1.0; return %w',
      '%w = shuffle<1, 0, 3, 4> %t, f32x2(0.0, 1.0); return %w',
    );
  });

  test('hands a whole vector to a construct', () => {
    rewrites(
      'f32x4',
      '%x = extract<0> %t; %y = extract<1> %t; %z = extract<2> %t; %w = construct %x, %y, %z, 1.0; return %w',
      '%w = construct %t, 1.0; return %w',
    );
  });

  test('makes one insert of a vector with one new lane', () => {
    rewrites(
      'f32x3',
      '%x = extract<0> %t; %z = extract<2> %t; %w = construct %x, %a, %z; return %w',
      '%w = insert<1> %t, %a; return %w',
    );
  });

  test('makes a construct of inserts that cover the vector', () => {
    rewrites(
      'f32x3',
      '%u = insert<0> %t, %a; %v = insert<2> %u, %b; %w = insert<1> %v, %a; return %w',
      '%w = construct %a, %a, %b; return %w',
    );
    keeps('f32x4', '%u = insert<0> %p, %a; %v = insert<2> %u, %b; return %v');
  });

  test('takes two instructions only where more than two die', () => {
    const lanes = '%x = extract<2> %p; %y = extract<1> %p; %z = extract<0> %p; %w = construct %x, %y, %z, %a';
    rewrites('f32x4', `${lanes}; return %w`, '%s = shuffle<2, 1, 0> %p, %p; %w = construct %s, %a; return %w');
    keeps('f32x4', `${lanes}; %m = fma %x, %y, %z; %r = fscale %w, %m; return %r`);
  });

  test('folds constants, and lets an undefined lane be anything', () => {
    rewrites('f32x2', '%v = insert<0> f32x2(1.0, 2.0), 3.0; return %v', 'return f32x2(3.0, 2.0)');
    rewrites('f32x4', '%v = shuffle<0, 1, 2, 7> %p, undef(f32x4); return %v', 'return %p');
  });

  test('fixes a constant index that is in range', () => {
    rewrites('f32', '%v = insert_dynamic %p, %a, 2; %x = extract_dynamic %v, 2; return %x', 'return %a');
    keeps('f32', '%x = extract_dynamic %p, %n; return %x');
    keeps('f32', '%x = extract_dynamic %p, 4; return %x');
  });

  test('crosses a long chain of inserts in one run', () => {
    const chain = Array.from({ length: 2000 }, (_, i) => `%v${i + 1} = insert<${i % 3}> %v${i}, %a`).join(';');
    rewrites(
      'f32',
      `%v0 = fneg %p; ${chain}; %w = extract<3> %v2000; return %w`,
      '%v0 = fneg %p; %w = extract<3> %v0; return %w',
    );
  });
});

describe('aggregates', () => {
  const types = 'struct S { k: f32, v: f32x2 }\nstruct L { k: f32 @Offset(0), v: f32x2 @Offset(8) }';
  const params = '%a: f32, %u: f32x2, %s: S, %l: L, %m: mat<f32x4, 2>, %r: array<f32, 3>';
  const { rewrites, keeps } = bodiesOf(copyProp, params, types);

  test('joins an extract of an extract', () => {
    rewrites('f32', '%v = extract<1> %s; %x = extract<0> %v; return %x', '%x = extract<1, 0> %s; return %x');
    keeps('f32x2', '%v = extract<1> %s; %x = extract<0> %v; %w = fscale %v, %x; return %w');
  });

  test('finds the column that lanes were taken from', () => {
    rewrites(
      'f32x3',
      '%x = extract<1, 0> %m; %y = extract<1, 1> %m; %z = extract<1, 2> %m; %w = construct %x, %y, %z; return %w',
      '%c = extract<1> %m; %w = shuffle<0, 1, 2> %c, %c; return %w',
    );
  });

  test('passes an insert elsewhere, but not one inside the part', () => {
    rewrites('f32', '%t = insert<1, 0> %s, %a; %x = extract<0> %t; return %x', '%x = extract<0> %s; return %x');
    rewrites('f32', '%t = insert<1> %s, %u; %x = extract<1, 1> %t; return %x', '%x = extract<1> %u; return %x');
    keeps('f32x2', '%t = insert<1, 0> %s, %a; %v = extract<1> %t; return %v');
  });

  test('recognizes an aggregate rebuilt from its own parts', () => {
    rewrites('S', '%k = extract<0> %s; %v = extract<1> %s; %t: S = construct %k, %v; return %t', 'return %s');
    rewrites('S', '%k = extract<0> %s; %t = insert<0> %s, %k; return %t', 'return %s');
    rewrites(
      'array<f32, 3>',
      '%x = extract<0> %r; %z = extract<2> %r; %t: array<f32, 3> = construct %x, %a, %z; return %t',
      '%t = insert<1> %r, %a; return %t',
    );
  });

  test('makes a construct of inserts that cover the aggregate', () => {
    rewrites('S', '%t = insert<0> %s, %a; %w = insert<1> %t, %u; return %w', '%w: S = construct %a, %u; return %w');
  });

  const relayout = '%k = extract<0> %l; %v = extract<1> %l; %t: S = construct %k, %v; return %t';
  const modern = bodiesOf(copyProp, params, `version 1.4\n${types}`);

  test('changes layout in one instruction from SPIR-V 1.4 on', () => {
    modern.rewrites('S', relayout, '%t: S = copy_logical %l; return %t');
    bodiesOf(copyProp, params, `version 1.3\n${types}`).keeps('S', relayout);
  });

  test('looks through a change of layout', () => {
    modern.rewrites('f32', '%t: S = copy_logical %l; %k = extract<0> %t; return %k', '%k = extract<0> %l; return %k');
    modern.rewrites('L', '%t: S = copy_logical %l; %w: L = copy_logical %t; return %w', 'return %l');
  });
});
