/** Each shader runs in Dawn, and in the interpreter as IR and as SPIR-V, each with and without optimization. */
import { afterAll, expect, test } from 'vitest';
import { readSpirv } from '../../../../src/formats/spirv/index.ts';
import { parseModule } from '../../../../src/formats/text/index.ts';
import { readWgsl } from '../../../../src/formats/wgsl/index.ts';
import { optimize } from '../../../../src/index.ts';
import { closeDawn, dawnDispatch } from '../../../support/dawn.ts';
import { dispatch } from '../../../support/dispatch.ts';
import { expectValidSpirv } from '../../../support/khronos.ts';

afterAll(closeDawn);

const BUFFER = '@group(0) @binding(0) var<storage, read_write> w: array<u32, 256>;';
const WORDS = Array.from({ length: 256 }, (_, index) => index);

async function expectAsInDawn(source, buffers = [WORDS], constants = {}) {
  const expected = await dawnDispatch(source, buffers, { constants });
  expect(expected).not.toEqual(buffers);
  const contents = buffers.map((words, binding) => ({ set: 0, binding, words }));
  expect(dispatch(readWgsl(source), contents, { specialization: constants })).toEqual(expected);
  const optimized = parseModule(optimize(source, { to: 'ir' }).output);
  expect(dispatch(optimized, contents, { specialization: constants })).toEqual(expected);
  for (const passes of ['', '-O']) {
    const { output } = optimize(source, { to: 'spirv', passes });
    expectValidSpirv(output);
    expect(dispatch(readSpirv(output), contents, { specialization: constants }), passes).toEqual(expected);
  }
}

/** `$n` is the number n: as a const-expression in one shader, and read from the buffer in the other. */
function storing(expressions, isConstant) {
  const stores = expressions.map((expression, index) => {
    const code = expression.replace(/\$(\d+)/g, isConstant ? '$1u' : 'w[$1]');
    return `w[${128 + index}] = bitcast<u32>(${code});`;
  });
  return `enable f16; ${BUFFER} @compute @workgroup_size(1) fn main() { ${stores.join('\n')} }`;
}

const EXPRESSIONS = [
  '-i32($7) / i32($2) + (-i32($7) % i32($4)) * 100',
  '(-i32($64) >> $3) ^ i32($64 >> $3) ^ ~i32($1 << $9)',
  'dot(vec3($1, $2, $3) * $2, $7 - vec3($1, $2, $3) % $2)',
  'clamp(-i32($9), -i32($2), 4) * abs(-i32($3)) + sign(-i32($3)) + min(-i32($1), 1) + i32(max($1, 0x80000000))',
  'countLeadingZeros($0) + countLeadingZeros($9) * 64 + countTrailingZeros($0) * 4096 + countTrailingZeros($24)',
  'firstLeadingBit(-i32($9)) + i32(firstLeadingBit($0) + firstTrailingBit($12) * 8 + countOneBits($7) * 64)',
  'reverseBits($6) ^ insertBits($0, $127, $4, $3) ^ u32(extractBits(i32($12), $2, $2))',
  'pack4xI8(vec4(-i32($1), 2, 300, -4)) ^ pack4xU8Clamp(vec4($1, 300, 3, 4)) ^ pack4xI8Clamp(vec4(i32($9) * 99, -999, 1, 0))',
  'dot(unpack4xI8(0x80ff0100 + $2), vec4(1, 10, 100, 1000)) + dot4I8Packed(0xff00 + $2, 0x0203) + i32(dot4U8Packed(0xff00 + $2, 0x0203))',
  'pack4x8unorm(unpack4x8unorm($77 * 0x01020301)) ^ pack2x16float(vec2(f32($3), -0.5))',
  'u32(f32($9) * 1e20) ^ u32(i32(f32($9) * -1e20)) ^ u32(-f32($9)) ^ u32(i32(f32($9) * 1e20))',
  'u32(bool($2)) + u32(bool(f32($0))) * 2 + u32(all(vec2($1, $2) < vec2($2))) * 4 + u32(any(!vec2(true, $1 > $2))) * 8',
  'select(vec2($1, $2), vec2($3, $4), vec2(true, false)).x + select($5, $6, $1 >= $2) * 8',
  'round(f32($5) / 2) + floor(-f32($3) / 2) * 8 + fract(f32($5) / 4) + (-f32($7) % 4) * 64 + saturate(f32($3)) + 0x1.8p3',
  'mix(vec2(f32($2)), vec2(6), 0.25).y + step(f32($2), 3) + smoothstep(f32($4), 0, 1) + ldexp(f32($3), 4)',
  'modf(f32($7) / 2).fract + frexp(f32($12)).fract * f32(frexp(vec2(f32($12))).exp.y)',
  '((mat2x2(f32($1), 2, 3, 4) + mat2x2f(1, 1, 1, 1) - 2 * mat2x2f(0, 1, 0, 0)) * transpose(mat2x3(vec3(f32($2)), vec3f(1, 2, 3))))[2].y',
  '(vec2(f32($1), 2) * mat3x2f(1, 2, 3, 4, 5, 6)).z + determinant(mat2x2(f32($1), 2, 3, 5)) + cross(vec3(f32($1), 2, 3), vec3(4, 6, 5)).y',
  'vec2(f16($3) / 4, mat2x2h(mat2x2f(f32($1), 2, 3, 4))[1].x)',
  'array(vec2(1, 2), vec2(3, 4))[$1][$0] * 3',
];

