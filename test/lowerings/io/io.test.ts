import { expect, test } from 'vitest';
import { gatherInfo } from '../../../src/analysis/shader-info.ts';
import { Uniformity } from '../../../src/analysis/uniformity.ts';
import { printModule } from '../../../src/formats/text/index.ts';
import { parse } from '../../support/rewrite.ts';
import { expectCaught, lines, lower, run, shader } from '../lowered.ts';

const INDEXED = shader(
  'Vertex',
  `struct Block { position: f32x4 @BuiltIn(Position), clip: array<f32, 2> @BuiltIn(ClipDistance) }
  %colors = var in array<f32x4, 3> @Location(1)
  %packed = var in f32 @Location(0) @Component(2)
  %id = var in i32 @BuiltIn(VertexIndex)
  %block = var out Block`,
  `%n = load %id
  %i = iand %n, 1
  %p = access %colors, %i
  %c = load %p
  %position = access %block, 0
  store<13> %position, %c
  %d = load %packed
  %clip = access %block, 1, 1
  store %clip, %d`,
);

test('reaches locations, components, built-ins and runs of lanes', () => {
  const module = lower(INDEXED, 'io');
  expect(lines(module, /load|store|access/)).toEqual([
    'i32 = load_system_value<0, 0> 0 @BuiltIn(VertexIndex)',
    'f32x4 = load_input<1, 0, 3> _',
    'store_output<0, 0> 0, _ @BuiltIn(Position)',
    'store_output<0, 2> 0, _ @BuiltIn(Position)',
    'f32 = load_input<0, 2> 0',
    'store_output<0, 1> 0, _ @BuiltIn(ClipDistance)',
  ]);
  expectCaught(INDEXED, module, 'load_input<0, 2>', 'load_input<0, 1>');
});

test('keeps the variables, and what shader info says of them', () => {
  const [source, module] = [parse(INDEXED), lower(INDEXED, 'io', '-O')];
  expect(module.variables()).toHaveLength(4);
  const [before, after] = [source, module].map((it) => gatherInfo(it, it.entryPoints[0]));
  expect([after.inputsRead, after.outputsWritten]).toEqual([before.inputsRead, before.outputsWritten]);
});

test('leaves the modes that it is not given, and refuses unknown ones', () => {
  expect(lines(lower(INDEXED, 'io(modes=in)'), /store/)).toEqual(['store<13> _, _', 'store _, _']);
  expect(() => run(parse(INDEXED), 'io(modes=inn)')).toThrow("unknown io modes 'inn'");
});

test('splits structs, and gives doubles two components', () => {
  const source = shader(
    'Vertex',
    `struct Parts { wide: f64x3, m: mat<f32x2, 2>, last: f32 @Location(9) }
    %a = var in Parts @Location(2)
    %b = var out Parts @Location(2)`,
    'copy %b, %a',
  );
  expect(lines(lower(source, 'io'), /store/).map((line) => line.split(' 0,')[0])).toEqual(
    [2, 4, 5, 9].map((location) => `store_output<${location}, 0>`),
  );
});

test('takes the vertex of an arrayed variable as an operand, but not of a patch', () => {
  const source = shader(
    'TessellationControl',
    `%id = var in i32 @BuiltIn(InvocationId)
    %a = var in array<f32, 32> @Location(1)
    %b = var out array<f32, 3> @Location(1)
    %patch = var out array<f32, 2> @Location(4) @Patch`,
    `%i = load %id
    %p = access %a, %i
    %q = access %b, %i
    copy %q, %p
    control_barrier 2, 4, 0
    %r = access %b, 2
    %s = access %patch, 1
    copy %s, %r`,
    '@OutputVertices(3)',
  );
  expect(lines(lower(source, 'io'), /_(in|out)put/)).toEqual([
    'f32 = load_per_vertex_input<1, 0> _, 0',
    'store_per_vertex_output<1, 0> _, 0, _',
    'f32 = load_per_vertex_output<1, 0> 2, 0',
    'store_output<5, 0> 0, _ @Patch',
  ]);
});

const FRAGMENT = shader(
  'Fragment',
  `%smooth = var in f32 @Location(0) @Centroid
  %flat = var in f32 @Location(1) @Flat
  %color = var out f32x3 @Location(0) @Index(1)`,
  `%a = load %smooth
  %b = load %flat
  %c = interpolate_at_offset %smooth, f32x2(0.25, 0.1)
  %v = construct %a, %b, %c
  store %color, %v`,
);

