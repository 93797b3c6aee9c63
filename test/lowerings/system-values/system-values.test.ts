import { expect, test } from 'vitest';
import { dispatch } from '../../support/dispatch.ts';
import { parse } from '../../support/rewrite.ts';
import { compute, expectCaught, lines, lower, run, shader } from '../lowered.ts';

const DATA = `struct Data @Block { n: i32 @Offset(0) }\n%data = var ssbo Data @DescriptorSet(0) @Binding(0)`;

test.each([[[]], [['io']]])('the vertex index is a sum, after %j', (first) => {
  const source = shader(
    'Vertex',
    '%id = var in i32 @BuiltIn(VertexIndex)\n%out = var out i32 @Location(0)',
    'copy %out, %id',
  );
  const module = lower(source, ...first, 'vertex-id-zero-based');
  expect(lines(module, /load_/).map((line) => line.split('@')[1])).toEqual([
    'BuiltIn(VertexIndexZeroBased)',
    'BuiltIn(BaseVertex)',
  ]);
  expectCaught(source, module, 'BaseVertex', 'BaseInstance');
});

test.each([
  [16, 1],
  [17, 2],
  [64, 4],
])('%i invocations are %i subgroups of 16', (size, count) => {
  const source = compute(
    `${DATA}\n%count = var in i32 @BuiltIn(NumSubgroups)`,
    '%p = access %data, 0\ncopy %p, %count',
    size,
  );
  expect(dispatch(lower(source, 'v3d-subgroups'), [{ set: 0, binding: 0, words: [0] }])).toEqual([[count]]);
});

test('a specialized workgroup has its subgroups counted at run time', () => {
  const globals = `${DATA}\n%size = spec_constant 40 @SpecId(0)\n%count = var in i32 @BuiltIn(NumSubgroups)`;
  const source = shader(
    'GLCompute',
    globals,
    '%p = access %data, 0\ncopy %p, %count',
    '@LocalSizeId(%size, i32(2), i32(1))',
  );
  expect(dispatch(lower(source, 'v3d-subgroups'), [{ set: 0, binding: 0, words: [0] }])).toEqual([[5]]);
});

/** A helper writes nothing, so its neighbours show what it was told through a derivative. */
const asking = (before: string, query: string): string =>
  shader(
    'Fragment',
    `${DATA}
    %in = var in f32 @Location(0)
    %helper = var in bool @BuiltIn(HelperInvocation) @Volatile
    %out = var out f32 @Location(0)`,
    `%x = load %in
    %c = flt %x, 0.5
    ${before}
    %h = ${query}
    %v = select %h, 1.0, 0.0
    %d = ddx %v
    store %out, %d`,
  );
const ATOMIC = '%p = access %data, 0\n%old = atomic_iadd %p, 1, 0, 1';

test('is_helper follows demotes through a variable', () => {
  const source = asking('demote_if %c', 'is_helper');
  const module = lower(source, 'is-helper-invocation', 'vars-to-ssa');
  expect(lines(module, /= (is_helper|or )/)).toEqual(['or _, _']);
  expectCaught(source, module, '= or', '= and');
  expect(run(parse(asking('demote', 'load %helper')), 'is-helper-invocation')).toBe(false);
});

test.each([ATOMIC, 'if %c { demote }'])('a helper is told by its coverage, after %s', (before) => {
  const source = asking(before, 'load %helper');
  const module = lower(source, 'helper-invocation');
  expect(lines(module, /load.*BuiltIn/).map((line) => line.split('@')[1])).toEqual([
    'BuiltIn(SampleId)',
    'BuiltIn(SampleMask)',
  ]);
  expectCaught(source, module, 'ieq', 'ine');
});
