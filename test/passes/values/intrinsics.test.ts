import { test } from 'vitest';
import { intrinsics } from '../../../src/passes/values/intrinsics.ts';
import { expectRewrite, expectUnchanged } from '../../support/rewrite.ts';
import { bodiesOf } from './shapes.ts';

const { rewrites, keeps } = bodiesOf(intrinsics, '%c: bool, %x: i32, %i: i32', '%k = spec_constant 3 @SpecId(0)');

test('drops a vote that all invocations cast alike', () => {
  rewrites('bool', '%v = subgroup_any 3, true; return %v', 'return true');
  rewrites('bool', '%v = subgroup_all_equal 3, %k; return %v', 'return true');
  keeps('bool', '%v = subgroup_any 3, %c; return %v');
});

test('knows the ballot of false, but not that of true', () => {
  rewrites('i32x4', '%v = subgroup_ballot 3, false; return %v', 'return i32x4(0)');
  keeps('i32x4', '%v = subgroup_ballot 3, true; return %v');
});

test('does not broadcast what is uniform already', () => {
  const most = '%m = subgroup_umax<0> 3, %x';
  rewrites('i32', `${most}; %v = subgroup_broadcast_first 3, %m; return %v`, `${most}; return %m`);
  keeps('i32', '%m = subgroup_umax<1> 3, %x; %v = subgroup_broadcast_first 3, %m; return %v');
});

test('keeps the reductions that depend on how many take part', () => {
  rewrites('i32', '%v = subgroup_umin<1> 3, %k; return %v', 'return %k');
  keeps('i32', '%v = subgroup_umin<2> 3, %k; return %v');
  keeps('i32', '%v = subgroup_iadd<0> 3, %k; return %v');
});

test('drops a shuffle by nothing', () => {
  rewrites('i32', '%v = subgroup_shuffle_xor 3, %x, 0; return %v', 'return %x');
  keeps('i32', '%v = subgroup_shuffle 3, %x, 0; return %v');
});

test('chooses the lane instead of shuffling twice, unless invocations leave in between', () => {
  const shuffles = '%a = subgroup_shuffle 3, %x, %i; %b = subgroup_shuffle 3, %x, 0';
  rewrites(
    'i32',
    `${shuffles}; %v = select %c, %a, %b; return %v`,
    '%l = select %c, %i, 0; %v = subgroup_shuffle 3, %x, %l; return %v',
  );
  keeps('i32', `${shuffles}; discard_if %c; %v = select %c, %a, %b; return %v`);
});

test('knows the local id along an axis of one invocation', () => {
  const shader = (body) => `
    %id = var in i32x3 @BuiltIn(LocalInvocationId)
    %o = var ssbo i32 @DescriptorSet(0) @Binding(0)
    entry GLCompute "main" main @LocalSize(4, 1, 1)
    fn main() { ${body}\n return }`;
  const storeLane = (axis) => shader(`%v = load %id\n %n = extract<${axis}> %v\n store %o, %n`);
  expectRewrite(intrinsics, { before: storeLane(1), after: shader('store %o, 0') });
  expectUnchanged(intrinsics, storeLane(0));
});
