/** No pass can hide from a later one why a float is protected. */
import { expect, test } from 'vitest';
import { optimize } from '../../src/index.ts';
import { CALLABLE_PASSES } from '../../src/lowerings/index.ts';

const SHADER = `burnish-ir 1
  struct Data @Block { wide: f64 @Offset(0), words: i32x2 @Offset(8), pair: f32x2 @Offset(16), half: i32 @Offset(24) }
  %data = var ssbo Data @DescriptorSet(0) @Binding(0)
  %given = var in f32 @Location(0)
  %position = var out f32 @Location(0) @Invariant
  entry Vertex "main" main
  fn main() {
    %wide = access %data, 0
    %words = access %data, 1
    %pair = access %data, 2
    %half = access %data, 3
    %x = load %wide
    %vanishing = fmul %x, f64(0.0)
    %bits: i32x2 = bitcast %vanishing
    store %words, %bits
    %v = load %pair
    %cancelling = fsub %v, %v
    %nans = is_nan %cancelling
    %any = any %nans
    %flag = select %any, 1, 0
    store %half, %flag
    %y = load %given
    %sum = fadd %y, 0.0
    store %position, %sum
    return
  }`;

/** `passthrough-gs` puts another shader in its place. */
const NAMES = CALLABLE_PASSES.map(({ name }) => name).filter((name) => name !== 'passthrough-gs');

test.each(NAMES)('the rules leave protected floats after %s', (name) => {
  for (const floatMode of ['default', 'relaxed']) {
    const { output } = optimize(SHADER, { passes: `${name},algebraic`, floatMode });
    for (const kept of [/fmul .*f64\(0\.0\)/, /fsub/, /fadd .*0\.0/]) expect(output).toMatch(kept);
  }
});
