import { describe, expect, test } from 'vitest';
import { compute, edited, expectDiffers, expectNoticed, expectSame, verdictOf } from './support.ts';

const onInt = (body) => `fn f(%x: i32) -> i32 { ${body} }`;

describe('verdicts', () => {
  test('a difference names the input, the output and both values', () => {
    const verdict = expectDiffers(onInt('%c = ieq %x, 4711\n %r = select %c, 1, 0\n return %r'), onInt('return 0'));
    expect(verdict).toEqual({
      kind: 'differs',
      entry: 'f',
      input: [{ name: 'argument 0', value: '4711' }],
      output: 'result',
      before: '1',
      after: '0',
    });
  });

  test('the seed chooses the inputs, and `runs` their number', () => {
    const pair = ['fn f(%x: f32) -> f32 { return %x }', 'fn f(%x: f32) -> f32 { return 9.0 }'];
    expect(verdictOf(...pair, { seed: 1 })).toEqual(verdictOf(...pair, { seed: 1 }));
    expect(verdictOf(...pair, { seed: 1 })).not.toEqual(verdictOf(...pair, { seed: 2 }));
    expect(expectSame(pair[0], pair[0], { runs: 5 }).runs).toBe(5);
  });

  test('a step limit that is given does not rise', () => {
    const counting = onInt(`
      %n = loop (%i = 0) { continue } continuing { %j = iadd %i, 1; %more = ult %j, 100; repeat_if %more (%j) else (%j) }
      return %n`);
    expect(verdictOf(counting, counting, { stepLimit: 50 }).kind).toBe('inconclusive');
    expect(verdictOf(counting, counting, { stepLimit: 5000 }).kind).toBe('same');
  });

  test('an endless loop is inconclusive before, and a difference after', () => {
    const endless = onInt('loop () { continue } continuing { repeat }\n unreachable');
    expect(verdictOf(endless, endless)).toEqual({
      kind: 'inconclusive',
      reason: 'on every input, f does not end within the step limit',
    });
    expect(expectDiffers(onInt('return 0'), endless).after).toBe('does not end within the step limit');
  });
});

describe('undefined values and behaviour', () => {
  const unset = onInt('%t = var function i32\n %y = load %t\n return %y');

  test('anything may replace an undefined value, and reading one is noted', () => {
    expect(expectSame(unset, onInt('return 7')).notes).toContain('On some inputs it reads t while that is unset.');
    expect(expectDiffers(onInt('return 7'), unset).after).toBe('undefined');
  });

  test.each([
    ['a register', '%t = var function i32'],
    ['memory', '%a = var function array<i32, 2>\n %t = access %a, 1'],
  ])('%s that holds an undefined result is not called unset', (_, declaration) => {
    const notesOf = (code) => expectSame(onInt(code), onInt(code)).notes.join();
    const read = '%y = load %t\n return %y';
    expect(notesOf(`${declaration}\n ${read}`)).toContain('unset');
    expect(notesOf(`${declaration}\n %q = ishl 1, %x\n store %t, %q\n ${read}`)).not.toContain('unset');
  });

  test('inputs on which the first module branches on an undefined value are left out', () => {
    const before = onInt('%q = ishl 1, %x\n %c = ieq %q, 0\n if %c { return 1 }\n return 2');
    expect(expectSame(before, onInt('return 2')).notes.join()).toContain('branches on an undefined value');
  });

  test('a shader that writes only undefined values has not been checked', () => {
    const shader = compute('%p = access %data, 0, 0\n store %p, undef(i32)');
    expect(verdictOf(shader, shader).reason).toContain('writes only undefined values');
  });

  test('a division may not be speculated', () => {
    const guarded = onInt('%c = ine %x, 0\n if %c { %q = udiv 9, %x\n return %q }\n return 0');
    const eager = onInt('%c = ine %x, 0\n %q = udiv 9, %x\n %r = select %c, %q, 0\n return %r');
    expect(expectDiffers(guarded, eager).after).toContain('udiv');
    expectSame(eager, guarded);
  });

  test('nor may a read that can be out of range', () => {
    const shader = (body) => `fn f(%a: ptr<function, array<i32, 4>>, %x: i32) -> i32 {
      %c = ult %x, 4\n %p = access %a, %x\n ${body} }`;
    const guarded = shader('if %c { %y = load %p\n return %y }\n return 0');
    const eager = shader('%y = load %p\n %r = select %c, %y, 0\n return %r');
    expectDiffers(guarded, eager);
    expectSame(eager, guarded);
  });
});

