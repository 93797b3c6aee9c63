/** What a random program declares, around an empty `main`. The generator knows these globals by their names. */
import { readEssl } from '../../src/formats/essl/reader/read.ts';
import { parseModule } from '../../src/formats/text/index.ts';
import type { Module } from '../../src/ir/module.ts';
import type { Dice } from './dice.ts';

/**
 * A `single` invocation may write any buffer. The others run side by side, so to stay free of races they write only
 * their own results.
 */
export type Stage = 'single' | 'workgroup' | 'fragment' | 'vertex';

/**
 * What must be able to take the program. The `translators` get one invocation, 32-bit numbers and simple layouts.
 * A `driver` gets WebGPU's buffers, and floats that stay small whole numbers, so that every GPU computes the same.
 */
export type Host = 'vulkan' | 'translators' | 'webgpu' | 'driver' | 'webgl';

export const WORKGROUP_SIZE = 4;
/** How many integers, and how many floats, a compute invocation can report. */
export const RESULT_SLOTS = 8;

const when = (condition: boolean, text: string): string => (condition ? text : '');

export function irDeclarations(dice: Dice, stage: Stage, host: Host, widths: readonly string[]): Module {
  const isVulkan = host === 'vulkan';
  const version = dice.pick(['1.3', '1.4', '1.5', '1.6']);
  const hasImages = (isVulkan || host === 'webgpu') && dice.chance(0.4);
  const hasAddresses = isVulkan && version >= '1.5' && dice.chance(0.5);
  const hasGallery = isVulkan && version >= '1.5' && hasImages;
  const capabilities = [
    'Shader',
    ...widths,
    when(isVulkan && stage === 'fragment' && version === '1.6', 'DemoteToHelperInvocation'),
    ...['', 'Vote', 'Ballot', 'Arithmetic'].map((kind) =>
      when(isVulkan && stage === 'workgroup', `GroupNonUniform${kind}`),
    ),
    when(hasImages, 'ImageQuery'),
    when(hasGallery, 'ShaderNonUniform, SampledImageArrayNonUniformIndexing'),
    when(hasAddresses, 'PhysicalStorageBufferAddresses'),
  ];
  return parseModule(`burnish-ir 1
    version ${version}
    capability ${capabilities.filter(Boolean)}
    ${when(hasAddresses, ADDRESSES)}
    struct Pair { n: s32, v: f32x2 }
    struct Nest { flag: bool, pairs: array<Pair, 2>, lanes: i32x3 }
    struct Shapes { mat<f32x2, 2>, mat<f32x3, 2>, array<i32, 4>, array<f32, 3>, array<array<i32, 2>, 2>, Pair, Nest }
    %shapes = var private Shapes
    ${buffers(dice, stage, host)}
    ${when(host !== 'translators' && dice.chance(0.5), camera(dice, stage, host))}
    ${when(hasImages, images(stage, host))}
    ${when(hasGallery, '%gallery = var handle array<sampled_image<image<f32, 2D>>, 3> @DescriptorSet(1) @Binding(10)')}
    %count = spec_constant ${dice.below(4)} @SpecId(0)
    %enabled = spec_constant ${dice.chance(0.5)} @SpecId(1)
    ${entry(dice, stage, host)}
    fn main() { return }`);
}

function buffers(dice: Dice, stage: Stage, host: Host): string {
  const isVulkan = host === 'vulkan';
  const isWeb = host === 'webgpu' || host === 'driver';
  const access = when(stage !== 'single', '@NonWritable');
  const aliased = when(!isWeb, '@Aliased');
  return `
    struct LaidPair { n: s32 @Offset(0), v: f32x2 @Offset(8) }
    struct Data @Block {
      words: array<i32, 4, stride 4> @Offset(0),
      lanes: s32x4 @Offset(16),
      floats: f32x4 @Offset(32),
      pairs: array<LaidPair, 2, stride 16> @Offset(48),
      matrix: mat<f32x2, 2> @Offset(80) @${host === 'translators' ? 'ColMajor' : dice.pick(['ColMajor', 'RowMajor'])} @MatrixStride(8),
    }
    struct View @Block { first: i32x2 @Offset(0), rest: array<s32, 6, stride 4> @Offset(8) }
    struct Uniforms @Block {
      ints: i32x4 @Offset(0),
      floats: f32x4 @Offset(16),
      ${when(host !== 'translators', 'pair: LaidPair @Offset(32),')}
    }
    %data = var ssbo Data @DescriptorSet(0) @Binding(0) ${aliased} ${access}
    %alias = var ssbo ${dice.pick(['Data', 'View'])} @DescriptorSet(0) @Binding(${isVulkan ? 0 : 3}) ${aliased} ${access}
    %apart = var ssbo Data @DescriptorSet(0) @Binding(1) ${when(!isWeb && dice.chance(0.5), '@Restrict')} ${access}
    %uniforms = var ubo Uniforms @DescriptorSet(0) @Binding(2)`;
}

/** A uniform block with the padding of `std140`. Any index into an array of them is uniform for one invocation. */
function camera(dice: Dice, stage: Stage, host: Host): string {
  const isArrayed = host === 'vulkan' && stage === 'single' && dice.chance(0.4);
  return `
    struct Camera @Block {
      turn: mat<f32x3, 2> @Offset(0) @${dice.pick(['ColMajor', 'RowMajor'])} @MatrixStride(16),
      axis: f32x3 @Offset(48),
      steps: i32 @Offset(60),
      weights: array<f32, 3, stride 16> @Offset(64),
      lights: array<LaidPair, 2, stride 16> @Offset(112),
    }
    %camera = var ubo ${isArrayed ? 'array<Camera, 2>' : 'Camera'} @DescriptorSet(0) @Binding(5)`;
}

