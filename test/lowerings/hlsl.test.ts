import { expect, test } from 'vitest';
import { translateSpirvOptFlags } from '../../src/cli/spirv-opt-flags.ts';
import { readSpirv } from '../../src/formats/spirv/index.ts';
import { optimize } from '../../src/index.ts';
import { dispatch } from '../support/dispatch.ts';
import { assemble, compileGlsl, disassemble, expectValidSpirv } from '../support/khronos.ts';

const passes = translateSpirvOptFlags(['--legalize-hlsl'])[0].replace('--passes=', '');

function legalized(input: Uint8Array): Uint8Array {
  const { output, warnings } = optimize(input, { to: 'spirv', passes });
  expect(warnings).toEqual([]);
  expectValidSpirv(output);
  return output;
}

const hlsl = (source: string) => compileGlsl(source, 'frag', ['-D', '-Od', '-e', 'main']);

test('textures leave the structs, variables and results that held them', () => {
  const input = hlsl(`struct Material { Texture2D map; SamplerState how; float gain; };
    Texture2D a : register(t0); Texture2D b : register(t1); SamplerState plain : register(s2);
    float4 look(Material m, float2 uv) { if (uv.x < 0) return 0; return m.map.Sample(m.how, uv) * m.gain; }
    Texture2D pick(bool first) { if (first) return a; return b; }
    float4 main(float2 uv : TEXCOORD0) : SV_Target {
      Material m; m.map = pick(false); m.how = plain; m.gain = 2;
      return look(m, uv);
    }`);
  expect(() => expectValidSpirv(input)).toThrow();
  expect(disassemble(legalized(input)).match(/Binding \d/g)).toEqual(['Binding 1', 'Binding 2']);
});

test('buffers leave the variables that pointed to them', () => {
  const input = assemble(
    `OpCapability Shader OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main" OpExecutionMode %main LocalSize 1 1 1
    OpDecorate %Words ArrayStride 4 OpMemberDecorate %B 0 Offset 0 OpDecorate %B BufferBlock
    OpDecorate %a DescriptorSet 0 OpDecorate %a Binding 0 OpDecorate %b DescriptorSet 0 OpDecorate %b Binding 1
    %void = OpTypeVoid %u32 = OpTypeInt 32 0 %c0 = OpConstant %u32 0 %c1 = OpConstant %u32 1
    %Words = OpTypeRuntimeArray %u32 %B = OpTypeStruct %Words %Buffer = OpTypePointer Uniform %B
    %Word = OpTypePointer Uniform %u32 %Local = OpTypePointer Function %Buffer %Static = OpTypePointer Private %Buffer
    %Main = OpTypeFunction %void %Mark = OpTypeFunction %void %Local %u32
    %a = OpVariable %Buffer Uniform %b = OpVariable %Buffer Uniform %static = OpVariable %Static Private
    %main = OpFunction %void None %Main %start = OpLabel %local = OpVariable %Local Function
      OpStore %static %b OpStore %local %a %r1 = OpFunctionCall %void %mark %local %c0
      %other = OpLoad %Buffer %static OpStore %local %other %r2 = OpFunctionCall %void %mark %local %c1
      OpReturn OpFunctionEnd
    %mark = OpFunction %void None %Mark %which = OpFunctionParameter %Local %at = OpFunctionParameter %u32 %body = OpLabel
      %buffer = OpLoad %Buffer %which %word = OpAccessChain %Word %buffer %c0 %at OpStore %word %c1 OpReturn OpFunctionEnd`,
    'vulkan1.0',
  );
  const buffers = [0, 1].map((binding) => ({ set: 0, binding, words: [0, 0] }));
  expect(dispatch(readSpirv(legalized(input)), buffers)).toEqual([
    [1, 0],
    [0, 1],
  ]);
});

test('the inputs behind interpolated values are found', () => {
  const shader = (value: string) =>
    hlsl(`struct In { float2 uv : TEXCOORD0; float4 color : COLOR; };
    float4 main(In i) : SV_Target { return EvaluateAttributeAtCentroid(${value}).x + EvaluateAttributeAtSample(i.color, 1); }`);
  expect(disassemble(legalized(shader('i.uv.yx')))).toMatch(/AtCentroid %i_uv\n.*AtSample %i_color %u?int_1/s);
  expect(() => legalized(shader('sin(i.uv)'))).toThrow('a value is interpolated that is not a copy of an input');
});

test('an array of arrays of descriptors gets one dimension', () => {
  const input = compileGlsl(
    `#version 450
    layout(binding = 0) uniform sampler2D maps[2][3]; layout(push_constant) uniform P { int row; };
    layout(location = 0) out vec4 color;
    void main() { color = texture(maps[1][2], vec2(0)) + texture(maps[row][1], vec2(0)); }`,
    'frag',
  );
  const text = disassemble(legalized(input));
  expect(text.match(/OpTypeArray .*/g)).toEqual([expect.stringMatching(/int_6$/)]);
  expect(text).toMatch(
    /%maps %u?int_5\n.*(%\d+) = OpIMul %int %\d+ %int_3\n(%\d+) = OpIAdd %int \1 %int_1\n.*%maps \2\n/s,
  );
});

test('critical sections become one, which every path goes through', () => {
  const source = `#version 450
    #extension GL_ARB_fragment_shader_interlock : require
    layout(binding = 0) coherent buffer B { float x, y; };
    void main() { if (gl_FragCoord.x < 1) { x = 1; if (gl_FragCoord.y < 1) return; } y = 2; }`;
  const once = disassemble(
    compileGlsl(
      source.replace('main() {', 'main() { beginInvocationInterlockARB(); endInvocationInterlockARB();'),
      'frag',
    ),
  );
  const each = once
    .replace(/Op\w+InvocationInterlockEXT\n/g, '')
    .replace(/OpStore .*/g, 'OpBeginInvocationInterlockEXT\n$&\nOpEndInvocationInterlockEXT');
  const text = disassemble(legalized(assemble(each, 'vulkan1.0')));
  expect(text.match(/Op(Begin|End|Store|Return)/g)).toEqual(['OpBegin', 'OpStore', 'OpStore', 'OpEnd', 'OpReturn']);
  expect(text.slice(text.indexOf('OpFunction '))).toMatch(/^[^\n]*\n[^\n]*OpLabel\nOpBegin.*OpEndInv\w+\nOpReturn/s);
});

test('merge-returns keeps what a function gives', () => {
  const input = compileGlsl(
    `#version 450
    layout(binding = 0) buffer B { uint words[8]; };
    uint find(uint key) { for (uint i = 0; i < 8; i++) if (words[i] == key) return i; return 9; }
    void main() { if (words[0] == 0) return; words[1] = find(words[2]); }`,
    'comp',
  );
  const { output, verdict } = optimize(input, { to: 'spirv', passes: 'loop(merge-returns)', verify: true });
  expectValidSpirv(output);
  expect(disassemble(output).match(/OpReturn\w*/g)).toEqual(['OpReturn', 'OpReturnValue']);
  expect(verdict?.kind).toBe('same');
});