describe('memory', () => {
  const twoBuffers = (qualifier, result) => `
    struct Cell @Block { x: i32 @Offset(0) }
    %a = var ssbo Cell @DescriptorSet(0) @Binding(0) ${qualifier}
    %b = var ssbo Cell @DescriptorSet(0) @Binding(1)
    fn f() -> i32 {
      %p = access %a, 0\n %q = access %b, 0
      store %p, 1\n store %q, 2
      %x = load %p
      return ${result}
    }`;

  test('two bindings may be one buffer, unless one is restricted', () => {
    expectDiffers(twoBuffers('', '%x'), twoBuffers('', '1'));
    expectSame(twoBuffers('@Restrict', '%x'), twoBuffers('@Restrict', '1'));
  });

  test('a buffer holds the same bits however it is declared', () => {
    const shader = (fields, body) => `
      struct Block @Block { ${fields} }
      %u = var ubo Block @DescriptorSet(1) @Binding(2)
      fn f() -> f32 { ${body}\n return %x }`;
    const floats = shader('a: f32 @Offset(0), b: f32x2 @Offset(8)', '%p = access %u, 1, 1\n %x = load %p');
    const words = shader('b: i32 @Offset(12)', '%p = access %u, 0\n %w = load %p\n %x: f32 = bitcast %w');
    expectSame(floats, words);
    expectDiffers(floats, edited(words, '@Offset(12)', '@Offset(8)'));
  });

  test('a store that is added, dropped or moved is seen, but not one of what was there', () => {
    const shader = compute('%p = access %data, 0, 3\n store %p, 5');
    expect(expectDiffers(shader, compute('')).output).toBe('set 0 binding 0 byte 12');
    expectDiffers(compute(''), shader);
    expectSame(compute('%p = access %data, 0, 3\n %x = load %p\n store %p, %x'), compute(''));
  });

  test('device addresses are followed', () => {
    expectNoticed(
      `struct Node { next: ptr<global, Node> @Offset(0), value: i32 @Offset(8) }
      fn f(%head: ptr<global, Node>) {
        %link = access %head, 0\n %next = load %link
        %value = access %next, 1\n store %value, 1
        return
      }`,
      ['access %next', 'access %head'],
    );
  });

  test('a barrier is needed, but a race is no difference', () => {
    const exchange = compute(
      `
      %mine = access %tile, %id\n store %mine, %id
      control_barrier 2, 2, 264
      %other = ixor %id, 1\n %theirs = access %tile, %other\n %x = load %theirs
      %out = access %data, 0, %id\n store %out, %x`,
      { size: 2, globals: '%tile = var shared array<i32, 2>' },
    );
    expectNoticed(exchange, ['control_barrier 2, 2, 264', '']);
    const racy = compute(`store %cell, %id\n %x = load %cell\n %out = access %data, 0, %id\n store %out, %x`, {
      size: 2,
      globals: '%cell = var shared i32',
    });
    expectSame(racy, edited(racy, 'store %out, %x', 'store %out, %id'));
  });
});

describe('the interface', () => {
  const shader = compute('%p = access %data, 0, 0\n store %p, %n', { globals: '%n = spec_constant 3 @SpecId(1)' });

  test.each([
    ['"main"', '"other"', 'entry points'],
    ['@LocalSize(1, 1, 1)', '@LocalSize(2, 1, 1)', 'workgroup size'],
    ['@LocalSize(1, 1, 1)', '@LocalSize(1, 1, 1) @DenormPreserve(32)', 'execution modes of GLCompute "main"'],
    ['spec_constant 3', 'spec_constant 4', 'default of specialization constant 1'],
    ['store %p, %n', 'store %p, 3', 'set 0 binding 0 byte 0'],
    ['@Binding(0)', '@Binding(1)', expect.stringMatching(/^set 0 binding . byte 0$/)],
  ])('%s → %s', (piece, replacement, output) => {
    expect(expectDiffers(shader, edited(shader, piece, replacement)).output).toEqual(output);
  });
});

describe('what only the interface shows', () => {
  const shader = `
    struct Vertex @Block { position: f32x4 @BuiltIn(Position) @Invariant }
    struct Varyings @Block { first: f32, second: f32 @Flat }
    %vertex = var out Vertex
    %varyings = var out Varyings @Location(2)
    %depth = var handle image<f32, SubpassData, storage> @Binding(3) @InputAttachmentIndex(1)
    entry Vertex "main" main
    fn main() { %p = access %vertex, 0\n store %p, f32x4(1.0)\n return }`;

  test.each([
    [' @Invariant', '', 'invariance of out Position[0] of Vertex "main"'],
    [' @Flat', '', 'qualifiers of out location 3 component 0 of Vertex "main"'],
    ['Index(1)', 'Index(0)', 'input attachment of set 0 binding 3'],
  ])('%s is kept', (piece, replacement, output) => {
    expect(expectDiffers(shader, edited(shader, piece, replacement)).output).toBe(output);
  });

  test('a built-in may become invariant', () => {
    expectSame(edited(shader, ' @Invariant', ''), shader);
  });
});

test('a function that the second shader lacks is not passed over', () => {
  const one = 'fn f(%x: i32) -> i32 { return %x }';
  expect(verdictOf(`${one}\n fn g() -> i32 { return 1 }`, one)).toEqual({
    kind: 'inconclusive',
    reason: 'the second shader has no function like g',
  });
});
