/** Each of these would take hours or gigabytes if anything spelled it out. */

import { describe, expect, test } from 'vitest';
import { parseModule } from '../../src/formats/text/index.ts';
import { link, optimize, statistics } from '../../src/index.ts';
import { compareModules } from '../../src/verify/index.ts';
import { USES } from '../fuzz/uses.ts';
import { expectValidSpirv } from '../support/khronos.ts';
import { kernel } from '../support/spirv.ts';
import { callTree, ir, lines, wgsl } from './shapes.ts';

const SOME_USES = ['-O to SPIR-V', '-Os to SPIR-V', '-O to WGSL', 'IR text', 'statistics', 'verify', 'v3d', 'radeonsi'];
const BILLION = 'array<array<array<i32, 1000>, 1000>, 1000>';
const WHOLE = /used as a whole has more scalars than the limit of 1048576/;
const MEMBERS = /more members than the limit of 65536/;
const indexing = `%p = access %v, %x, 3, %x\nstore %p, 5\n%q = access %v, 9, 3, 9\n%y = load %q\nstore %out, %y`;
const fileFor = (shader) => (typeof shader !== 'string' ? 'a.spv' : shader.startsWith('burnish') ? 'a.bir' : 'a.wgsl');

describe.each([
  ['a function variable', ir('', `%v = var function ${BILLION}\n${indexing}`)],
  ['a private variable', ir(`%v = var private ${BILLION}`, indexing)],
  ['a workgroup variable', ir(`%v = var shared ${BILLION}`, indexing)],
  ['a buffer', wgsl('@group(0) @binding(1) var<storage> v: array<u32, 1000000000>;', 'data[1] = v[x];')],
])('a billion elements in %s', (_, shader) => {
  test.each(SOME_USES)('pass through %s', (use) => {
    expect(JSON.stringify(USES[use](shader, fileFor(shader))).length).toBeLessThan(20_000);
  });
});

describe.each([
  ['a huge null', ir(`%v = var private ${BILLION} = null(${BILLION})`, indexing), WHOLE],
  ['a huge copy', ir(`%s = var shared ${BILLION}`, `%v = var function ${BILLION}\ncopy %v, %s`), WHOLE],
  ['a huge zeroed variable', wgsl('', 'var v: array<u32, 1000000000>; data[1] = v[x];'), WHOLE],
  ['values that double', wgsl('', `let a0 = x; ${lines(25, (i) => `let a${i + 1} = array(a${i}, a${i});`)}`), WHOLE],
  [
    'constants that double',
    kernel({
      declarations: `%t0 = OpTypeArray %u32 %c2 %k0 = OpConstantComposite %t0 %c1 %c2
        ${lines(60, (i) => `%t${i + 1} = OpTypeArray %t${i} %c2 %k${i + 1} = OpConstantComposite %t${i + 1} %k${i} %k${i}`)}
        %P = OpTypePointer Private %t60 %v = OpVariable %P Private %k60`,
      body: 'OpReturn',
    }),
    WHOLE,
  ],
  ['a huge input', ir(`%v = var in ${BILLION} @Location(0)`, ''), /input or output .* limit of 131072/],
  [
    'structs that double in SPIR-V',
    kernel({
      declarations: `%s0 = OpTypeStruct %u32 ${lines(60, (i) => `%s${i + 1} = OpTypeStruct %s${i} %s${i}`)}`,
      body: 'OpReturn',
    }),
    MEMBERS,
  ],
  [
    'structs that double in IR text',
    ir(`struct S0 {}\n${lines(60, (i) => `struct S${i + 1} { S${i}, S${i} }`)}`, ''),
    MEMBERS,
  ],
  [
    'structs that double in WGSL',
    wgsl(`struct S0 { a: u32 } ${lines(25, (i) => `struct S${i + 1} { a: S${i}, b: S${i} }`)}`, ''),
    MEMBERS,
  ],
  ['recursion', ir('fn f() {\ncall f()\nreturn\n}', 'call f()'), /recursion is not allowed/],
])('%s', (_, shader, reason) => {
  test('is refused for every use', () => {
    const file = fileFor(shader);
    for (const use of SOME_USES) expect(() => USES[use](shader, file), use).toThrow(reason);
    expect(() => link([0, 1].map(() => ({ input: shader, file })))).toThrow(reason);
  });
});

