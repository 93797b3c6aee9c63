import { expect, test } from 'vitest';
import { gatherInfo } from '../../src/analysis/shader-info.ts';
import { parse } from '../support/rewrite.ts';

function infoOf(stage, globals, body, modes = '') {
  const text = `${globals}\nentry ${stage} "main" main ${modes}\nfn main() {\n${body}\nreturn }`;
  const module = parse(text.replaceAll(';', '\n'));
  module.entryPoints[0].interface = module.variables();
  return gatherInfo(module, module.entryPoints[0]);
}

const binding = (index) => `@DescriptorSet(0) @Binding(${index})`;

test('finds the widths in the functions that the entry point reaches', () => {
  const functions = 'fn used() { %h: f16 = u2f 1; return }; fn unused() { %d: f64 = u2f 1; return }';
  expect(infoOf('Vertex', functions, 'call used()')).toMatchObject({ floatWidths: 16, intWidths: 32 });
});

test('finds the locations that paths reach', () => {
  const info = infoOf(
    'Vertex',
    `struct Corner @Block { position: f32x4 @BuiltIn(Position), size: f32 @BuiltIn(PointSize) }
    %wide = var in array<f64x3, 3> @Location(2); %index = var in i32 @BuiltIn(VertexIndex)
    %list = var out array<f32, 2> @Location(4); %corner = var out Corner`,
    `%p = access %wide, 1; %v = load %p; %i = load %index
    %q = access %list, %i; store %q, 1.0; %s = access %corner, 1; store %s, 1.0; %back = load %s`,
  );
  expect(info.inputsRead).toMatchObject({ locations: new Set([4, 5]), builtIns: new Set(['VertexIndex']) });
  expect(info.outputsWritten).toMatchObject({ locations: new Set([4, 5]), builtIns: new Set(['PointSize']) });
  expect(info.outputsRead).toMatchObject({ locations: new Set(), builtIns: new Set(['PointSize']) });
});

test('gives vertices no locations of their own, and patches theirs', () => {
  const { inputsRead } = infoOf(
    'TessellationEvaluation',
    '%each = var in array<f32, 32> @Location(1); %once = var in array<f32, 2> @Location(3) @Patch',
    '%p = access %each, 2; %a = load %p; %b = load %once',
  );
  expect(inputsRead).toMatchObject({ locations: new Set([1]), patchLocations: new Set([3, 4]) });
});

test('counts the descriptors in use, and tells reading from writing', () => {
  const globals = `%u = var ubo f32 ${binding(0)}; %s = var ssbo f32 ${binding(1)}; %idle = var ssbo f32 ${binding(2)}
    %t = var handle array<image<f32, 2D>, 3> ${binding(3)}; %all = var handle array<image<f32, 2D, storage>, ?> ${binding(4)}`;
  const reading = infoOf('Fragment', globals, '%x = load %s; %p = access %t, 1; %h = load %p');
  expect(reading).toMatchObject({
    ubos: 0,
    ssbos: 1,
    textures: 3,
    images: 0,
    usesBindless: false,
    writesMemory: false,
  });
  const writing = infoOf('Fragment', globals, 'copy %s, %u; %p = access %all, 1; %h = load %p');
  expect(writing).toMatchObject({ ubos: 1, images: 1, usesBindless: true, writesMemory: true });
});

test('finds what a fragment shader does', () => {
  const facts = (discard, demote, derivatives, framebuffer) => ({
    usesDiscard: discard,
    usesDemote: demote,
    usesDerivatives: derivatives,
    readsFramebuffer: framebuffer,
  });
  expect(infoOf('Fragment', '', 'discard_if true; %d = ddx 1.0')).toMatchObject(facts(true, false, true, false));
  const attachments = `%all = var handle array<image<f32, SubpassData, storage>, ?> ${binding(0)}`;
  const read = 'demote; %p = access %all, 1; %h = load %p; %v = image_read %h, i32x2(0)';
  expect(infoOf('Fragment', attachments, read)).toMatchObject(facts(false, true, false, true));
});

test('finds the size of a workgroup and of its memory', () => {
  const globals = `%n = spec_constant 8 @SpecId(0); %size = construct %n, 2, 1 @BuiltIn(WorkgroupSize)
    %flag = var shared i16; %sums = var shared array<f32x3, 4>`;
  const info = infoOf('GLCompute', globals, '%a = load %flag; %b = load %sums', '@LocalSize(1, 1, 1)');
  expect(info).toMatchObject({ workgroupSize: [undefined, 2, 1], sharedBytes: 52 });
});

test('tells the vertices that a geometry shader takes from those that it emits', () => {
  const modes = '@InputTrianglesAdjacency @OutputTriangleStrip @OutputVertices(3) @Xfb';
  const outputs = '%a = var out f32 @Location(0) @XfbBuffer(0) @Offset(0); %b = var out f32 @Location(1)';
  expect(infoOf('Geometry', outputs, '', modes)).toMatchObject({
    geometry: { verticesIn: 6, verticesOut: 3, outputPrimitive: 'OutputTriangleStrip', invocations: 1 },
    streamOutputs: 1,
  });
});

test('describes a node of a work graph', () => {
  const body = '%x = load %payload; opaque OpEnqueueNodePayloadsAMDX()';
  expect(
    infoOf('GLCompute', '%payload = var NodePayloadAMDX i32', body, '@CoalescingAMDX @ShaderIndexAMDX(2)'),
  ).toMatchObject({
    readsNodePayload: true,
    enqueuesNodePayloads: true,
    node: { isCoalescing: true, shaderIndex: 2 },
  });
});