test('interpolates smooth inputs through barycentrics, on request', () => {
  const module = lower(FRAGMENT, 'io(barycentrics)');
  expect(lines(module, /load|bary/)).toEqual([
    'barycentric @Centroid',
    'f32 = load_interpolated_input<0, 0> _, 0',
    'f32 = load_input<1, 0> 0',
    'barycentric_at_offset f32x2(0.25, 0.1) @Centroid',
    'f32 = load_interpolated_input<0, 0> _, 0',
  ]);
  expectCaught(FRAGMENT, module, '0.25', '0.5');
  expect(lines(lower(FRAGMENT, 'io'), /load_input/)).toHaveLength(2);
});

test('an input by slot differs between invocations', () => {
  const [func] = lower(FRAGMENT, 'io(barycentrics)').functions;
  const loads = func.body.instructions().filter(({ op }) => op.name.startsWith('load_'));
  expect(loads.map((load) => new Uniformity(func).isUniform(load))).toEqual([false, false, false]);
});

test('protects what feeds an invariant output while it can still be found', () => {
  const globals = '%a = var in f32 @Location(0)\n%b = var out f32 @Location(0) @Invariant';
  const source = shader('Vertex', globals, '%x = load %a\n%y = fmul %x, 3.0\nstore %b, %y');
  expect(lines(lower(source, 'io'), /fmul/)).toEqual(['fmul _, 3.0 !exact']);
});

const MATRIX = `%m = var in mat<f32x2, 2> @Location(3)
  %i = var in i32 @Location(0)
  %out = var out array<f32x2, 2> @Location(1) @Flat`;

test('io-to-elements gives each element a variable', () => {
  const source = shader('Vertex', MATRIX, '%w = load %m\n%c = extract<1> %w\n%p = access %out, 1\nstore<2> %p, %c');
  const module = lower(source, 'io-to-elements');
  expect(lines(module, /var (in|out) f/)).toEqual([
    'var in f32x2 @Location(3)',
    'var in f32x2 @Location(4)',
    'var out f32x2 @Location(1) @Flat',
    'var out f32x2 @Location(2) @Flat',
  ]);
  expect(module.entryPoints[0].interface).toHaveLength(5);
});

test('io-to-elements keeps a variable with a run-time index, and the array over vertices', () => {
  const indexed = shader('Vertex', MATRIX, '%n = load %i\n%p = access %m, %n\n%q = access %out, %n\ncopy %q, %p');
  expect(run(parse(indexed), 'io-to-elements')).toBe(false);
  const arrayed = shader(
    'Geometry',
    '%a = var in array<array<f32, 2>, 3> @Location(0)\n%b = var out f32 @Location(0)',
    '%p = access %a, 2, 1\ncopy %b, %p\nemit_vertex',
  );
  expect(lines(lower(arrayed, 'io-to-elements'), /var in|access/)).toEqual([
    'var in array<f32, 3> @Location(0)',
    'var in array<f32, 3> @Location(1)',
    'access _, 2',
  ]);
});

const blend = (first: string): string =>
  shader(
    'Fragment',
    '%color = var out f32x2 @Location(1)',
    `${first}\n%old = load %color\n%new = fneg %old\nstore %color, %new`,
  );

test('fb-read fetches an output that is read before it is written', () => {
  // The source gives only undefined values, so there is nothing to compare with.
  const module = parse(blend(''));
  run(module, 'fb-read,copy-prop-vars');
  expectCaught(printModule(module), module, 'load_framebuffer<1', 'load_framebuffer<2');
  expect(lines(module, /load_fr|load /)).toEqual(['f32x2 = load_framebuffer<1, 0> _, _']);
  expect(gatherInfo(module, module.entryPoints[0]).readsFramebuffer).toBe(true);
  expect(lines(module, /load_system.*(FragCoord|SampleId)/)).toHaveLength(2);
});

test('fb-read leaves what the shader wrote itself', () => {
  expect(run(parse(blend('store %color, f32x2(1.0)')), 'fb-read')).toBe(false);
  expect(lines(lower(blend('store<1> %color, f32x2(1.0)'), 'fb-read'), /load_fr/)).toHaveLength(1);
});
