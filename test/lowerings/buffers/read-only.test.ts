import { expect, test } from 'vitest';
import { optimize } from '../../../src/index.ts';

test.each(['ubo', 'push'])('a store to %s memory is refused', (mode) => {
  const shader = `burnish-ir 1
    struct Data @Block { f32 @Offset(0) }
    %data = var ${mode} Data @DescriptorSet(0) @Binding(0)
    entry GLCompute "main" main @LocalSize(1, 1, 1)
    fn main() { %p = access %data, 0; store %p, 1.0; return }`;
  expect(() => optimize(shader, { target: 'v3d' })).toThrow(
    /^the shader writes.* a uniform buffer or a push constant$/,
  );
});
