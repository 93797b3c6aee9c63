import { test } from 'vitest';
import { readInPlace } from '../../../src/passes/variables/read-in-place.ts';
import { expectRewrite, expectUnchanged } from '../../support/rewrite.ts';

const shader = (code, mode = 'ubo') => `
  struct Data @Block { items: array<f32, 2, stride 16> @Offset(0) }
  %data = var ${mode} Data @DescriptorSet(0) @Binding(0)
  fn f(%c: bool, %n: i32) -> f32 {
    %i = iand %n, 1
    %items = access %data, 0
    %all = load %items
    ${code}
    return %x
  }`;
const copying = (store) => `%t = var function array<f32, 2>\n ${store}\n %p = access %t, %i\n %x = load %p`;
const IN_PLACE = '%p = access %data, 0, %i\n %x = load %p';
const OVERWRITE = '%first = access %data, 0, 0\n store %first, 9.0';
const RELAID = '%v: array<f32, 2> = copy_logical %all';
const rebuilt = (order) => `%a = extract<0> %all\n %b = extract<1> %all\n %v: array<f32, 2> = construct ${order}`;

test.each([
  ['in another layout', RELAID],
  ['element by element', rebuilt('%a, %b')],
])('reads the original of an array copied %s', (_, value) => {
  expectRewrite(readInPlace, {
    before: shader(`${value}\n ${copying('store %t, %v')}`),
    after: shader(`${value}\n ${IN_PLACE}`),
  });
});

test.each([
  ['in another order', rebuilt('%b, %a'), 'store %t, %v', 'ubo'],
  ['that is then changed', RELAID, 'store %t, %v\n %q = access %t, 0\n store %q, 1.0', 'ubo'],
  ['that is not always made', RELAID, 'if %c { store %t, %v }', 'ubo'],
  ['of a buffer that is then written', RELAID, `store %t, %v\n ${OVERWRITE}`, 'ssbo'],
])('keeps a copy %s', (_, value, store, mode) => {
  expectUnchanged(readInPlace, shader(`${value}\n ${copying(store)}`, mode));
});

test('reads an array of structs from the arrays of inputs that it was made of', () => {
  const patch = (code) => `
    struct Vertex { size: f32, weight: f32 }
    %sizes = var in array<f32, 2> @Location(0)
    %weights = var in array<f32, 2> @Location(2)
    fn f(%n: i32) -> Vertex {
      %i = iand %n, 1
      %s = load %sizes
      %w = load %weights
      ${[0, 1].map((k) => `%s${k} = extract<${k}> %s\n %w${k} = extract<${k}> %w\n %v${k}: Vertex = construct %s${k}, %w${k}`).join('\n')}
      %all: array<Vertex, 2> = construct %v0, %v1
      ${code}
      return %x
    }`;
  expectRewrite(readInPlace, {
    before: patch('%t = var function array<Vertex, 2>\n store %t, %all\n %p = access %t, %i\n %x = load %p'),
    after: patch(`
      %p = access %sizes, %i
      %size = load %p
      %q = access %weights, %i
      %weight = load %q
      %x: Vertex = construct %size, %weight`),
  });
});

test('reads a storage buffer that was copied store by store, if each element has its own', () => {
  const elements = '%a = extract<0> %all\n %b = extract<1> %all';
  const filled = (second) =>
    shader(
      `${elements}\n ${copying(`%q = access %t, 0\n store %q, %a\n %r = access %t, ${second}\n store %r, %b`)}`,
      'ssbo',
    );
  expectRewrite(readInPlace, { before: filled(1), after: shader(`${elements}\n ${IN_PLACE}`, 'ssbo') });
  expectUnchanged(readInPlace, filled(0));
});

test('keeps a copy that a loop reads before it writes the buffer', () => {
  const code = `${RELAID}
    %t = var function array<f32, 2>
    store %t, %v
    %x = loop {
      %p = access %t, %i
      %y = load %p
      if %c { break %y }
      ${OVERWRITE}
      continue
    } continuing { repeat }`;
  expectUnchanged(readInPlace, shader(code, 'ssbo'));
});

test('reads in place at an index that is itself read in place', () => {
  const chain = (code) => `
    struct Data @Block { next: array<i32, 2, stride 16> @Offset(0) }
    %data = var ubo Data
    fn f(%n: i32) -> i32 {
      %i = iand %n, 1
      %items = access %data, 0
      %all = load %items
      %v: array<i32, 2> = copy_logical %all
      ${code}
      return %x
    }`;
  const follow = (first, second) =>
    `%p = access ${first}, %i\n %j = load %p\n %q = access ${second}, %j\n %x = load %q`;
  const copy = (name) => `${name} = var function array<i32, 2>\n store ${name}, %v`;
  expectRewrite(readInPlace, {
    before: chain(`${copy('%t')}\n ${copy('%u')}\n ${follow('%t', '%u')}`),
    after: chain(follow('%data, 0', '%data, 0')),
  });
});

test('reads the first of a chain of local copies, unless that changes or escapes', () => {
  const locals = (code) => `
    fn g(%p: ptr<function, array<f32, 2>>) { return }
    fn f(%n: i32, %v: array<f32, 2>) -> f32 {
      %i = iand %n, 1
      %s = var function array<f32, 2>
      store %s, %v
      ${code}
      return %x
    }`;
  const copy = (to, from) => `${to} = var function array<f32, 2>\n copy ${to}, ${from}\n`;
  const passed = (to, from) => `${to} = var function array<f32, 2>\n ${to}.in = load ${from}\n store ${to}, ${to}.in\n`;
  const read = (variable) => `%p = access ${variable}, %i\n %x = load %p`;
  expectRewrite(readInPlace, {
    before: locals(passed('%t', '%s') + passed('%u', '%t') + passed('%w', '%u') + read('%w')),
    after: locals(`%t = load %s\n %u = load %s\n %w = load %s\n ${read('%s')}`),
  });
  expectRewrite(readInPlace, { before: locals(copy('%t', '%s') + read('%t')), after: locals(read('%s')) });
  expectUnchanged(readInPlace, locals(`${copy('%t', '%s')} store %s, null(array<f32, 2>)\n ${read('%t')}`));
  expectUnchanged(readInPlace, locals(`${copy('%t', '%s')} call g(%s)\n ${read('%t')}`));
});

test('gives push constants no run-time index, which would have to be uniform', () => {
  const at = (index) => shader(`${RELAID}\n ${copying('store %t, %v').replace('%t, %i', `%t, ${index}`)}`, 'push');
  expectUnchanged(readInPlace, at('%i'));
  expectRewrite(readInPlace, { before: at('1'), after: shader(`${RELAID}\n ${IN_PLACE.replace('%i', '1')}`, 'push') });
});

test("does not claim the copy's alignment for the original", () => {
  expectRewrite(readInPlace, {
    before: shader(`${RELAID}\n ${copying('store %t, %v')} @Aligned(64)`),
    after: shader(`${RELAID}\n ${IN_PLACE}`),
  });
});

test('reads in place an array that fills a uniform block and is copied element by element', () => {
  const indices = Array.from({ length: 4096 }, (_, i) => i);
  const filled = (code) =>
    shader(`${indices.map((i) => `%e${i} = extract<${i}> %all`).join('\n')}
      %v: array<f32, 2> = construct ${indices.map((i) => `%e${i}`).join(', ')}
      ${code}`).replaceAll('f32, 2', 'f32, 4096');
  expectRewrite(readInPlace, { before: filled(copying('store %t, %v')), after: filled(IN_PLACE) });
});
