import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { readWgsl } from '../../../../src/formats/wgsl/index.ts';
import { BurnishError } from '../../../../src/ir/error.ts';
import { validate } from '../../../../src/ir/validate.ts';
import { closeDawn, dawnErrors } from '../../../support/dawn.ts';
import { VALID } from './valid.ts';

afterAll(closeDawn);

/** Each row is `source => part of the message`. */
const rows = (text) =>
  text
    .trim()
    .split('\n')
    .map((row) => row.trim().split(' => '));

const STATEMENTS = rows(`
  /* open /* */ => never closed
  let a = 012; => may not start with 0
  let __a = 1; => two underscores
  let class = 1; => reserved word
  let a = 1 # 2; => the character '#'
  let a = x & x | x; => needs parentheses
  let a = x << 1 + 2; => needs parentheses
  let a = 1; let a = 2; => declared twice
  let a = a; => 'a' is not declared
  let a = 2147483648i; => does not fit i32
  let a = 2147483648; => does not fit i32
  let a = 1e39f; => does not fit f32
  let a = 0x1.000001p0f; => exactly
  let a = 0x1p-200f; => exactly
  let a = 1h; => needs 'enable f16;'
  let a = 9223372036854775807 + 1; => does not fit abstract-int
  let a = 3e38f * 2; => no finite value
  let a = sqrt(-1.0); => no finite value
  let a = x / 0; => divides an integer by zero
  let a = x << 32; => shifted by 32
  let a = 3i << 31; => does not fit i32
  let a = clamp(x, 2, 1); => lower bound
  let a = extractBits(x, 30, 3); => past bit 32
  let a = x + 1.5; => '+' does not apply to i32 and abstract-float
  let a = -1u; => '-' does not apply to u32
  let a = min(x, 1u); => min does not take (i32, u32)
  let a = vec3(1, 2); => cannot be made from
  let a = vec2(1).z; => no member 'z'
  let a = array(1, 2)[2]; => out of range
  let a = bitcast<vec2f>(x); => cannot be bitcast
  const a = x; => must be a const-expression
  const_assert 1 > 2; => assertion is false
  let a = 1; a = 2; => cannot be assigned to
  var v = vec2(1); let p = &v.x; => have no address
  var v = vec2(1); v.xx = v; => one lane twice
  var f = 1.5; f++; => '++' does not apply to f32
  abs(x); => must be used
  break; => no loop body or switch
  loop { } => never ends
  loop { continuing { return; } } => cannot return
  loop { if x > 0 { continue; } let a = 1; continuing { break if a > 0; } } => a continue skips
  switch x { case 1 {} } => exactly one default
  switch x { case 1, 1, default {} } => appears twice
  return 1; => returns nothing
  discard; => compute shader 'main' cannot use discard`).map(([body, message]) => [
  `@compute @workgroup_size(1) fn main() { var x = 1; ${body} }`,
  message,
]);

const DECLARATIONS = rows(`
  const a = 1; enable f16; => directives come before
  enable magic; => does not know the extension 'magic'
  const a = b; const b = a; => in terms of itself
  fn f() { f(); } => in terms of itself
  fn f() {} const f = 1; => declared twice
  fn f() -> i32 { } => without returning a value
  fn f(a: i32) {} fn g() { f(); } => takes 1 arguments, not 0
  struct S { } => needs a member
  struct S { a: array<f32>, b: f32 } => but the last
  struct S { @align(6) a: f32 } => power of two
  struct S { @size(2) a: f32 } => at least 4
  struct S { @location(0) a: f32, @location(0) b: f32 } => two members have @location(0)
  enable dual_source_blending; struct S { @location(0) @blend_src(0) a: f32 } => takes two outputs
  /* \0 */ => U+0000
  alias A = array<f32, 0>; => from 1 to
  var a: f32; => needs an address space
  var<uniform> a: f32; => needs @group
  @group(0) @binding(0) var<uniform> a: bool; => cannot hold bool
  @group(0) @binding(0) var<storage> a: atomic<u32>; => need read_write
  @group(0) @binding(0) var<storage> a: u32; fn f() { a = 1; } => read-only
  var<workgroup> a = 1; => cannot have an initializer
  var<private> a = 1; var<private> b = a; => outside a function
  override a = vec2(1); => is a scalar
  @id(1) override a = 1; @id(1) override b = 1; => two overrides have @id(1)
  @compute fn main() {} => needs @workgroup_size
  @vertex fn main() {} => must return @builtin(position)
  @fragment fn main(a: f32) {} => needs @builtin or @location
  @fragment fn main(@location(0) a: u32) {} => need @interpolate(flat)
  @fragment fn main(@location(0) a: f32, @location(0) b: f32) {} => two inputs have @location(0)
  @fragment fn main(@builtin(vertex_index) a: u32) {} => cannot be a fragment input
  @fragment fn main() {} fn f() { main(); } => cannot be called
  @group(0) @binding(0) var t: texture_2d<f32>; fn f() { _ = textureLoad(t, vec2(0)); } => textureLoad does not take
  @group(0) @binding(0) var a: sampler; @group(0) @binding(0) var b: sampler; @fragment fn main() { _ = a; _ = b; } => uses both`);

