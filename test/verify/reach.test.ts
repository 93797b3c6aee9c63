import { describe, expect, test } from 'vitest';
import { compute, edited, expectDiffers, expectSame, verdictOf } from './support.ts';

const word = (name, index) => `%${name}At = access %data, 0, ${index}\n %${name} = load %${name}At`;
const write = (value) => `%out = access %data, 0, 1000\n store %out, ${value}`;

/** All of the shader is compared, and the edit, which no guess would show, comes with an input. */
function inputThatShows(shader, piece, replacement) {
  const { reached, total } = expectSame(shader, shader).coverage;
  expect(reached).toBe(total);
  const { input } = expectDiffers(shader, edited(shader, piece, replacement));
  return Object.fromEntries(input.map(({ name, value }) => [name, value]));
}

describe('solving for the input', () => {
  test('undoes a hash', () => {
    const shader = compute(`${word('x', 0)}
      %high = ushr %x, 15\n %mixed = ixor %x, %high\n %hash = imul %mixed, 2654435761
      %c = ieq %hash, 0xb1a2c3d5
      if %c { ${write(1)} }`);
    const x = Number(inputThatShows(shader, '%out, 1', '%out, 2')['set 0 binding 0 byte 0']);
    expect(Math.imul(x ^ (x >>> 15), 2654435761) >>> 0).toBe(0xb1a2c3d5);
  });

  test('keeps the branches on the way, through a chain of indices', () => {
    const shader = compute(`${word('i', 0)}\n %low = iand %i, 255\n ${word('tag', '%low')}
      %t = imul %tag, 3\n %isNode = ieq %t, 30003
      if %isNode {
        %sum = iadd %low, 1000\n %isFar = ieq %sum, 1177
        if %isFar { ${write(1)} }
      }`);
    expect(inputThatShows(shader, '%out, 1', '%out, 2')['set 0 binding 0 byte 708']).toBe('10001');
  });

  test('turns the branch that sets a flag', () => {
    const shader = compute(`${word('x', 0)}\n ${word('y', 1)}
      %a = imul %x, 7\n %b = imul %y, 11\n %c = ieq %a, 7007\n %d = ieq %b, 11022
      %flag = if %c { yield 5 } else { yield 6 }
      if %d { %isSet = ieq %flag, 5\n if %isSet { ${write(1)} } }`);
    inputThatShows(shader, '%out, 1', '%out, 2');
  });

  test('finds a narrow window of floats, behind a select and a factor of zero', () => {
    const shader = `fn f(%v: f32x3, %y: f32) -> f32 {
      %l = length %v\n %d = fsub %l, 977.0\n %gap = fabs %d\n %c = flt %gap, 0.5
      %weight = select %c, 1.0, 0.0
      %term = fadd %y, 3.0
      %r = fmul %weight, %term
      return %r }`;
    inputThatShows(shader, '%y, 3.0', '%y, 4.0');
  });

  test('seeks the regions of the second shader too', () => {
    const backDoor = 'fn f(%x: i32) -> i32 { %c = ieq %x, 0x5eed1234\n if %c { return 1 }\n return 0 }';
    expect(expectDiffers('fn f(%x: i32) -> i32 { return 0 }', backDoor).input[0].value).toBe('0x5eed1234');
  });

  test('mends an input on which the region writes out of range', () => {
    const shader = compute(
      `${word('x', 0)}\n ${word('i', 1)}\n %c = ieq %x, 99\n %far = isub %i, 40000\n %p = access %few, 0, %far
      if %c { store %p, 1 }`,
      { globals: 'struct Few @Block { w: array<i32, 2, stride 4> @Offset(0) }\n %few = var ssbo Few @Binding(1)' },
    );
    inputThatShows(shader, '%p, 1', '%p, 2');
  });
});

describe('states that no input was found for', () => {
  const oneWay = compute(`${word('x', 0)}
    %odd = ior %x, 0x5a5a5a5b\n %square = imul %odd, %odd\n %turned = bit_reverse %square\n %hash = imul %turned, %odd
    %c = ieq %hash, 0xb1a2c3d5
    if %c { ${write(1)} }`);

  test('a hash that cannot be undone is forced alike in both shaders', () => {
    expect(expectSame(oneWay, oneWay).coverage).toEqual({ reached: 3, total: 3 });
    expect(verdictOf(oneWay, edited(oneWay, '%out, 1', '%out, 2'))).toMatchObject({
      kind: 'inconclusive',
      reason: expect.stringMatching(/^mismatch in the then-arm of if 1 of main, /),
      mismatch: { output: expect.stringMatching(/ byte 4000$/), before: '1', after: '2' },
    });
  });

  test('a region counts for nothing if the force misses the second shader', () => {
    const rewritten = edited(oneWay, 'ieq %hash, 0xb1a2c3d5', 'ieq %other, 0xb1a2c3d6').replace(
      '%hash = imul %turned, %odd',
      '%less = isub %turned, 1\n %part = imul %less, %odd\n %rest = iadd %odd, 1\n %other = iadd %part, %rest',
    );
    expect(expectSame(oneWay, rewritten).coverage).toMatchObject({ reached: 2, total: 3 });
  });

  test('an invocation runs on shared memory that no one has written', () => {
    const shader = compute(
      `${word('x', 0)}\n %mine = access %tile, 0\n store %mine, %x
      control_barrier 2, 2, 264
      %theirs = access %tile, 1\n %y = load %theirs\n %z = iadd %y, 3
      ${write('%z')}\n store %xAt, 0`,
      { size: 2, globals: '%tile = var shared array<i32, 2>' },
    );
    expectSame(shader, shader);
    expect(verdictOf(shader, edited(shader, '%y, 3', '%y, 4')).mismatch.region).toBe('the body of main');
    expect(verdictOf(shader, edited(shader, 'store %mine, %x', 'store %mine, 9')).mismatch.output).toBe(
      'handover 1 of shared tile: int32[2][0]',
    );
  });
});

test('a run that writes only NaNs vouches for no region', () => {
  const shader = compute('%nan = fdiv 0.0, 0.0\n store %f, %nan', {
    globals: 'struct One @Block { x: f32 @Offset(0) }\n %one = var ssbo One @Binding(1)',
  }).replace('store %f', '%f = access %one, 0\n store %f');
  expect(expectSame(shader, shader).coverage).toMatchObject({ reached: 0, total: 1 });
});
