/** What a driver would get wrong or refuse, though the interpreter sees no difference. */

import { expect, test } from 'vitest';
import { optimize } from '../../src/index.ts';
import { compileGlsl, disassemble, expectValidSpirv } from '../support/khronos.ts';
import { kernel } from '../support/spirv.ts';
import { expectTranslatable } from '../support/translators.ts';

function optimized(stage, source) {
  const { output } = optimize(compileGlsl(source, stage, ['--target-env', 'vulkan1.2']));
  expectValidSpirv(output);
  return disassemble(output);
}

test('an integer is relaxed only where its type has the sign that it came with', () => {
  const text = optimized(
    'frag',
    `#version 310 es
    layout(location = 0) flat in mediump int s;
    layout(location = 0) out highp uint o;
    void main() { highp int wide = s - 5; o = uint(wide); }`,
  );
  const isRelaxed = (pattern) => text.includes(`OpDecorate ${pattern.exec(text)[1]} RelaxedPrecision`);
  expect(isRelaxed(/(%\w+) = OpLoad %int/)).toBe(true);
  expect(isRelaxed(/(%\w+) = OpISub %uint/)).toBe(false);
});

test('an index that folds to below zero stays valid', () => {
  const input = compileGlsl(
    `#version 450
    layout(binding = 0) buffer Data { int n; int items[]; };
    void main() { int k = -1; if (n > 3) items[k] = -1; }`,
    'comp',
    ['--target-env', 'vulkan1.2'],
  );
  const { output } = optimize(input);
  expectValidSpirv(output);
  // It is read from a variable: validators and translators refuse a constant index that is out of range.
  expect(disassemble(output)).toMatch(
    /(%\w+) = OpVariable \S+ Function %int_n1\n.*(%\w+) = OpLoad %int \1\n%\w+ = OpAccessChain [^\n]* \2\n/s,
  );
  expect(expectTranslatable(input, output, ['naga', 'msl', 'glsl'])).toEqual(['naga', 'msl', 'glsl']);
});

test.each([
  ['', 1],
  ['executeCallableEXT(0, 0);', 2],
])('what a subgroup agreed on holds until a ray call may regroup it: %j', (between, broadcasts) => {
  const text = optimized(
    'rgen',
    `#version 460
    #extension GL_EXT_ray_tracing : require
    #extension GL_KHR_shader_subgroup_ballot : require
    layout(binding = 0) buffer Data { uint items[]; };
    layout(location = 0) callableDataEXT uint payload;
    void main() {
      uint first = subgroupBroadcastFirst(gl_LaunchIDEXT.x);
      ${between}
      items[gl_LaunchIDEXT.x] = subgroupBroadcastFirst(first);
    }`,
  );
  expect(text.match(/OpGroupNonUniformBroadcastFirst/g)).toHaveLength(broadcasts);
});

test('a storage-only value that leaves a loop does not become a phi', () => {
  const input = kernel({
    preamble: 'OpCapability StorageBuffer16BitAccess',
    declarations: '%f16 = OpTypeFloat 16',
    body: `OpBranch %head
      %head = OpLabel
      %i = OpPhi %u32 %c0 %entry %j %latch
      %n = OpIAdd %u32 %i %x
      %wide = OpConvertUToF %f32 %n
      %narrow = OpFConvert %f16 %wide
      %isLast = OpIEqual %bool %i %c1
      OpLoopMerge %end %latch Unroll
      OpBranchConditional %isLast %end %body
      %body = OpLabel
      %isFound = OpIEqual %bool %i %y
      OpBranchConditional %isFound %end %latch
      %latch = OpLabel
      %j = OpIAdd %u32 %i %c1
      OpBranch %head
      %end = OpLabel
      %back = OpFConvert %f32 %narrow
      %bits = OpBitcast %u32 %back
      OpStore %out %bits
      OpReturn`,
  });
  expectValidSpirv(input);
  expectValidSpirv(optimize(input).output);
});

test.each(['local_size_x = 64', 'local_size_x_id = 0'])('the workgroup size stays a uvec3 with %s', (size) => {
  const { output } = optimize(
    compileGlsl(
      `#version 450
      layout(${size}) in;
      layout(binding = 0) buffer B { int v[]; };
      void main() { v[v[0]] = v[1] / 3 + v[2] % 5; }`,
      'comp',
      ['--target-env', 'vulkan1.0'],
    ),
  );
  expectValidSpirv(output);
  expect(disassemble(output)).toMatch(/%gl_WorkGroupSize = Op\w*ConstantComposite %v3uint/);
});

test('a forward pointer is not the first type', () => {
  const text = optimized(
    'vert',
    `#version 450
    #extension GL_EXT_buffer_reference : require
    layout(buffer_reference) buffer Place { vec4 position; };
    layout(push_constant) uniform Constants { Place place; };
    void main() { gl_Position = place.position; }`,
  );
  expect(text).toContain('OpTypeForwardPointer');
  expect(/OpType\w+/.exec(text)[0]).not.toBe('OpTypeForwardPointer');
});
