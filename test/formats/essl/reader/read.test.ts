import { describe, expect, test } from 'vitest';
import { Preprocessor } from '../../../../src/formats/essl/reader/preprocessor.ts';
import { DeviceDependent, readEssl } from '../../../../src/formats/essl/reader/read.ts';
import { parseModule, printModule } from '../../../../src/formats/text/index.ts';
import { hasDecoration } from '../../../../src/ir/decorations.ts';
import { Incomplete } from '../../../../src/ir/error.ts';
import { Essl } from '../../../../src/ir/essl.ts';
import { validate } from '../../../../src/ir/validate.ts';
import { Flag } from '../../../../src/ir/value.ts';
import { someInstruction, walkModule } from '../../../../src/ir/walk.ts';
import { BEYOND_WEBGL_1, INVALID } from './invalid.ts';
import { stageOf, VALID } from './valid.ts';

const read = (text, options = {}) => readEssl(text, { stage: 'Fragment', ...options });

describe.each(Object.entries(VALID))('%s', (name, text) => {
  const options = { stage: stageOf(name) };

  test('is valid IR, which its text keeps whole', () => {
    const module = read(text, options);
    validate(module);
    const parsed = parseModule(printModule(module));
    expect(printModule(parsed)).toBe(printModule(module));
    expect([parsed.dialect, parsed.features]).toEqual([module.dialect, module.features]);
  });

  test('reads the same with a BOM, and with any line ends', () => {
    const expected = printModule(read(text, options));
    for (const end of ['\r\n', '\r'])
      expect(printModule(read(`\ufeff${text.replaceAll('\n', end)}`, options))).toBe(expected);
  });
});

describe('a fault', () => {
  test.each(INVALID.map(([text, message], index) => [index, message, text]))(
    '%i is refused: %s',
    (_, message, text) => {
      expect(() => read(text)).toThrow(message);
    },
  );

  test('has its place in the file, past line continuations and macros', () => {
    const text = '#define ONE \\\r\n  1\r\nvoid main() {\r\n\tlowp float x = 2.0 * ONE;\r\n}';
    expect(() => read(text, { file: 'a.frag' })).toThrow(
      "a.frag:4:21: '*' does not take (float, int)\n  \tlowp float x = 2.0 * ONE;\n  \t                   ^",
    );
  });

  test.each(['void main() { x; }', 'void main() { f(); }', 'T t; void main() {}', 'float x; void main() {}', 'int x;'])(
    'that other text could mend says so: %s',
    (text) => expect(() => read(text)).toThrow(Incomplete),
  );

  test.each(BEYOND_WEBGL_1)("against WebGL 1's limits is only noted where they are lifted: %s", (text) => {
    expect(hasDecoration(read(text, { webgl1Limits: false }).entryPoints[0], Essl.Unlimited)).toBe(true);
  });
});

describe('a limit', () => {
  const doubling = Array.from({ length: 30 }, (_, i) => `#define M${i + 1} M${i} M${i}\n`).join('');
  const calls = Array.from({ length: 300 }, (_, i) => `void f${i + 1}() { f${i}(); }`).join('');
  test.each([
    ['parentheses', `int x = ${'('.repeat(1e5)}`, 'limit of 400'],
    ['signs', `int x = ${'- '.repeat(1e5)}`, 'limit of 400'],
    ['a conditional', `#if ${'('.repeat(1e5)}`, 'limit of 400'],
    ['blocks', `void main() ${'{'.repeat(1e5)}`, 'limit of 256'],
    ['else if', `void main() { ${'if (true); else '.repeat(1e4)}`, 'limit of 256'],
    ['arguments of macros', `#define F(x) x\n${'F('.repeat(500)}${')'.repeat(500)}`, 'limit of 400'],
    ['macros that double', `#define M0\n${doubling}M30`, 'limit of 4194304'],
    ['calls', `void f0() {}${calls}`, 'limit of 256'],
    ['comparisons', `#version 300 es\nint a[16000]; void main() { ${'a == a;'.repeat(20)} }`, 'limit of 262144'],
    ['the file', ' '.repeat(2 ** 24 + 1), 'limit of 16 MiB'],
  ])('holds for %s', (_, text, message) => expect(() => read(text)).toThrow(message));
});

