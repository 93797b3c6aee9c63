/** Each lowering is compared with the shader that one would write by hand. */
import { describe, expect, test } from 'vitest';
import { printModule } from '../../../src/formats/text/index.ts';
import { helperWrites } from '../../../src/lowerings/fixed-function/helper-writes.ts';
import { using } from '../../../src/pipelines/pipeline.ts';
import { expectRewrite, expectUnchanged, parse } from '../../support/rewrite.ts';
import { expectPortable, glsl, instructionsOf, lowered, opsOf } from '../portable.ts';

const PLANES = 'layout(set = 1, binding = 2) uniform P { vec4 scale; layout(offset = 32) vec4 planes[3]; };';
const PLACE = 'planes=5,set=1,binding=2,offset=32';
const distancesTo = (vertex) =>
  `gl_ClipDistance[0] = dot(planes[0], ${vertex}); gl_ClipDistance[1] = 0; gl_ClipDistance[2] = dot(planes[2], ${vertex});`;

describe('clip-vs', () => {
  const vertex = (atExit = '') =>
    glsl(
      'vert',
      `${PLANES} layout(location = 0) in vec4 p;  layout(location = 3) out vec4 eye;
      void main() { gl_Position = p * scale; eye = p; if (p.x < 0.5) { ${atExit} return; } gl_Position.y = 2; ${atExit} }`,
    );
  const source = vertex();

  test('measures the position at every return', () => {
    expectPortable(source, `clip-vs(${PLACE})`, vertex(distancesTo('gl_Position')));
  });

  test('measures the clip vertex, if there is one', () => {
    expectPortable(source, `clip-vs(${PLACE},clipVertex=3)`, vertex(distancesTo('eye')));
  });

  test('measures each vertex that a geometry shader emits', () => {
    const geometry = (code) =>
      glsl(
        'geom',
        `${PLANES} layout(lines) in;  layout(points, max_vertices = 2) out;
        void emit(int i) { gl_Position = gl_in[i].gl_Position; ${code} EmitVertex(); }
        void main() { emit(1); emit(0); }`,
      );
    expectPortable(geometry(''), `clip-vs(${PLACE})`, geometry(distancesTo('gl_Position')));
  });

  test('can read the planes from the driver', () => {
    const loads = instructionsOf(lowered(source, 'clip-vs(planes=0x82,driver),cse')).filter(
      ({ op }) => op.name === 'load_system_value',
    );
    expect(new Set(loads.map(({ decorations, literals }) => `${decorations[0].args[0]} ${literals[1]}`))).toEqual(
      new Set(['UserClipPlane 4', 'UserClipPlane 28']),
    );
  });

  test('leaves a shader that writes its own distances', () => {
    const own = vertex('gl_ClipDistance[0] = 1;');
    expect(printModule(lowered(own, `clip-vs(${PLACE})`))).toBe(printModule(lowered(own, '')));
  });

  test.each([
    ['planes=256', 'a mask from 0 to 255'],
    ['planes=1,offset=4', 'a multiple of 16'],
    ['planes=1,clipVertex=1', 'no vec4 output at location 1'],
  ])('refuses %s', (options, message) => {
    expect(() => lowered(source, `clip-vs(${options})`)).toThrow(message);
  });
});

describe('clip-fs', () => {
  const fragment = (code, value) =>
    glsl(
      'frag',
      `#extension GL_EXT_demote_to_helper_invocation : require\nlayout(location = 0) out float c; void main() { ${code} c = ${value}; }`,
    );

  test.each([
    ['', 'discard', '1'],
    [',demote', 'demote', 'gl_ClipDistance[0]'],
  ])('drops a fragment outside an enabled plane (%s)', (option, kill, value) => {
    const expected = fragment(`if (gl_ClipDistance[1] < 0 || gl_ClipDistance[3] < 0) ${kill};`, value);
    expect(opsOf(expectPortable(fragment('', value), `clip-fs(planes=10${option})`, expected))).toContain(`${kill}_if`);
  });
});

describe('clamp-color-outputs', () => {
  const shader = (stage, atExit = '') =>
    glsl(
      stage,
      `layout(location = 0) in vec4 p;  layout(location = 0) out vec4 a[2];
      layout(location = 2) out ivec2 n;  layout(location = 3) out float b;
      void main() { a[0] = p * 3; a[1] = -p; n = ivec2(5, -5); b = a[0].x / 4; ${atExit} }`,
    );

  test('clamps every float of a fragment, after it is read back', () => {
    const expected = shader('frag', 'a[0] = clamp(a[0], 0, 1); a[1] = clamp(a[1], 0, 1); b = clamp(b, 0, 1);');
    expectPortable(shader('frag'), 'clamp-color-outputs', expected);
  });

  test('clamps only the named locations of a vertex', () => {
    const source = shader('vert');
    expectPortable(source, 'clamp-color-outputs(locations=[1,2])', shader('vert', 'a[1] = clamp(a[1], 0, 1);'));
    expectPortable(source, 'clamp-color-outputs');
  });
});

