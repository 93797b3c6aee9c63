import { describe, expect, test } from 'vitest';
import { link } from '../../src/index.ts';
import { disassemble } from '../support/khronos.ts';
import { compile, expectLinked, fragment, placesOf, vertex } from './support.ts';

/** `$` in the declarations is `out` in the vertex shader and `in` in the fragment shader. */
const pair = (declarations, body, color) => ({
  vert: vertex(declarations.replaceAll('$', 'out'), body),
  frag: fragment(declarations.replaceAll('$', 'in'), color),
});
const TWO = '@0 $ vec4 a; @1 $ vec4 b;';

test('removes an unread varying with the code that made it', () => {
  const [vert] = expectLinked(pair(TWO, 'a = sin(q); b = cos(q);', 'b'), '1.xyzw');
  expect(disassemble(vert)).toContain('Cos');
  expect(disassemble(vert)).not.toContain('Sin');
});

test.each([
  ['trailing lanes', TWO, 'a = p; b = q;', 'a.xy, b.xx', '0.xy 1.x'],
  ['leading and middle lanes', TWO, 'a = p; b = q;', 'a.zw, b.xw', '0.zw 1.w 1.x'],
  ['lanes that are computed on and then ignored', TWO, 'a = p; b = q;', '(a * b).yzyz', '0.yz 1.yz'],
  ['lanes stored apart', TWO, 'a.xy = p.xy; if (q.x > 0) a.z = q.y; else a.zw = q.zw;', 'a.yzyz', '0.yz'],
  ['the lanes of doubles', '@0 flat $ dvec4 d;', 'd = dvec4(q);', 'd.yz, 0, 0', '0.z 1.x'],
  ['columns', '@2 $ mat4 m;', 'm = outerProduct(p, q);', 'm[1].xyz, m[3].w', '3.xyz 5.w'],
  ['elements', '@0 $ vec2 e[3];', 'e = vec2[](p.xy, p.zw, q.xy);', 'e[2], e[0]', '0.xy 2.xy'],
  [
    'members',
    '@1 $ B { vec4 u; flat int i; vec2 v; } b;',
    'b.u = p; b.i = int(q.x); b.v = q.yz;',
    'b.i, b.v, 1',
    '2.x 3.xy',
  ],
  [
    'all but a member with a run-time index',
    '@0 $ B { vec4 u; float e[2]; flat int i; } b;',
    'b.u = p; b.e[0] = q.x; b.e[1] = 1; b.i = int(q.y);',
    'b.e[b.i & 1]',
    '1.xx 3.x',
  ],
  ['nothing of a vector with a run-time lane', TWO, 'a = p; b = q;', 'a[int(b.x) & 3]', '0.xyzw 1.x'],
  ['nothing of what is interpolated by hand', TWO, 'a = p; b = p;', 'interpolateAtCentroid(a).x + b.x', '0.xyzw 1.x'],
  ['an output that the stage reads back', TWO, 'a = p; b = a * q;', 'b', '1.xyzw'],
  ['nothing that turns on sample shading', '@0 sample $ vec2 s;', 's = q.xy;', '1', '0.xy'],
])('drops %s', (_, declarations, body, color, left) => {
  expectLinked(pair(declarations, body, color), left);
});

test.each([
  ['moves a constant', TWO, 'a = vec4(1, 2, 3, 4); b = vec4(q.xy, 0, 1);', 'a * b', '1.xy'],
  ['keeps a choice of constants', '@0 $ float a;', 'a = 1; if (q.x > 0) a = 2;', 'a', '0.x'],
  ['merges duplicates', TWO, 'a = q * p; b = a.wzyx;', 'a / b', '0.xyzw'],
  ['keeps a flat duplicate', '@0 $ vec2 a; @1 flat $ vec2 b;', 'a = q.xy; b = q.xy;', 'a, b', '0.xy 1.xy'],
  ['keeps a centroid duplicate', '@0 $ vec2 a; @1 centroid $ vec2 b;', 'a = q.xy; b = q.xy;', 'a, b', '0.xy 1.xy'],
  ['keeps a less precise duplicate', '@0 $ mediump vec2 a; @1 $ vec2 b;', 'a = q.xy; b = q.xy;', 'a, b', '0.xy 1.xy'],
  ['keeps what is equal on some paths', TWO, 'a = q; b = q; if (p.x > 0) b = p;', 'a - b', '0.xyzw 1.xyzw'],
])('%s', (_, declarations, body, color, left) => {
  expectLinked(pair(declarations, body, color), left);
});

test('keeps what transform feedback captures', () => {
  const vert = vertex('layout(location = 0, xfb_offset = 0) out vec4 a; @1 out vec4 b;', 'a = q; b = p;');
  expectLinked({ vert, frag: fragment('', '1') }, ['0.xyzw', '']);
  expectLinked({ vert, frag: fragment('@0 in vec4 a;', 'a.x') }, '0.xyzw');
});

test('narrows an output that is longer than its input', () => {
  expectLinked({ vert: vertex('@0 out vec4 a;', 'a = q;'), frag: fragment('@0 in vec2 a;', 'a, a') }, '0.xy');
});

