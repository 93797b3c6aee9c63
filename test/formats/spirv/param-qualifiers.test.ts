import { expect, test } from 'vitest';
import { optimize } from '../../../src/index.ts';
import { compileGlsl, disassemble, expectValidSpirv } from '../../support/khronos.ts';

function optimized(qualifiers, statement) {
  const source = `#version 450
    #extension GL_EXT_shader_image_load_formatted : require
    layout(binding = 0) uniform image2D a;
    layout(binding = 1) uniform image2D b;
    layout(binding = 2) buffer Data { vec4 sum; };
    void add(${qualifiers} image2D picture) { ${statement}; }
    void main() { add(a); add(b); }`;
  const { output } = optimize(compileGlsl(source, 'comp'), { passes: 'vars-to-ssa,dce', to: 'spirv' });
  expectValidSpirv(output, 'vulkan1.3');
  return disassemble(output);
}

test.each([
  ['coherent', 'Coherent'],
  ['volatile', 'Volatile'],
  ['readonly', 'NonWritable'],
])('a param stays %s', (qualifier, kind) => {
  const statement = 'sum += imageLoad(picture, ivec2(0))';
  expect(optimized(qualifier, statement)).toContain(`OpDecorate %picture ${kind}`);
  expect(optimized('', statement)).not.toContain(kind);
});

test('an unused read through a volatile param stays', () => {
  expect(optimized('volatile', 'imageLoad(picture, ivec2(0))')).toContain('OpImageRead');
  expect(optimized('', 'imageLoad(picture, ivec2(0))')).not.toContain('OpImageRead');
});
