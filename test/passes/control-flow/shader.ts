import { expectRewrite, expectUnchanged } from '../../support/rewrite.ts';

/** A function around `body`. Stores to `%o` and `%p` are its effects. */
const shader = (body: string) => `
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

/** A function around `body`, where `%cell` lies in a buffer that `index` picks from an array of them. */
export const withPickedBuffer = (index: string, body: string, flags = '') => `
  struct Cell @Block { value: i32 @Offset(0) }
  %buffers = var ssbo array<Cell, 2> @DescriptorSet(0) @Binding(0)
  %push = var push Cell
  fn f(%c: bool, %x: i32) -> i32 {
    %slot = access %push, 0
    %pushed = load %slot
    %cell = access %buffers, ${index}, 0 ${flags}
    ${body}
  }`;
