import { expect, test } from 'vitest';
import { entriesOf } from '../../src/drivers/interface.ts';
import { compileGlsl, expectValidSpirv } from '../support/khronos.ts';
import { STAGE_SOURCES } from './stages.ts';

const entryOf = (source, stage) =>
  entriesOf(compileGlsl(`#version 460\n${source}`, stage, ['--target-env', 'vulkan1.2']), 'a.spv')[0];

test('reads the layout from the declarations, used or not', () => {
  const { bindings, inputAttachments } = entryOf(
    `#extension GL_EXT_nonuniform_qualifier : require
    layout(constant_id = 0) const int LIGHTS = 3;
    layout(set = 2, binding = 5) uniform Scene { vec4 sun; };
    layout(binding = 0) buffer Data { float data[]; } buffers[LIGHTS * 2];
    layout(binding = 1) uniform texture2D albedo;
    layout(binding = 1) uniform sampler smoothly;
    layout(binding = 2) uniform texture2D all[];
    layout(binding = 3) uniform samplerBuffer table;
    layout(binding = 4, r32f) uniform image2D picture;
    layout(binding = 5, input_attachment_index = 1) uniform subpassInput depth;
    void main() { buffers[0].data[0] = texture(sampler2D(all[int(sun.x)], smoothly), sun.xy).x; }`,
    'frag',
  );
  expect(bindings.map(({ set, binding, type, count }) => [set, binding, type, count])).toEqual([
    [0, 0, 7, 6],
    [0, 1, 1, 1],
    [0, 2, 2, 16],
    [0, 3, 4, 1],
    [0, 4, 3, 1],
    [0, 5, 10, 1],
    [2, 5, 6, 1],
  ]);
  expect(inputAttachments).toBe(2);
});

test('gives attributes and colours formats of their own kind', () => {
  expect(entryOf(STAGE_SOURCES.vert, 'vert').attributes).toEqual([
    { location: 0, format: 109 },
    { location: 2, format: 108 },
  ]);
  expect(entryOf(STAGE_SOURCES.frag, 'frag').colours).toEqual([{ location: 1, format: 107 }]);
});

test.each([
  ['vert', '| Fragment'],
  ['tesc', 'Vertex | TessellationEvaluation Fragment'],
  ['tese', 'Vertex TessellationControl | Fragment'],
  ['geom', 'Vertex | Fragment'],
  ['frag', 'Vertex |'],
  ['task', '| MeshEXT Fragment'],
  ['comp', '|'],
])('makes valid neighbours for a %s stage: %s', (stage, expected) => {
  const { before, after } = entryOf(STAGE_SOURCES[stage], stage).neighbours;
  expect([...before, { stage: '|' }, ...after].map((one) => one.stage).join(' ')).toBe(expected);
  for (const { code } of [...before, ...after]) expectValidSpirv(code, 'vulkan1.2');
});