test.each([...STATEMENTS, ...DECLARATIONS])('refuses %s', async (source, message) => {
  expect(await dawnErrors(source)).not.toEqual([]);
  expect(() => readWgsl(source)).toThrow(expect.objectContaining({ reason: expect.stringContaining(message) }));
});

test('an error shows its line with a caret', () => {
  expect(() => readWgsl('fn f() {\r\n\tlet a = 1 + b;\r\n}', { file: 'a.wgsl' })).toThrow(
    "a.wgsl:2:14: 'b' is not declared\n  \tlet a = 1 + b;\n  \t            ^",
  );
});

const chain = (count, link) => Array.from({ length: count }, (_, index) => link(index)).join('\n');

test.each([
  ['expressions nest', `const a = ${'('.repeat(1e5)}1${')'.repeat(1e5)};`],
  ['expressions nest', `const a = 1${'+1'.repeat(1e4)};`],
  ['statements nest', `fn f() ${'{'.repeat(1e4)}${'}'.repeat(1e4)}`],
  ['statements nest', `fn f() { if true {} ${'else if true {}'.repeat(1e4)} }`],
  ['types nest', `alias t0 = f32; ${chain(300, (i) => `alias t${i + 1} = array<t${i}, 1>;`)}`],
  ['type is larger', 'alias a = array<array<f32, 100000>, 100000>;'],
  ['overrides index more', `override i = 0; const a = array<f32, 60000>(); override x = a[i] + a[i];`],
  ['constant is larger', `const c0 = 1; ${chain(40, (i) => `const c${i + 1} = array(c${i}, c${i});`)}`],
])('says that %s than the limit', (what, source) => {
  expect(() => readWgsl(source)).toThrow(new RegExp(`${what}.* than the limit of \\d+`));
});

test('takes deep nesting within the limits, and long chains of declarations', () => {
  const deep = `${'if true {'.repeat(500)} _ = ${'1 + ('.repeat(500)}1${')'.repeat(500)}; ${'}'.repeat(500)}`;
  const calls = chain(20000, (i) => `fn f${i}() { f${i + 1}(); }`);
  expect(readWgsl(`${calls} fn f20000() { ${deep} }`).functions).toHaveLength(20001);
});

test('a damaged shader gives valid IR or an error with a place', () => {
  const shaders = Object.values(VALID).map((source) => source.match(/\w+|\s+|./gsu));
  const edit = fc.record({ at: fc.nat(), from: fc.nat(), removed: fc.nat(1), added: fc.nat(1) });
  const property = fc.property(fc.constantFrom(...shaders), fc.array(edit, { maxLength: 2 }), (tokens, edits) => {
    const damaged = [...tokens];
    for (const { at, from, removed, added } of edits)
      damaged.splice(at % tokens.length, removed, tokens[from % tokens.length].repeat(added));
    try {
      validate(readWgsl(damaged.join('')));
    } catch (error) {
      if (!(error instanceof BurnishError && error.place !== undefined)) throw error;
    }
  });
  fc.assert(property, { seed: 1, numRuns: 1500 });
});
