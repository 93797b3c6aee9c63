import { expect, test } from 'vitest';
import { optimize } from '../../../src/index.ts';

const afterSelect = (variable) =>
  optimize(
    `burnish-ir 1
    struct Data @Block { f32 @Offset(0) }
    %data = var ${variable}
    fn f(%c: bool) -> f32 {
      %r = if %c {
        %p = access %data, 0
        %x = load %p
        yield %x
      } else { yield 0.0 }
      return %r
    }`,
    { passes: 'peephole-select' },
  ).output;

test('a push constant is read needlessly, but not a uniform buffer, which may be partially bound', () => {
  expect(afterSelect('push Data')).toContain('select %c');
  expect(afterSelect('ubo Data @DescriptorSet(0) @Binding(0)')).toContain('if %c');
});
