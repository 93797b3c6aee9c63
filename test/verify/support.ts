import { expect } from 'vitest';
import { compareModules } from '../../src/verify/index.ts';
import { dispatch } from '../support/dispatch.ts';
import { parse } from '../support/rewrite.ts';

export const verdictOf = (before, after, options?) => compareModules(parse(before), parse(after), options);

/** `text` with one piece replaced. */
export function edited(text, piece, replacement) {
  expect(text).toContain(piece);
  return text.replace(piece, replacement);
}

export function expectSame(before, after, options?) {
  const verdict = verdictOf(before, after, options);
  expect(verdict).toMatchObject({ kind: 'same' });
  return verdict;
}

export function expectDiffers(before, after, options?) {
  const verdict = verdictOf(before, after, options);
  expect(verdict).toMatchObject({ kind: 'differs' });
  return verdict;
}

/** The shader equals itself, and each of the edits is noticed. */
export function expectNoticed(text, ...edits) {
  expectSame(text, text);
  for (const [piece, replacement] of edits) {
    expect(verdictOf(text, edited(text, piece, replacement)).kind, `${piece} → ${replacement}`).toBe('differs');
  }
}

/** A compute shader with one buffer of words, `%data`, and its invocation's index in `%id`. */
export const compute = (body, { size = 1, globals = '' } = {}) => `
  struct Data @Block { words: array<i32, ?, stride 4> @Offset(0) }
  %data = var ssbo Data @DescriptorSet(0) @Binding(0)
  %index = var in i32 @BuiltIn(LocalInvocationIndex)
  ${globals}
  entry GLCompute "main" main @LocalSize(${size}, 1, 1)
  fn main() {
    %id = load %index
    ${body}
    return
  }`;

export const wordsAfter = (text, words, options?) => dispatch(parse(text), [{ set: 0, binding: 0, words }], options)[0];