describe('two-sided-color', () => {
  const fragment = (declarations, read) =>
    glsl(
      'frag',
      `layout(location = 0) centroid in vec4 front;  layout(location = 1) in vec4 other;  ${declarations}
      layout(location = 0) out vec4 c;
      void main() { c = ${read('#')} * other + ${read('#.y')} + ${read('interpolateAtSample(#, 1)')}; }`,
    );
  const source = fragment('', (form) => form.replace('#', 'front'));

  test('chooses by the face, however the colour is read', () => {
    const either = (form) => `(gl_FrontFacing ? ${form.replace('#', 'front')} : ${form.replace('#', 'back')})`;
    expectPortable(
      source,
      'two-sided-color(front=0,back=5)',
      fragment('layout(location = 5) centroid in vec4 back;', either),
    );
  });

  test.each([
    ['front=0,back=1', 'already has an input at location 1'],
    ['front=[0,1],back=4', 'as many locations'],
  ])('refuses %s', (options, message) => {
    expect(() => lowered(source, `two-sided-color(${options})`)).toThrow(message);
  });
});

describe('helper-writes', () => {
  const shader = (entry, globals, code) => `
    struct B @Block { n: i32 @Offset(0) }
    %b = var ssbo B @DescriptorSet(0) @Binding(0)
    %out = var out i32 @Location(0)
    ${globals}
    entry ${entry}
    fn main() { %p = access %b, 0  ${code}  store %out, %old  return }`;
  const atomic = '%old = atomic_iadd %p, 1, 0, 5';

  test('merges the result of an atomic with undef, and leaves outputs', () => {
    expectRewrite(using(helperWrites, { builtIn: true }), {
      before: shader('Fragment "main" main', '', atomic),
      after: shader(
        'Fragment "main" main interface(%h)',
        '%h = var in bool @BuiltIn(HelperInvocation)',
        '%helper = load %h  %old = if %helper { yield undef(i32) } else { %r = atomic_iadd %p, 1, 0, 5  yield %r }',
      ),
    });
  });

  test('adds no input by default', () => {
    expectRewrite(helperWrites, {
      before: shader('Fragment "main" main', '', atomic),
      after: `capability DemoteToHelperInvocation
        extension "SPV_EXT_demote_to_helper_invocation"
        ${shader(
          'Fragment "main" main',
          '',
          '%helper = is_helper\n%old = if %helper { yield undef(i32) } else { %r = atomic_iadd %p, 1, 0, 5  yield %r }',
        )}`,
    });
  });

  test('leaves other stages, and reads', () => {
    expectUnchanged(helperWrites, shader('Vertex "main" main', '', atomic));
    expectUnchanged(helperWrites, shader('Fragment "main" main', '', '%old = atomic_load %p, 1, 0'));
  });

  test('guards buffers, by pointer or by offset, and images, and sees a demote', () => {
    const source = glsl(
      'frag',
      `#extension GL_EXT_demote_to_helper_invocation : require
      layout(binding = 0) buffer B { int n[2]; };  layout(binding = 1, r32i) uniform iimage2D image;
      void main() {
        if (n[1] == 1) demote;
        n[0] = 1; atomicMax(n[1], 2); imageStore(image, ivec2(1), ivec4(3)); imageAtomicAdd(image, ivec2(2), 4);
      }`,
    );
    const queries = (module) => opsOf(module).filter((op) => op === 'is_helper');
    expect(queries(expectPortable(source, 'helper-writes'))).toHaveLength(4);
    expect(opsOf(lowered(source, 'explicit-io'))).toContain('store_ssbo');
    expect(queries(lowered(source, 'explicit-io,helper-writes'))).toHaveLength(4);
  });
});

describe('passthrough-gs', () => {
  const source = glsl(
    'vert',
    `layout(binding = 0) uniform U { vec4 u; };  layout(location = 0) in vec4 p;
    layout(location = 0) flat out ivec2 n;  layout(location = 1) out Block { vec3 v; mat2 m; } block;
    void main() { gl_Position = p * u; gl_PointSize = 2; n = ivec2(p); block.v = p.xyz; block.m = mat2(u); }`,
  );

  test.each([
    ['points', 'points', 'points', [0]],
    ['lines', 'lines', 'line_strip', [0, 1]],
    ['triangles', 'triangles', 'triangle_strip', [0, 1, 2]],
    ['lines-adjacency', 'lines_adjacency', 'line_strip', [1, 2]],
    ['triangles-adjacency', 'triangles_adjacency', 'triangle_strip', [0, 2, 4]],
    ['triangle-strip-adjacency', 'triangles_adjacency', 'triangle_strip', [0, 2, 4]],
  ])('%s', (primitive, input, output, emitted) => {
    const expected = glsl(
      'geom',
      `layout(${input}) in;  layout(${output}, max_vertices = ${emitted.length}) out;
      layout(location = 0) in ivec2 ns[];  layout(location = 1) in Block { vec3 v; mat2 m; } blocks[];
      layout(location = 0) flat out ivec2 n;  layout(location = 1) out Block { vec3 v; mat2 m; } block;
      void emit(int i) {
        gl_Position = gl_in[i].gl_Position; gl_PointSize = gl_in[i].gl_PointSize;
        n = ns[i]; block.v = blocks[i].v; block.m = blocks[i].m; EmitVertex();
      }
      void main() { ${emitted.map((index) => `emit(${index});`).join(' ')} EndPrimitive(); }`,
    );
    expectPortable(source, `passthrough-gs(primitive=${primitive})`, expected);
  });

  test('needs a vertex shader and a known primitive', () => {
    expect(() => lowered(parse('entry Fragment "main" main  fn main() { return }'), 'passthrough-gs')).toThrow(
      'found 0',
    );
    expect(() => lowered(source, 'passthrough-gs(primitive=triangle)')).toThrow('did you mean triangles');
  });
});