describe('the preprocessor', () => {
  function expand(text, options = {}) {
    const { output } = new Preprocessor(text, options);
    const words = [];
    for (let token = output.next(); token.kind !== 'end'; token = output.next()) words.push(token.text);
    return words.join(' ');
  }

  test.each([
    ['#define A A + B\n#define B A\nA', 'A + A'],
    ['#define F(x) x * G\n#define G(x) F(x)\nF(2)(9)', '2 * 9 * G'],
    ['#define F(x) [x]\nF(F(1)) F F(\n(a, b)\n)', '[ [ 1 ] ] F [ ( a , b ) ]'],
    ['#define F (x)\n#define E()\nF E() y', '( x ) y'],
    ['#define A 1\n#define A /* */ 1\n#undef A\nA', 'A'],
    ["#if 0\n/*\n#endif\n*/ '\n#bad\n#elif defined X && X\na\n#elif -7 / 2 == -3 || Y\nb\n#else\nc\n#endif", 'b'],
    ['/* */ # /*\n*/ if 0x10 == 020\na\n#endif', 'a'],
    ['__LINE__\n#line 10 3\n__LINE__ __FILE__\n__LINE__ __VERSION__', '1 10 3 11 100'],
    ['#version 300 es\n__VERS\\\nION__ // a \\\nb', '300'],
    ['a<<=1.e+3f+++.5e-1-1e^^x', 'a <<= 1.e+3f ++ + .5e-1 - 1e ^^ x'],
  ])('%j gives %s', (text, expected) => expect(expand(text)).toBe(expected));

  test('takes macros and a version from its options', () => {
    expect(expand('N F(N) __VERSION__', { version: 300, defines: { N: '2', 'F(x)': '-x' } })).toBe('2 - 2 300');
  });
});

describe('what depends on the device', () => {
  const asking = (macro) => `#ifdef ${macro}\n#error has it\n#endif\nvoid main() {}`;

  test.each([asking('GL_FRAGMENT_PRECISION_HIGH'), asking('GL_EXT_frag_depth'), 'int a[gl_MaxDrawBuffers];'])(
    'is not guessed: %j',
    (text) => expect(() => read(text)).toThrow(DeviceDependent),
  );

  test('can be assumed, or settled', () => {
    expect(() => read(asking('GL_EXT_frag_depth'), { assumesDevice: true })).toThrow('has it');
    expect(() => read(`#version 300 es\n${asking('GL_FRAGMENT_PRECISION_HIGH')}`)).toThrow('has it');
    validate(read(asking('GL_EXT_frag_depth'), { undefines: ['GL_EXT_frag_depth'] }));
  });
});

describe('precision', () => {
  test.each([
    ['high * low', 'fmul', false],
    ['low * 2.0', 'fmul', true],
    ['low * HIGH', 'fmul', false],
    ['low *= high', 'fmul', false],
    ['high = low * low', 'fmul', true],
    ['low < high', 'flt', false],
    ['low < 1.0', 'flt', true],
    ['count + 1', 'iadd', true],
    ['float(count)', 's2f', true],
    ['high + float(on) * 2.0', 'fmul', false],
    ['low + float(on) * 2.0', 'fmul', true],
    ['texture2D(map, vec2(high))', 'sample', true],
  ])('in %s, the %s is relaxed: %s', (expression, name, isRelaxed) => {
    const module = read(`uniform sampler2D map; const highp float HIGH = 2.0;
      highp float high; lowp float low; int count; bool on; void main() { on = bool(${expression}); }`);
    const flags = [];
    walkModule(module, (inst) => inst.op.name === name && flags.push(inst.has(Flag.Relaxed)));
    expect(flags).toEqual([isRelaxed]);
  });

  test('gl_FragCoord has the highest that the shader has', () => {
    const isRelaxed = (text) =>
      someInstruction(
        read(`${text} void main() { gl_FragColor = gl_FragCoord * 2.0; }`).functions[0].body,
        (inst) => inst.op.name === 'fscale' && inst.has(Flag.Relaxed),
      );
    expect(['', 'highp float x;'].map(isRelaxed)).toEqual([true, false]);
  });

  test('a fragment shader that never says highp is marked', () => {
    const isMarked = (text) => hasDecoration(read(`${text} void main() {}`).entryPoints[0], Essl.NoHighp);
    expect(['', 'void f(highp int x) {}', '#version 300 es\n'].map(isMarked)).toEqual([true, false, false]);
  });
});

test('only the functions that main reaches become IR', () => {
  const { functions } = read('void a() {} void b() { a(); } void c() { b(); } void main() { b(); }');
  expect(functions.map(({ name }) => name)).toEqual(['a', 'b', 'main']);
});

test('a case may start with a keyword and a name, as a declaration starts with two names', () => {
  const shader = (start, end) => `#version 300 es
    precision highp float;
    uniform int n;
    out vec4 o;
    float pick(float a) {
      switch (n) {
        case 0: ${start} return a; ${end}
        case 1: ${start} do a *= 2.0; while (a < 0.0); ${end}
      }
      return -a;
    }
    void main() { o = vec4(pick(float(n))); }`;
  expect(printModule(read(shader('', '')))).toBe(printModule(read(shader('{', '}'))));
});