test('goes through five stages, and keeps what control invocations read from each other', () => {
  const stages = {
    vert: vertex('@0 out vec4 a; @1 out vec4 b; @2 out float k;', 'a = q; b = p * q; k = 3;'),
    tesc: `layout(vertices = 3) out; @0 in vec4 a[]; @1 in vec4 b[]; @2 in float k[];
      @0 out vec4 c[]; @1 out float mine[]; @2 patch out vec2 all; @3 out float l[];
      #define I gl_InvocationID
      void main() {
        c[I] = a[I]; mine[I] = b[I].w; l[I] = k[I]; barrier();
        if (I == 0) { all = vec2(mine[1], b[0].x); gl_TessLevelOuter[0] = mine[2]; }
      }`,
    tese: `layout(triangles) in; @0 in vec4 c[]; @2 patch in vec2 all; @3 in float l[]; @0 out vec4 d; @1 out float m;
      void main() { d = c[0] * gl_TessCoord.x + c[2]; m = l[1]; gl_Position = vec4(all.x); }`,
    geom: `layout(triangles) in; layout(points, max_vertices = 3) out; @0 in vec4 d[]; @1 in float m[];
      @0 out vec4 e; @1 out float n;
      void main() { for (int i = 0; i < 3; i++) { e = d[i]; n = m[i]; gl_Position = gl_in[i].gl_Position; EmitVertex(); } }`,
    frag: fragment('@0 in vec4 e; @1 in float n;', 'e.y * n'),
  };
  expectLinked(stages, '0.y 1.w', ['0.y 1.x 2.x', '0.y 2.x'], '0.y', '0.y');
});

test('links a mesh shader', () => {
  const mesh = `#extension GL_EXT_mesh_shader : require
    layout(local_size_x = 3) in; layout(triangles, max_vertices = 3, max_primitives = 1) out;
    layout(binding = 0) uniform U { vec4 v[3]; }; @0 out vec4 a[]; @1 out vec4 b[];
    void main() {
      uint i = gl_LocalInvocationIndex; SetMeshOutputsEXT(3, 1);
      gl_MeshVerticesEXT[i].gl_Position = v[i]; a[i] = v[i]; b[i] = -v[i];
      gl_PrimitiveTriangleIndicesEXT[0] = uvec3(0, 1, 2);
    }`;
  expectLinked({ mesh, frag: fragment('@1 in vec4 b;', 'b.yzyz') }, '1.yz');
});

test('takes the stages in any order, and with no passes', () => {
  const stages = compile(pair(TWO, 'a = p; b = vec4(q.xy, 1, 1);', 'b.x, b.z, 0, 0'));
  expect(link(stages.toReversed()).outputs.toReversed()).toEqual(link(stages).outputs);
  expect(placesOf(link(stages, { passes: '', verify: true }).outputs[0], 'out')).toBe('1.x');
});

test('takes both stages from one WGSL shader', () => {
  const input = `struct V { @builtin(position) p: vec4f, @location(0) a: vec4f, @location(1) b: vec4f }
    @vertex fn v(@location(0) p: vec4f) -> V { return V(p, p * p, p + p); }
    @fragment fn f(v: V) -> @location(0) vec4f { return v.b.xyxy; }`;
  const stages = ['v', 'f'].map((entry) => ({ input, entry }));
  expect(placesOf(link(stages, { to: 'spirv', verify: true }).outputs[0], 'out')).toBe('1.xy');
});

test('leaves alone, with a warning, varyings whose size can be specialized', () => {
  const stages = compile(pair('layout(constant_id = 0) const int N = 2; @0 $ float e[N];', 'e[0] = q.x;', 'e[0]'));
  expect(link(stages).warnings).toEqual([
    expect.stringContaining('a.vert has a varying whose size can be specialized'),
  ]);
});

describe('refuses', () => {
  const vert = vertex('@1 out vec2 a;', 'a = q.xy;');

  test.each([
    ['@3 in vec2 a;', "a.frag: the input 'a' at location 3 is read, but a.vert has no output there"],
    ['@1 in vec3 a;', "a.frag: the input 'a' at location 1 is f32x3, but a.vert writes f32x2 at location 1"],
    ['@1 flat in ivec2 a;', "a.frag: the input 'a' at location 1 is s32x2, but a.vert writes f32x2 at location 1"],
  ])('%s if it is read', (declaration, message) => {
    expect(() => link(compile({ vert, frag: fragment(declaration, 'a.x') }))).toThrow(message);
    expectLinked({ vert, frag: fragment(declaration, '1') }, '');
  });

  test('stages that make no pipeline', () => {
    const [first, tese, comp] = compile({ vert, tese: 'layout(triangles) in; void main() {}', comp: 'void main() {}' });
    expect(() => link([first])).toThrow('at least two stages');
    expect(() => link([first, { input: first.input }])).toThrow(
      'stage 2: a pipeline has one Vertex stage, and a.vert is',
    );
    expect(() => link([tese, first])).toThrow(
      'a.tese: a TessellationEvaluation stage cannot directly follow the Vertex',
    );
    expect(() => link([first, comp])).toThrow('a.comp: a GLCompute shader is no stage');
  });
});
