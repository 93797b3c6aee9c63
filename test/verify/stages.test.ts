import { describe, expect, test } from 'vitest';
import { edited, expectDiffers, expectNoticed, expectSame } from './support.ts';

const fragment = (body) => `
  struct Counter @Block { n: i32 @Offset(0) }
  %counter = var ssbo Counter @DescriptorSet(0) @Binding(3)
  %uv_in = var in f32x2 @Location(0)
  %colour = var out f32x4 @Location(0)
  %albedo = var handle sampled_image<image<f32, 2D>> @DescriptorSet(0) @Binding(0)
  %normals = var handle sampled_image<image<f32, 2D>> @DescriptorSet(0) @Binding(1)
  entry Fragment "main" main @OriginUpperLeft
  fn main() {
    %uv = load %uv_in
    %u = extract<0> %uv
    %left = flt %u, 0.5
    %t = load %albedo
    ${body.replaceAll(';', '\n')}
    return
  }`;

describe('vertex shaders', () => {
  const vertex = (globals, body) => `${globals}\n entry Vertex "main" main\n fn main() { ${body}\n return }`;
  const whole = vertex('%i = var in f32x2 @Location(1)\n %o = var out f32x2 @Location(3)', 'copy %o, %i');

  test('inputs and outputs are known by location and component', () => {
    const split = vertex(
      `%x = var in f32 @Location(1)\n %y = var in f32 @Location(1) @Component(1)
       %p = var out f32 @Location(3)\n %q = var out f32 @Location(3) @Component(1)`,
      'copy %p, %x\n copy %q, %y',
    );
    expectSame(whole, split);
    expect(expectDiffers(whole, edited(split, 'copy %q, %y', '')).output).toBe('output location 3 component 1');
  });

  test('an output that was never written may be', () => {
    expectSame(edited(whole, 'copy %o, %i', ''), whole);
  });

  test('a built-in is the same in a block and alone', () => {
    expectSame(
      vertex(
        'struct V @Block { size: f32 @BuiltIn(PointSize), at: f32x4 @BuiltIn(Position) }\n %v = var out V',
        '%p = access %v, 1\n store %p, f32x4(1.0, 2.0, 3.0, 4.0)',
      ),
      vertex('%p = var out f32x4 @BuiltIn(Position)', 'store %p, f32x4(1.0, 2.0, 3.0, 4.0)'),
    );
  });

  test('interpolation is part of the interface', () => {
    expectNoticed(whole, ['@Location(3)', '@Location(3) @Flat']);
  });
});

describe('fragment shaders', () => {
  test('a sample depends on its image, coordinate and level', () => {
    expectNoticed(
      fragment('%at = fadd %uv, f32x2(0.0); %x = sample<1> %t, %at, 0.0; store %colour, %x'),
      ['load %albedo', 'load %normals'],
      ['f32x2(0.0)', 'f32x2(0.0, 1.0)'],
      ['%at, 0.0', '%at, 1.0'],
      ['sample<1>', 'sample_lod<2>'],
    );
  });

  test('an implicit level is that of the derivatives, and projection is division', () => {
    const implicit = fragment('%x = sample %t, %uv; store %colour, %x');
    expectSame(
      implicit,
      fragment('%dx = ddx %uv; %dy = ddy %uv; %x = sample_lod<4> %t, %uv, %dx, %dy; store %colour, %x'),
    );
    expectSame(
      implicit,
      fragment('%h = fscale %uv, 2.0; %p = construct %h, 2.0; %x = sample_proj %t, %p; store %colour, %x'),
    );
  });

  test('a sample may not sink into a divergent branch, nor below a discard', () => {
    const sample = '%x = sample %t, %uv';
    expectDiffers(
      fragment(`${sample}; if %left { store %colour, %x }`),
      fragment(`if %left { ${sample}; store %colour, %x }`),
    );
    const around = (kill) =>
      [`${sample}; ${kill}`, `${kill}; ${sample}`].map((body) => fragment(`${body}; store %colour, %x`));
    expectDiffers(...around('terminate_if %left'));
    expectSame(...around('demote_if %left'));
  });

  test('a discard is seen, and ends the writes to memory', () => {
    const count = '%n = access %counter, 0; store %n, 1';
    expectNoticed(fragment('if %left { discard }'), ['flt %u, 0.5', 'flt %u, 0.6']);
    expectSame(fragment(`demote; ${count}`), fragment('demote'));
    expectDiffers(fragment(`${count}; demote`), fragment(`demote; ${count}`));
  });
});

test('each emitted vertex is compared', () => {
  expectNoticed(
    `%i = var in array<f32, 3> @Location(0)
    %o = var out f32 @Location(0)
    entry Geometry "main" main @Triangles @OutputLineStrip @OutputVertices(2)
    fn main() {
      %a = access %i, 0\n copy %o, %a\n emit_vertex
      %b = access %i, 2\n copy %o, %b\n emit_vertex
      end_primitive
      return
    }`,
    ['access %i, 0', 'access %i, 1'],
    ['copy %o, %b', ''],
    ['end_primitive', ''],
  );
});

test('the invocations of a patch share their outputs', () => {
  expectNoticed(
    `%which = var in i32 @BuiltIn(InvocationId)
    %o = var out array<i32, 3> @Location(0)
    %last = var out i32 @Location(1) @Patch
    entry TessellationControl "main" main @OutputVertices(3)
    fn main() {
      %id = load %which\n %mine = access %o, %id\n store %mine, %id
      control_barrier 2, 4, 0
      %third = access %o, 2\n copy %last, %third
      return
    }`,
    ['access %o, 2', 'access %o, 1'],
  );
});

describe('unmodelled instructions', () => {
  const shader = `
    %payload = var RayPayloadKHR f32
    fn f(%x: f32) -> f32 {
      %unused: f32 = opaque_pure OpGuess(f32(2.0))
      %y: f32 = opaque_pure OpGuess(%x)
      store %payload, 1.0
      opaque OpTraceRayKHR(%y, %payload)
      %r = load %payload
      return %r
    }`;

  test('one with effects shows its operands, and may change what they point to', () => {
    expectNoticed(
      shader,
      ['OpGuess(%x)', 'OpGuess(f32(3.0))'],
      ['store %payload, 1.0', 'store %payload, 2.0'],
      ['return %r', 'return 1.0'],
      ['OpTraceRayKHR', 'OpExecuteCallableKHR'],
    );
  });

  test('a pure one may go', () => {
    expectSame(shader, edited(shader, '%unused: f32 = opaque_pure OpGuess(f32(2.0))', ''));
  });
});
