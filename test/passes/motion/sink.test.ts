import { expect, test } from 'vitest';
import { sink } from '../../../src/passes/motion/sink.ts';
import { using } from '../../../src/pipelines/pipeline.ts';
import { bodiesOf } from '../values/shapes.ts';

const globals = '%in = var in f32 @Location(0)\n%g = var private f32';
const subject = (options) => bodiesOf(using(sink, options), '%c: bool, %a: f32', globals);
const { rewrites, keeps } = subject({});

test('moves a constant into the arm that uses it', () => {
  const before = '%t = materialize 2.0; if %c { return %t }; return %a';
  rewrites('f32', before, 'if %c { %t = materialize 2.0; return %t }; return %a');
  subject({ kinds: ['compares'] }).keeps('f32', before);
});

test('moves a value past a construct, with what it is made from', () => {
  const compare = '%x = load %in; %t = flt %x, %a';
  rewrites('bool', `${compare}; if %c { return false }; return %t`, `if %c { return false }; ${compare}; return %t`);
});

test('keeps a value that both arms use', () => {
  keeps('f32', '%x = load %in; if %c { return %x } else { %y = fneg %x; return %y }; unreachable');
});

test('moves nothing into a loop or past a write', () => {
  keeps('f32', '%x = load %in; %r = loop () { break %x } continuing { repeat }; return %r');
  keeps('f32', 'store %g, 1.0; %x = load %g; store %g, %a; if %c { return %x }; return %a');
});

test('keeps the operand of a derivative where all invocations compute it', () => {
  keeps('f32', '%x = load %in; if %c { %d = ddx %x; return %d }; return %a');
});

test('refuses a kind that it does not know', () => {
  expect(() => subject({ kinds: ['stores'] }).keeps('f32', 'return %a')).toThrow("sink has no kind 'stores'");
});
