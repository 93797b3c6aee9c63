/** The passes by which a target finds what its driver finds, and no more. */
import { describe, test } from 'vitest';
import { driverAlgebraic } from '../../../src/lowerings/driver/driver-algebraic.ts';
import { inputsToTop } from '../../../src/lowerings/driver/inputs-to-top.ts';
import { reassociate } from '../../../src/lowerings/driver/reassociate.ts';
import { switchesToIfs } from '../../../src/lowerings/driver/switches-to-ifs.ts';
import { loopUnroll } from '../../../src/passes/control-flow/loop-unroll.ts';
import { peepholeSelect } from '../../../src/passes/control-flow/peephole-select.ts';
import { expectRewrite, expectUnchanged, using } from '../../support/rewrite.ts';

const settings = { floatMode: 'relaxed' };
const f = (body) => `fn f(%c: bool, %i: i32, %x: f32, %y: f32, %z: f32, %w: f32) -> f32 { ${body} }`;

describe('driver-algebraic', () => {
  test('multiplies out a small power', () => {
    expectRewrite(driverAlgebraic, {
      before: f('%l = log2 %x  %m = fmul %l, 3.0  %r = exp2 %m  return %r'),
      after: f('%s = fmul %x, %x  %r = fmul %s, %x  return %r'),
      settings,
    });
  });

  test('does not factor the arms of a select', () => {
    expectUnchanged(driverAlgebraic, f('%a = fmul %x, 2.0  %b = fmul %x, 3.0  %r = select %c, %a, %b  return %r'));
  });

  test('spares exact code', () => {
    expectUnchanged(driverAlgebraic, f('%a = fmul %x, 3.0 !exact  %r = fmul %a, 5.0 !exact  return %r'));
  });
});

describe('reassociate', () => {
  test('puts constants first, with their signs', () => {
    expectRewrite(reassociate, {
      before: f('%a = fadd %x, 1.0  %r = fsub %a, 3.0  return %r'),
      after: f('%n = fneg 3.0  %a = fadd 1.0, %n  %r = fadd %a, %x  return %r'),
      settings,
    });
  });

  const twins = f(
    '%a = fmul %x, %z  %p = fmul %a, %w  %b = fmul %y, %z  %q = fmul %b, %w  %r = fmax %p, %q  return %r',
  );

  test('with `share`, puts first the pair that two products have', () => {
    expectUnchanged(reassociate, twins);
    expectRewrite(using(reassociate, { share: true }), {
      before: twins,
      after: f('%a = fmul %z, %w  %p = fmul %a, %x  %b = fmul %z, %w  %q = fmul %b, %y  %r = fmax %p, %q  return %r'),
      settings,
    });
  });

  test('spares exact code, and a result with another reader', () => {
    expectUnchanged(reassociate, f('%a = fadd %x, 1.0 !exact  %r = fadd %a, 3.0 !exact  return %r'));
    expectUnchanged(reassociate, f('%a = fadd %x, 1.0  %b = fadd %a, 3.0  %r = fmax %a, %b  return %r'));
  });
});

describe('switches-to-ifs', () => {
  test('tests for each label, wherever the default stands', () => {
    expectRewrite(switchesToIfs, {
      before: f('%r = switch %i { case 1, 2 { leave %x } default { leave %y } case 5 { leave %z } }  return %r'),
      after: f(`%r = switch 0 { default {
          %one = ieq %i, 1  %two = ieq %i, 2  %either = or %one, %two
          if %either { leave %x }
          %five = ieq %i, 5
          if %five { leave %z }
          leave %y
        } }
        return %r`),
    });
  });

  test('keeps a switch that falls through', () => {
    expectUnchanged(switchesToIfs, f('%r = switch %i { case 1 { fallthrough } default { leave %y } }  return %r'));
  });
});

test('inputs-to-top moves a read of a fixed slot, and not one at a run-time index', () => {
  const fragment = (body) => `entry Fragment "main" main
    fn main() { %i: i32 = load_input<0, 0> 0  ${body}  return }`;
  const guarded = (read) => `%c = ieq %i, 0  if %c { ${read}  store_output<0, 0> 0, %x }`;
  expectRewrite(inputsToTop, {
    before: fragment(guarded('%x: f32 = load_input<1, 0> 0')),
    after: fragment(`%x: f32 = load_input<1, 0> 0  ${guarded('')}`),
  });
  expectUnchanged(inputsToTop, fragment(guarded('%x: f32 = load_input<1, 0> %i')));
});

describe('peephole-select as a driver', () => {
  const pass = using(peepholeSelect, { limit: 1, asDriver: true });

  test('does not count a sign or a fused product', () => {
    const arm = '%n = fneg %x  %p = fmul %n, %y  %s = fadd %p, %z';
    expectRewrite(pass, {
      before: f(`%r = if %c { ${arm}  yield %s } else { yield %w }  return %r`),
      after: f(`${arm}  %r = select %c, %s, %w  return %r`),
    });
  });

  test('keeps an early exit', () => {
    expectUnchanged(pass, f('%r = switch 0 { default { if %c { leave %x }  leave %y } }  return %r'));
  });
});

describe('loop-unroll as a driver', () => {
  const counted = (step) =>
    f(`%r = loop (%n = 0, %sum = %x) {
        %done = ule 2, %n
        if %done { break %sum }
        %more = fmul %sum, %y
        ${step}
        continue %next, %more
      } continuing (%m, %carried) { repeat %m, %carried }
      return %r`);
  const pass = (maxSize) => using(loopUnroll, { when: 'driver', maxSize });

  test('weighs the body before anything in it is folded', () => {
    const before = counted('%next = iadd %n, 1');
    expectRewrite(pass(8), { before, after: f('%a = fmul %x, %y  %b = fmul %a, %y  return %b') });
    expectUnchanged(pass(7), before);
  });

  test('needs a counter that is stepped with no choice', () => {
    expectUnchanged(pass(100), counted('%first = ieq %n, 0  %next = select %first, 1, 2'));
  });
});
