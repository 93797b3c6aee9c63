import { test } from 'vitest';
import { moveDiscardsToTop } from '../../../src/passes/motion/move-discards-to-top.ts';
import { bodiesOf } from '../values/shapes.ts';

const globals = '%o = var out f32 @Location(0)\n%buffer = var ssbo f32 @DescriptorSet(0) @Binding(0)';
const { rewrites, keeps } = bodiesOf(moveDiscardsToTop, '%c: bool, %a: f32', globals);
const kill = (op) => `%n = fneg %a; %low = flt %n, 0.5; ${op} %low`;

test('discards before the work', () => {
  const work = '%w = sin %a; store %o, %w';
  rewrites('void', `${work}; ${kill('discard_if')}; return`, `${kill('discard_if')}; ${work}; return`);
});

test.each(['store %buffer, %a', 'if %c { return }', 'if %c { discard }', '%v = subgroup_any 3, %c', '%h = is_helper'])(
  'does not pass %s',
  (work) => {
    keeps('void', `${work}; ${kill('demote_if')}; return`);
  },
);

test('passes a derivative only by demoting', () => {
  const work = '%d = ddx %a; store %o, %d';
  rewrites('void', `${work}; ${kill('demote_if')}; return`, `${kill('demote_if')}; ${work}; return`);
  keeps('void', `${work}; ${kill('terminate_if')}; return`);
});

test('takes along a derivative that the condition needs', () => {
  const steep = '%d = ddx %a; %steep = flt 1.0, %d; terminate_if %steep';
  rewrites('void', `store %o, %a; ${steep}; return`, `${steep}; store %o, %a; return`);
});

test('stays after a load of what was written', () => {
  keeps('void', 'store %o, %a; %x = load %o; %low = flt %x, 0.5; discard_if %low; return');
});
