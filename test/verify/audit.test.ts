import { describe, expect, test } from 'vitest';
import { compute, edited, expectDiffers, expectSame } from './support.ts';

const differenceOf = (shader, piece, replacement, options?) => {
  expectSame(shader, shader, options);
  return expectDiffers(shader, edited(shader, piece, replacement), options);
};

describe('races', () => {
  const broadcast = compute(
    `
    %isFirst = ieq %id, 0
    if %isFirst { store %cell, 7 }
    control_barrier 2, 2, 264
    %x = load %cell
    %out = access %data, 0, %id\n store %out, %x`,
    { size: 4, globals: '%cell = var shared i32' },
  );

  test('a dropped barrier is a race, though the interpreter runs the writer first', () => {
    expect(differenceOf(broadcast, 'control_barrier 2, 2, 264', '')).toMatchObject({
      output: 'set 0 binding 0 byte 4, by a data race',
      before: '7',
      after: 'undefined',
    });
  });

  test('a read that moves above its barrier races, with every barrier kept', () => {
    const moved = '%x = load %cell\n control_barrier 2, 2, 264';
    expect(differenceOf(broadcast, 'control_barrier 2, 2, 264\n    %x = load %cell', moved).output).toMatch(
      /data race$/,
    );
  });

  test('a racing read that nothing uses is harmless', () => {
    expectSame(broadcast, edited(broadcast, 'control_barrier', '%early = load %cell\n control_barrier'));
  });

  test('an atomic that becomes a plain update races', () => {
    const shader = compute('%p = access %data, 0, 0\n %old = atomic_iadd %p, 1, 0, 1', { size: 4 });
    const plain = '%old = load %p\n %new = iadd %old, 1\n store %p, %new';
    expect(differenceOf(shader, '%old = atomic_iadd %p, 1, 0, 1', plain).output).toMatch(/data race$/);
  });

  test("writing back the next workgroup's cell races with it", () => {
    const shader = compute('%g = load %group\n %x = extract<0> %g\n %own = access %data, 0, %x\n store %own, 0x1234', {
      globals: '%group = var in i32x3 @BuiltIn(WorkgroupId)',
    });
    const both = '%y = ixor %x, 1\n %next = access %data, 0, %y\n %kept = load %next\n store %next, %kept\n store %own';
    expect(differenceOf(shader, 'store %own', both).output).toMatch(/data race$/);
  });
});

describe('promises', () => {
  const handOver = compute(`
    %p = access %data, 0, 0\n store %p, 5
    memory_barrier 1, 72
    %q = access %data, 0, 1\n atomic_store %q, 1, 68, 1`);

  test.each([
    ['memory_barrier 1, 72', '', 'barriers passed with Subgroup memory scope'],
    ['memory_barrier 1, 72', 'memory_barrier 2, 72', 'barriers passed with QueueFamily memory scope'],
    ['memory_barrier 1, 72', 'memory_barrier 1, 264', 'barriers passed with UniformMemory semantics'],
    ['%q, 1, 68', '%q, 2, 68', 'the write of set 0 binding 0 byte 4'],
    ['%q, 1, 68', '%q, 1, 0', 'the write of set 0 binding 0 byte 4'],
    ['atomic_store %q, 1, 68, 1', 'store %q, 1', 'the write of set 0 binding 0 byte 4'],
  ])('%s → %s is weaker, and the other way is not', (piece, replacement, output) => {
    expect(differenceOf(handOver, piece, replacement).output).toBe(output);
    if (replacement !== 'memory_barrier 1, 264') expectSame(edited(handOver, piece, replacement), handOver);
  });

  test('neighbouring barriers may merge', () => {
    expectSame(edited(handOver, 'memory_barrier 1, 72', 'memory_barrier 1, 72\n memory_barrier 2, 72'), handOver);
  });

  test.each(['Coherent', 'Volatile'])('%s stays on an access that survives', (qualifier) => {
    const plain = compute('%p = access %data, 0, 0\n store %p, 5');
    for (const place of ['@Binding(0)', '@Offset(0)']) {
      const { before, after } = expectDiffers(edited(plain, place, `${place} @${qualifier}`), plain);
      expect([before, after]).toEqual([qualifier, `not ${qualifier}`]);
    }
  });

  test('a descriptor stays NonUniform, unless its index becomes a constant', () => {
    const shader = (index, flag) => `
      struct Cell @Block { x: i32 @Offset(0) }
      %cells = var ssbo array<Cell, 4> @DescriptorSet(0) @Binding(3)
      fn f(%i: i32) -> i32 {
        %two = iand %i, 0\n %j = iadd %two, 2
        %p = access %cells, ${index}, 0 ${flag}
        %x = load %p
        return %x
      }`;
    expect(expectDiffers(shader('%j', '!nonuniform'), shader('%j', '')).output).toBe(
      'the choice of descriptor 2 of set 0 binding 3',
    );
    expectSame(shader('%j', '!nonuniform'), shader('2', ''));
  });

  const product = (flag) => `fn f(%a: f32, %b: f32) -> f32 {\n %x = fmul %a, %b ${flag}\n return %x }`;

  test('a product stays NoContraction', () => {
    expect(expectDiffers(product('!no_contraction'), product('')).after).toBe('not NoContraction');
    expectSame(product(''), product('!no_contraction'));
  });

  test('a relaxed product may be hoisted where a strict twin was dead', () => {
    const shader = (body) => `fn f(%a: f32, %b: f32, %c: bool) -> f32 { ${body} }`;
    expectSame(
      shader('%dead = fmul %a, %b\n if %c { %x = fmul %a, %b !relaxed\n return %x }\n return %a'),
      shader('%x = fmul %a, %b !relaxed\n %r = select %c, %x, %a\n return %r'),
    );
  });

  test('only the fast mode may relax a precision', () => {
    expect(expectDiffers(product(''), product('!relaxed')).after).toBe('not full precision');
    expectSame(product(''), product('!relaxed'), { floatMode: 'fast' });
    expectSame(product('!relaxed'), product(''));
  });
});

test('a plain store beside an atomic may be split into lanes', () => {
  const shader = (store) =>
    compute(`%lane = access %pair, 0, 1\n ${store}\n %old = atomic_iadd %lane, 1, 0, 0`, {
      globals: `struct Pair @Block { both: i32x2 @Offset(0) }
        %pair = var ssbo Pair @DescriptorSet(0) @Binding(1)`,
    });
  expectSame(shader('%both = access %pair, 0\n store<2> %both, i32x2(0)'), shader('store %lane, 0'));
});