test.each([true, false])('expressions, constant: %s', (isConstant) => expectAsInDawn(storing(EXPRESSIONS, isConstant)));

test('what only happens at run time', () =>
  expectAsInDawn(
    storing(
      [
        '$7 / $0 + ($7 % $0) * 16',
        'i32($1 << 31) / -i32($1) + i32($1 << 31) % -i32($1) + -i32($7) / i32($0)',
        '($3 << $33) + ($64 >> $34) * 16',
        'clamp($5, $9, $3) + u32(clamp(i32($5), i32($9), -i32($3)))',
        'extractBits(~$0, $28, $9) + insertBits($1, ~$0, $30, $9) + extractBits(~$0, $40, $2)',
      ],
      false,
    ),
  ));

test('control flow and the order of evaluation', () =>
  expectAsInDawn(`${BUFFER}
    var<private> log = 1u;
    fn note(n: u32) -> u32 { log = log * 5 + n; w[9] += 100; return n; }
    fn twice(p: ptr<function, vec3u>) { (*p).zx *= 2; }
    @compute @workgroup_size(1) fn main() {
      w[9] += note(1) - note(2);
      w[10 + note(3)] = u32(note(0) > 0 && note(4) > 0) + u32(note(1) > 0 || note(2) > 0) + log;
      var i = w[0];
      var rows = array(vec3u(1, 2, 3), vec3u(4, 5, 6));
      loop {
        var fresh = 0u;
        let row = &rows[i & 1];
        let before = i;
        i++;
        switch i { case 2 { continue; } case 3, default { if i == 4 { break; } fresh += i; } }
        twice(row);
        continuing { w[20 + before] = fresh + row.x + row.y * 16; break if before == 5; }
      }
      while i > 1 { i /= 2; for (var k = 0u; k < i; k++) { w[30 + k] += i; } }
    }`));

// Dawn 0.6.2 zeroes such a variable only once, against the specification.
test('a variable that the continuing block uses starts as zero in every iteration', () => {
  const module = readWgsl(`${BUFFER} @compute @workgroup_size(1) fn main() {
    var i = 0u;
    loop { var sum: u32; i++; if i == 2 { continue; } sum += i; continuing { w[i] = sum; break if i == 3; } }
  }`);
  expect(dispatch(module, [{ set: 0, binding: 0, words: [9, 9, 9, 9] }])).toEqual([[9, 1, 0, 3]]);
});

test('workgroup memory starts as zeros, and takes the structs of buffers', () =>
  expectAsInDawn(`
    struct Item { a: u32, @align(16) list: array<vec2u, 2> }
    struct Mixed { count: atomic<u32>, items: array<Item, 3>, flag: bool }
    @group(0) @binding(0) var<storage, read_write> items: array<Item>;
    var<workgroup> mixed: Mixed;
    var<workgroup> chosen: Item;
    @compute @workgroup_size(2) fn main(@builtin(local_invocation_index) me: u32) {
      mixed.items[me] = items[me];
      atomicAdd(&mixed.count, me + 1);
      if me == 0 { chosen.list[1].y = arrayLength(&items); }
      items[8 + me] = workgroupUniformLoad(&chosen);
      items[4 + me] = mixed.items[me + 1];
      items[6 + me].a = atomicCompareExchangeWeak(&mixed.count, 9, 1).old_value + u32(mixed.flag);
    }`));

test('a uniform buffer that Vulkan would lay out otherwise', () =>
  expectAsInDawn(
    `enable f16; ${BUFFER}
    struct U { first: u32, m: array<mat3x2f, 2>, h: mat2x3h, list: array<i32, 3> }
    @group(0) @binding(1) var<uniform> u: U;
    @compute @workgroup_size(1) fn main() {
      let copy = u;
      w[10] = bitcast<u32>(u.m[w[1]][w[2]].y);
      w[11] = bitcast<u32>(u.h[w[1]].zy);
      w[12] = u32(u.list[w[2]]) + bitcast<u32>(copy.m[0][w[1]].x) + copy.first;
    }`,
    [WORDS, WORDS.map((index) => 0x3c003c00 + index * 0x10003)],
  ));

test.each([{}, { 0: 5 }, { 0: 0, 1: 7 }, { 2: 0 }])('a default that follows another override, given %j', (constants) =>
  expectAsInDawn(
    `${BUFFER}
    @id(0) override base = 2u; @id(1) override size = 12 / max(base, 1) + 1; @id(2) override wide = f32(size) > 2.5;
    var<private> start = sqrt(f32(size * size));
    var<workgroup> tile: array<u32, size>;
    @compute @workgroup_size(size) fn main(@builtin(local_invocation_index) me: u32) {
      w[me] = tile[me] + u32(round(start)) * 10 + u32(wide);
    }`,
    [WORDS],
    constants,
  ),
);