function images(stage: Stage, host: Host): string {
  const handles = {
    picture: 'image<f32, 2D>',
    layers: 'image<f32, 2D, arrayed>',
    sky: 'image<f32, Cube>',
    shadows: 'image<f32, 2D, depth>',
    counts: 'image<i32, 2D>',
    sharp: 'sampler',
    blurry: 'sampler',
    comparer: 'sampler',
    ...(stage === 'single' && { canvas: 'image<i32, 2D, storage, R32ui>' }),
    ...(host === 'vulkan' && { combined: 'sampled_image<image<f32, 2D>>' }),
  };
  return Object.entries(handles)
    .map(([name, type], binding) => `%${name} = var handle ${type} @DescriptorSet(1) @Binding(${binding})`)
    .join('\n');
}

const ADDRESSES = `
  memory_model PhysicalStorageBuffer64 GLSL450
  struct Cells @Block { words: array<i32, 4, stride 4> @Offset(0), floats: f32x4 @Offset(16), pair: LaidPair @Offset(32) }
  struct Link @Block { cells: ptr<global, Cells> @Offset(0), next: ptr<global, Link> @Offset(8) }
  struct Roots @Block { first: ptr<global, Link> @Offset(0), second: ptr<global, Link> @Offset(8) }
  %roots = var push Roots`;

function entry(dice: Dice, stage: Stage, host: Host): string {
  const results = `
    struct Results {
      ints: array<i32, ${RESULT_SLOTS}, stride 4> @Offset(0),
      floats: array<f32, ${RESULT_SLOTS}, stride 4> @Offset(${4 * RESULT_SLOTS}),
    }
    struct AllResults @Block { array<Results, ${WORKGROUP_SIZE}, stride ${8 * RESULT_SLOTS}> @Offset(0) }
    %results = var ssbo AllResults @DescriptorSet(0) @Binding(4) ${when(host === 'vulkan' || host === 'translators', '@Restrict')}`;
  const hasArrays = host === 'vulkan' && dice.chance(0.7);
  const flat = when(stage === 'fragment', '@Flat');
  const stageIo = `
    %ints = var out ${hasArrays ? 'array<i32, 6>' : 'i32x4'} @Location(0) ${when(stage === 'vertex', '@Flat')}
    %floats = var out ${hasArrays ? 'array<f32, 6>' : 'f32x4'} @Location(6)
    %shade = var in f32x4 @Location(0)
    %material = var in s32x2 @Location(1) ${flat}`;
  return {
    single: `${results}
      entry GLCompute "main" main @LocalSize(1, 1, 1)`,
    workgroup: `${results}
      %lane = var in i32 @BuiltIn(LocalInvocationIndex)
      %exchange = var shared array<i32, ${WORKGROUP_SIZE}>
      entry GLCompute "main" main @LocalSize(${WORKGROUP_SIZE}, 1, 1)`,
    fragment: `${stageIo}
      %color = var out f32x4 @Location(${hasArrays ? 12 : 1})
      entry Fragment "main" main @OriginUpperLeft`,
    vertex: `${stageIo}
      %gl_Position = var out f32x4 @BuiltIn(Position) ${when(dice.chance(0.3), '@Invariant')}
      %gl_VertexID = var in s32 @BuiltIn(VertexIndex)
      entry Vertex "main" main`,
  }[stage];
}

/** As the reader makes them. A loose uniform stands in for the buffers. */
export function webglDeclarations(dice: Dice, stage: Stage): Module {
  const isVertex = stage === 'vertex';
  const output = (location: number): string => (isVertex ? 'out' : `layout(location = ${location}) out`);
  const precision = (): string => dice.pick(['highp', 'highp', 'mediump']);
  return readEssl(
    `#version 300 es
    precision highp float;
    precision highp int;
    struct Pair { int n; vec2 v; };
    struct Nest { bool flag; Pair pairs[2]; uvec3 lanes; };
    struct Shapes { mat2 a; mat2x3 b; uint c[4]; float d[3]; Pair e; Nest f; } shapes;
    struct Data { uint words[4]; ivec4 lanes; ${precision()} vec4 floats; Pair pairs[2]; mat2 matrix; };
    uniform Data apart;
    uniform Uniforms { uvec4 ints; vec4 floats; Pair pair; } uniforms;
    uniform Camera { layout(${dice.pick(['row', 'column'])}_major) mat2x3 turn; float weights[3]; } camera;
    uniform ${precision()} sampler2D combined;
    uniform highp sampler2DArray layers;
    uniform highp samplerCube sky;
    uniform highp sampler2DShadow shadows;
    uniform highp usampler2D counts;
    in ${precision()} vec4 shade;
    ${when(!isVertex, 'flat')} in ivec2 material;
    ${when(isVertex, 'flat')} ${output(0)} uvec4 ints;
    ${output(1)} vec4 floats;
    ${when(!isVertex, `${output(2)} vec4 color;`)}
    void main() { ${when(isVertex, 'gl_Position = vec4(gl_VertexID);')} }`,
    { stage: isVertex ? 'Vertex' : 'Fragment' },
  );
}