test('stages with huge variables are linked', () => {
  const stage = (entry, varyings, body) => ({
    input: `burnish-ir 1\n%v = var private ${BILLION}\n${varyings}\nentry ${entry}
      fn main() {\n%x = load %in\n${body}\nreturn\n}`,
  });
  const varyings = '%in = var in i32 @Location(0) @Flat\n%out = var out i32 @Location(0)';
  const stages = ['Vertex "main" main', 'Fragment "main" main @OriginUpperLeft'].map((entry) =>
    stage(entry, varyings, indexing),
  );
  expect(link(stages, { to: 'ir' }).outputs).toEqual(stages.map(() => expect.stringContaining(BILLION)));
});

test('a target does not take a million scalars apart', () => {
  const buffers = lines(2, (i) => `@group(1) @binding(${i}) var<storage, read_write> b${i}: array<u32, 1000000>;`);
  expect(() => optimize(wgsl(buffers, 'b0 = b1;'), { target: 'v3d' })).toThrow(/taken apart .* limit of 262144/);
});

test('short arrays that nest are copied by loops', () => {
  const type = 'array<array<array<i32, 64>, 64>, 64>';
  const shader = ir(`%a = var shared ${type}\n%b = var private ${type}`, 'copy %b, %a');
  expect(optimize(shader, { passes: 'var-copies' }).output.length).toBeLessThan(20_000);
});

test('a large constant is not spelled out without end', () => {
  const zeros = 'null(array<i32, 100000>)';
  const store = `store %v, array<array<i32, 100000>, 2>(${zeros}, undef(array<i32, 100000>))`;
  const shader = ir(
    '%v = var private array<array<i32, 100000>, 2>',
    lines(30, () => store),
  );
  expect(() => optimize(shader, { passes: '' })).toThrow(/written as text .* limit of 4194304/);
});

describe.each([
  ['that computes', '%b = imul %a, %a\n%c = iadd %b, 1\nreturn %c'],
  ['that comes to nothing', 'return %a'],
])('an exponential tree of calls %s', (_, leaf) => {
  const shader = callTree(60, leaf);

  test.each(['-O', '-Os'])('stays small under %s', (passes) => {
    const { output } = optimize(shader, { passes, to: 'spirv' });
    expectValidSpirv(output);
    expect(output.length).toBeLessThan(20_000);
  });

  test('is measured', () => {
    expect(statistics(shader).shaders).toHaveLength(1);
  });

  test('is refused where every call has to be inlined', () => {
    expect(() => optimize(shader, { to: 'wgsl' })).toThrow(/inlining .* limit of 1000000/);
    expect(() => optimize(shader, { target: 'v3d' })).toThrow(/inlining .* limit of 1000000/);
    expect(() => statistics(shader, { target: 'radeonsi' })).toThrow(/inlining .* limit of 1000000/);
  });
});

test('nested loops are not all unrolled', () => {
  const loops = lines(12, (i) => `for (var i${i} = 0u; i${i} < 8; i${i}++) {`);
  const shader = wgsl('', `var s = x; ${loops} s = s * s + i0 + i11; ${'}'.repeat(12)} data[1] = s;`);
  expect(optimize(shader, { target: 'v3d' }).output.length).toBeLessThan(200_000);
});

test.each([
  ['an exponential tree of calls', callTree(60, 'return %a'), /step limit/],
  ['an endless loop', ir('', 'loop {\nstore %out, %x\ncontinue\n} continuing { repeat }'), /step limit/],
  ['a huge copy', ir(`%s = var shared ${BILLION}\n%v = var private ${BILLION}`, 'copy %v, %s'), /moves more data/],
  ['a huge workgroup', ir('', 'store %out, %x', '65535, 65535, 65535'), /workgroup size out of range/],
  [
    'a huge patch',
    'burnish-ir 1\nentry TessellationControl "main" main @OutputVertices(2000000000)\nfn main() {\nreturn\n}',
    /patch size out of range/,
  ],
])('verify gives up on %s', (_, shader, reason) => {
  const module = parseModule(shader);
  const verdict = compareModules(module, module, { stepLimit: 1000 });
  expect(verdict.kind).toBe('inconclusive');
  expect(JSON.stringify(verdict)).toMatch(reason);
});
