import { expectRewrite, expectUnchanged } from '../../support/rewrite.ts';

/** A function around `body`. Stores to `%o` and `%p` are its effects. */
export const shader = (body: string) => `
  %o = var out i32 @Location(0)
  %p = var out i32 @Location(1)
  fn f(%c: bool, %d: bool, %x: i32, %y: i32, %u: f32) -> i32 { 
    ${body}
  }`;

/** `rewrites(before, after)` and `keeps(body)` for one pass, on function bodies. */
export function expectationsFor(subject) {
  return {
    rewrites: (before: string, after: string) =>
      expectRewrite(subject, { before: shader(before), after: shader(after) }),
    keeps: (body: string) => expectUnchanged(subject, shader(body)),
  };
}
