import { test } from 'vitest';
import { cse } from '../../../src/passes/visitors.ts';
import { expectRewrite, expectUnchanged } from '../../support/rewrite.ts';

const pair = (first, second, globals = '') => `${globals}
  fn f(%a: f32, %b: f32) -> f32x2 {
    %x = ${first}
    ${second === undefined ? '' : `%y = ${second}`}
    %v = construct %x, ${second === undefined ? '%x' : '%y'}
    return %v
  }`;

test('merges a commuted op', () => {
  expectRewrite(cse, { before: pair('fadd %a, %b', 'fadd %b, %a'), after: pair('fadd %a, %b') });
});

test('keeps swapped operands apart where order matters', () => {
  expectUnchanged(cse, pair('fsub %a, %b', 'fsub %b, %a'));
  expectUnchanged(cse, pair('fma %a, %a, %b', 'fma %b, %a, %a'));
});

test('keeps every restriction, and only the precision that both give up', () => {
  expectRewrite(cse, { before: pair('fmul %a, %b !relaxed', 'fmul %a, %b !exact'), after: pair('fmul %a, %b !exact') });
});

test('leaves a pinned op', () => {
  expectUnchanged(cse, pair('fmul %a, %b', 'fmul %a, %b !pinned'));
});

test('tells decorations apart', () => {
  expectUnchanged(cse, pair('fmul %a, %b', 'fmul %a, %b @FPFastMathMode(1)'));
});

test('merges loads of an input, but not of memory that can be written', () => {
  const input = '%g = var in f32 @Location(0)';
  expectRewrite(cse, { before: pair('load %g', 'load %g', input), after: pair('load %g', undefined, input) });
  expectUnchanged(cse, pair('load %g', 'load %g', '%g = var private f32'));
});

test('reuses a value inside an arm, but not from the other arm', () => {
  const shader = (inner) => `
    fn f(%c: bool, %a: i32) -> i32 {
      %x = ineg %a
      %r = if %c {
        ${inner}
        yield %z
      } else {
        %w = inot %x
        yield %w
      }
      return %r
    }`;
  expectRewrite(cse, { before: shader('%y = ineg %a\n%z = inot %y'), after: shader('%z = inot %x') });
});

test('does not let the continuing region see the body', () => {
  expectUnchanged(
    cse,
    `fn f() -> i32 {
      %r = loop (%i = 0) {
        %next = iadd %i, 1
        %done = ult 3, %next
        if %done { break %next }
        continue
      } continuing {
        %j = iadd %i, 1
        repeat %j
      }
      return %r
    }`,
  );
});

test('still finds the first of many values', () => {
  const chain = Array.from({ length: 300 }, (_, i) => `%v${i + 1} = iadd %v${i}, ${i}`).join('\n');
  expectRewrite(cse, {
    before: `fn f(%v0: i32) -> i32 {\n${chain}\n%again = iadd 0, %v0\n%r = ixor %again, %v300\nreturn %r }`,
    after: `fn f(%v0: i32) -> i32 {\n${chain}\n%r = ixor %v1, %v300\nreturn %r }`,
  });
});
