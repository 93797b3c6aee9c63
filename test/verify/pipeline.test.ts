import { expect, test } from 'vitest';
import { readShader } from '../../src/compile/compile.ts';
import { FULL_KIT } from '../../src/compile/kits/full.ts';
import { comparePipelines } from '../../src/verify/index.ts';
import { compile, fragment, vertex } from '../link/support.ts';

const read = (sources) => compile(sources).map(({ input }) => readShader(FULL_KIT, input, {}));
const compare = (before, changes) => comparePipelines(read(before), read({ ...before, ...changes }));

const OUTPUTS = '@0 out vec2 a; @1 out vec2 b; @2 out vec2 unread;';
const INPUTS = '@0 in vec2 a; @1 in vec2 b;';
const COPIES = { vert: vertex(OUTPUTS, 'a = q.xy; b = q.xy; unread = p.xy;'), frag: fragment(INPUTS, 'a, b') };
const MERGED = { vert: vertex('@0 out vec2 a;', 'a = q.xy;'), frag: fragment('@0 in vec2 a;', 'a, a') };
const differsAt = (output) => ({ kind: 'differs', output: expect.stringContaining(output) });

test('an unread varying may go, and a duplicate may be merged', () => {
  expect(compare(COPIES, MERGED)).toMatchObject({ kind: 'same', coverage: { reached: 2, total: 2 } });
});

test('catches a varying that was wrongly dropped', () => {
  expect(compare(COPIES, { vert: MERGED.vert })).toMatchObject(differsAt('location 0 component 2'));
});

test('catches a merge of different values', () => {
  const vert = vertex(OUTPUTS, 'a = q.xy; b = q.xz;');
  expect(compare({ ...COPIES, vert }, MERGED)).toMatchObject(differsAt('location 0 component 3'));
});

test.each(['flat', 'noperspective', 'centroid'])('catches a merge of a %s input with a smooth one', (qualifier) => {
  const frag = fragment(`@0 in vec2 a; @1 ${qualifier} in vec2 b;`, 'a, b');
  expect(compare({ ...COPIES, frag }, MERGED)).toMatchObject(differsAt('location 0 component 2'));
});

test('catches a wrong constant', () => {
  const before = { vert: vertex('@0 out float a;', 'a = 0.3;'), frag: fragment('@0 in float a;', 'a') };
  expect(compare(before, { frag: fragment('', '0.3') }).kind).toBe('same');
  expect(compare(before, { frag: fragment('', '0.31') }).kind).toBe('differs');
});

test('allows for rounding in an earlier stage, if floats are relaxed', () => {
  const [before, after] = ['(q.x + q.y) + q.z', 'q.x + (q.y + q.z)'].map((sum) =>
    read({ vert: vertex('@0 out float a;', `a = ${sum};`), frag: fragment('@0 in float a;', 'a') }),
  );
  expect(comparePipelines(before, after, { floatMode: 'relaxed' }).kind).toBe('same');
  expect(comparePipelines(before, after).kind).toBe('differs');
});

test.each([
  ['a built-in', '', 'gl_PointSize = q.x;', 'PointSize'],
  ['a captured output', 'layout(location = 0, xfb_offset = 0) out float a;', 'a = q.x;', 'location 0'],
  ['a side effect', 'layout(binding = 0) buffer B { float x; };', 'x = q.x;', 'binding 0'],
])('catches the loss of %s of an earlier stage', (_, declarations, body, output) => {
  const before = { vert: vertex(declarations, body), frag: fragment('', '1') };
  expect(compare(before, { vert: vertex(declarations, '') })).toMatchObject(differsAt(output));
});

test('feeds a geometry shader distinct vertices, and the fragment shader those that it emits', () => {
  const geom = (index) => `layout(triangles) in; layout(points, max_vertices = 1) out; @0 in vec2 a[]; @0 out vec2 b;
    void main() { b = a[${index}]; EmitVertex(); }`;
  const before = { vert: MERGED.vert, geom: geom(1), frag: MERGED.frag };
  expect(compare(before, {}).kind).toBe('same');
  expect(compare(before, { geom: geom(2) })).toMatchObject({ kind: 'differs', entry: 'Fragment "main"' });
});
