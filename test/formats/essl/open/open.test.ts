import { describe, expect, test } from 'vitest';
import { optimize } from '../../../../src/index.ts';
import { definitions, expectSameUnder, NEWER, OLDER } from './engines.ts';

const minified = (source, options = {}) => optimize(source, { stage: 'frag', passes: '-Os', minify: true, ...options });
const main = (body, globals = '') => `varying vec2 uv;\n${globals}\nvoid main() {\n${body}\n}\n`;
const TWICE = 'float twice(float value) { return value * 2.0; }';
const defining = (...macros) => macros.map((macro) => ({ before: `${OLDER}#define ${macro}\n` }));

describe('conditionals', () => {
  test('stay where the file does not settle them, and each arm is optimized', () => {
    const body = `float shade = twice(uv.x);
      #if defined(FOG) && defined(OWN) && 2 > 1
        shade += twice(0.25);
      #elif !defined RAIN
        float unused = shade * 3.0;
        shade = twice(shade);
      #endif
      #ifndef OWN
        shade = 77.0;
      #endif
      gl_FragColor = vec4(shade);`;
    const source = main(body, `#define OWN\n${TWICE}\nfloat dead() { return 88.0; }`);
    const engines = [...definitions(['FOG', 'RAIN']), ...definitions(['FOG'], NEWER)];
    const { output, warnings } = expectSameUnder(engines, source);
    expect(output).toMatch(/#ifdef FOG\n.*\.5.*\n#elif !defined\(RAIN\)\n/);
    expect(output).not.toMatch(/twice|dead|OWN|77|88|3\./);
    expect(warnings).toEqual([]);
  });

  test.each([
    ['defined(A) && !defined(B)', 'defined(A)&&!defined(B)'],
    ['defined(OWN) && (defined(A) || defined(B))', '(defined(A)||defined(B))'],
    ['OWN == WANTED || defined(A)', 'OWN==WANTED||defined(A)'],
  ])('keep a form that engines can evaluate themselves: %s', (condition, written) => {
    const source = main(`gl_FragColor = vec4(1.0);\n#if ${condition}\ngl_FragColor.x = uv.x;\n#endif`, '#define OWN 2');
    const { output } = expectSameUnder(definitions(['A', 'B'], `${OLDER}#define WANTED 2\n`), source);
    for (const text of [output, optimize(source, { stage: 'frag' }).output]) expect(text).toContain(`#if ${written}\n`);
  });

  test('that cut a statement are reported by the name of the function', () => {
    const body = 'if (uv.x > 0.0)\n#ifdef A\ndiscard;\n#else\nreturn;\n#endif\nelse gl_FragColor = vec4(1.0);';
    expect(minified(main(body)).warnings).toEqual([
      "partly optimized: the syntax of 'main' cannot be followed, so all that is in sight there stays",
    ]);
  });

  test('are settled by the options', () => {
    const source = main('#ifdef FOG\ngl_FragColor = vec4(FOG);\n#else\ngl_FragColor = vec4(7.5);\n#endif');
    expect(minified(source, { defines: { FOG: '2.5' } }).output).toMatch(/^[^#]*2\.5[^#]*$/);
    expect(minified(source, { undefines: ['FOG'] }).output).toMatch(/^[^#]*7\.5[^#]*$/);
  });

  test('on the device stay in a final text, whose other conditionals go', () => {
    const precision =
      '#ifdef GL_FRAGMENT_PRECISION_HIGH\nprecision highp float;\n#else\nprecision mediump float;\n#endif\n';
    const source = precision + main('#ifdef FOG\ndiscard;\n#endif\ngl_FragColor = vec4(twice(uv.x));', TWICE);
    const { output } = expectSameUnder([{ before: '' }], source, { final: true });
    expect(output.slice(0, precision.length)).toBe(precision);
    expect(output.slice(precision.length)).not.toMatch(/#|twice|discard|highp|mediump/);
    expect(() => minified(source.replace('uv.x', 'lost'), { final: true })).toThrow("'lost' is not declared");
  });

  test('see a guard as met the second time', () => {
    const guarded = `#ifndef HAS_TWICE\n#define HAS_TWICE\n${TWICE}\n#endif\n`;
    const own = { before: `${OLDER}#define HAS_TWICE\nfloat twice(float x) { return x + 1.0; }\n` };
    const { output } = expectSameUnder([{}, own], main('gl_FragColor = vec4(twice(uv.x));', guarded + guarded));
    expect(output.match(/#ifndef/g)).toHaveLength(1);
  });

  test.each([
    ['within an expression', 'gl_FragColor = vec4(uv.x\n#ifdef A\n+ twice(uv.y)\n#endif\n);'],
    [
      'around an else',
      'float s = 1.0;\nif (uv.x > 0.5) s = 2.0;\n#ifdef A\nelse s = twice(s);\n#endif\ngl_FragColor = vec4(s);',
    ],
    ['around a header', 'float s = 1.0;\n#ifdef A\nif (uv.x > 0.5)\n#endif\ns = twice(uv.y);\ngl_FragColor = vec4(s);'],
    ['around a brace', '#ifdef A\nif (uv.x > 0.5) {\n#else\n{\n#endif\ngl_FragColor = vec4(twice(uv.y)); }'],
    [
      'around a variable that hides another',
      'float s = 1.0; {\n#ifdef A\nfloat s = 2.0;\n#endif\ns = twice(s); } gl_FragColor = vec4(s);',
    ],
    [
      'that give a variable two types',
      '#ifdef A\nvec2 s = uv;\n#else\nfloat s = uv.x;\n#endif\ns *= twice(uv.y); gl_FragColor = vec4(s, s, uv);'.replace(
        'vec4(s, s, uv)',
        'vec4(uv * s, uv)',
      ),
    ],
    [
      'that return',
      'gl_FragColor = vec4(uv, uv);\n#ifdef A\ngl_FragColor.x = twice(uv.y); return;\n#endif\ngl_FragColor.y = twice(gl_FragColor.x);',
    ],
  ])('%s', (_, body) => {
    expectSameUnder(definitions(['A']), main(body, TWICE));
  });
});

describe('a name that the file does not declare', () => {
  test('may be a macro that sees all in sight, and no more', () => {
    const globals = `#define SCALE 3.0\n${TWICE}\nfloat other() { float hidden = uv.y; return hidden * hidden; }`;
    const source = main(
      'float near = uv.x + 1.0;\nfloat shade = EASE;\nfloat later = shade * shade;\ngl_FragColor = vec4(later);',
      globals,
    );
    const { output, warnings } = expectSameUnder(defining('EASE twice(near) * SCALE', 'EASE other()'), source);
    expect(output).not.toMatch(/hidden|later/);
    expect(warnings).toEqual([expect.stringContaining("'EASE'")]);
  });

  test('is not confused with a new name', () => {
    const body =
      'vec2 wave = sin(uv * 3.0);\n#ifdef A\nwave.x = 1.0;\n#endif\nfloat ripple = dot(wave, uv);\ngl_FragColor = vec4(ripple, ripple * ripple, wave);';
    const before = OLDER + [...'abcdefghijklmnopqrst'].map((letter) => `#define ${letter} 1\n`).join('');
    expectSameUnder([{ before: before.replace(/#define [abgrst] 1\n/g, '') }], main(body));
  });

  test('may have a default that the engine overrides', () => {
    const source = main(
      'float sum = 0.0;\nfor (int i = 0; i < STEPS; i++) sum += twice(row[i]);\ngl_FragColor = vec4(sum);',
      `#ifndef STEPS\n#define STEPS 2\n#endif\nuniform float row[4];\n${TWICE}`,
    );
    expectSameUnder([{}, ...defining('STEPS 4')], source);
  });

  test.each(['float s; s NOTHING = twice(uv.x);', 'float NOTHING s = twice(uv.x);'])('may be empty, in %s', (body) => {
    expectSameUnder(defining('NOTHING'), main(`${body}\ngl_FragColor = vec4(s);`, TWICE));
  });

  test('may be a function that calls one further down', () => {
    const before = `${OLDER}float twice(float x);\nfloat march(float x) { return twice(x); }\n`;
    expectSameUnder([{ before }], main('gl_FragColor = vec4(march(uv.x));') + TWICE);
  });

  test('may be a function whose body comes later', () => {
    const after = 'float field(float x) { return twice(x); }';
    expectSameUnder([{ after }], main('gl_FragColor = vec4(field(uv.x));', `${TWICE}\nfloat field(float x);`));
  });
});

describe('a chunk', () => {
  const chunks = {
    finish: 'gl_FragColor = vec4(transformed * GAIN);',
    shadow: 'float level = 5.0;\n#undef GAIN\n#define GAIN 9.0',
  };
  const globals = `#define GAIN 3.0\nconst float level = 1.0;\n${TWICE}`;

  test('keeps all that it could see, or with its text all that it does', () => {
    const source = main('float transformed = twice(uv.x), spare = 66.0;\n#include <finish>', globals);
    expect(expectSameUnder([{ chunks }], source).output).toMatch(/twice[\s\S]*spare/);
    expect(expectSameUnder([{ chunks }], source, { chunks }).output).not.toMatch(/twice|spare|level/);
  });

  test.each([[undefined], [chunks]])('may hide a global and change a macro', (known) => {
    const source = main('#include <shadow>\ngl_FragColor = vec4(twice(level), GAIN, uv);', globals);
    expectSameUnder([{ chunks }], source, { chunks: known });
  });

  test('sees what -D defines, which the engine may define too', () => {
    const { output } = minified(main('#include <finish>'), { defines: { GAIN: 2 } });
    expect(output).toMatch(/^#ifndef GAIN\n#define GAIN 2\n#endif\n/);
  });

  test("and three.js's loops keep the form that it looks for", () => {
    const loop =
      '#pragma unroll_loop_start\nfor (int i = 0; i < 2; i++) { sum += row[i] * 1.0; }\n#pragma unroll_loop_end';
    const { output } = minified(main(`float sum = 0.0;\n${loop}\ngl_FragColor = vec4(sum);`, 'uniform float row[2];'));
    expect(output).toContain(
      '#pragma unroll_loop_start\nfor(int i=0;i<2;i++){sum+=row[i]*1.;}\n#pragma unroll_loop_end\n',
    );
  });
});

describe('a run of statements', () => {
  test.each([
    [
      'returns early',
      'float f(float x) {\n#ifdef A\nx += 1.0;\n#endif\nif (x > 0.5) return twice(x); x = sin(x); return twice(x) + x; }',
    ],
    [
      'writes a parameter',
      'void g(inout float x, out float y) {\n#ifdef A\nx += 1.0;\n#endif\ny = twice(x); if (y > 1.0) x = y; } float f(float x) { float y; g(x, y); return x + y; }',
    ],
    [
      'is in a loop that it leaves',
      'float f(float x) { for (int i = 0; i < 3; i++) {\n#ifdef A\nx += 1.0;\n#endif\nx = twice(x); if (x > 2.0) break; x = twice(x) - 1.0; } return x; }',
    ],
    [
      'hides a global that a helper reads',
      'float h() { return uv.y; } float f(float x) { vec2 uv = vec2(x);\n#ifdef A\nuv += 1.0;\n#endif\nreturn h() + uv.x; }',
    ],
    [
      'hides a function that a helper calls',
      'float h(float x) { return step(0.5, x); } float f(float step) {\n#ifdef A\nstep += 1.0;\n#endif\nreturn h(step); }',
    ],
    [
      'declares a name that it first reads',
      'float g; float f(float x) { g = x;\n#ifdef A\ng += 1.0;\n#endif\nfloat g = twice(g);\n#ifdef A\ng += 1.0;\n#endif\nreturn g; }',
    ],
    [
      'declares a struct and a constant',
      'struct P { float a, b; }; float f(float x) { const float K = 2.0; P p = P(x, twice(K));\n#ifdef A\np.a += K;\n#endif\np.b *= K; return p.a + p.b; }',
    ],
  ])('that %s', (_, helpers) => {
    expectSameUnder(definitions(['A']), main('gl_FragColor = vec4(f(uv.x));', `${TWICE}\n${helpers}`));
  });
});

describe('with no #version', () => {
  test("WebGL 1's limits are no ground to refuse a text, and its spellings stay", () => {
    const body = 'float x = uv.x; while (x < 4.0 && x > 0.1) x = twice(x);\ngl_FragColor = texture2D(map, vec2(x));';
    const source = main(body, `uniform sampler2D map;\n${TWICE}`);
    expect(expectSameUnder([{ before: NEWER }], source).output).not.toContain('twice');
    expect(() => minified(OLDER + source, { final: true })).toThrow();
  });

  test.each([
    ['texture2D', OLDER],
    ['texture', `${OLDER}#define texture texture2D\n`],
  ])('%s works in both versions', (name, before) => {
    const source = main(`gl_FragColor = ${name}(map, uv * twice(2.0));`, `uniform sampler2D map;\n${TWICE}`);
    expect(expectSameUnder([{ before }, { before: NEWER }], source).output).not.toContain('twice');
  });
});

test('what raises the precision of a sampler stays, and nothing names a precision that the engine chooses', () => {
  const body =
    'vec4 texel = texture2D(map, uv);\ngl_FragColor = texel * 3.0 + twice(1.0);\ngl_FragColor.x = twice(gl_FragColor.y);';
  const { output } = expectSameUnder(
    [{}, { before: 'precision mediump float;\n' }],
    main(body, `uniform sampler2D map;\n${TWICE}`),
  );
  expect(output).not.toMatch(/twice|lowp|mediump|highp/);
});

test('a helper that stays does not mention the parameter that it was given', () => {
  const tap =
    'vec4 tap(sampler2D image, float x) { return sin(texture2D(image, uv * x + cos(uv.yx * x))) * exp(-x * uv.x); }';
  const taps = [1, 2, 3, 4, 5, 6].map((index) => `tap(image, uv.y + ${index}.5)`).join(' + ');
  const blur = `vec4 blur(sampler2D image) {\n#ifdef A\ndiscard;\n#endif\nreturn ${taps};\n}`;
  expectSameUnder([{}], main('gl_FragColor = blur(map);', `uniform sampler2D map;\n${tap}\n${blur}`));
});

test('no variable is made where floats may have no default, or where it would lower gl_FragCoord', () => {
  const body =
    'void main() { gl_FragColor = vec4(sin(gl_FragCoord.z / gl_FragCoord.w), sin(gl_FragCoord.z / gl_FragCoord.w), 0.0, 1.0); }';
  const bare = `void main() { gl_FragColor = vec4(sin(gl_PointCoord.x + 1.0), 2.0 * sin(gl_PointCoord.x + 1.0), 0.0, 1.0); }`;
  expectSameUnder([{ before: '' }], bare);
  expectSameUnder([{ before: NEWER }], `precision mediump float;\n${body}`);
});

test('a prelude is known, and left out', () => {
  const prelude = `${OLDER}#define GAIN 3.0\nuniform float time;\n`;
  const source = main('gl_FragColor = vec4(twice(GAIN) * time);', TWICE);
  for (const final of [false, true]) {
    const { output, warnings } = expectSameUnder([{ before: prelude }], source, { prelude, final });
    expect(output).not.toMatch(/twice|uniform|precision|GAIN/);
    expect(warnings).toEqual([]);
  }
});

test('a piece keeps all that it declares, and its line breaks', () => {
  const piece = `// Helpers.\n#define GAIN 3.0\n${TWICE}\nfloat four(float x) { return twice(twice(x)); }\n`;
  const after = '#define USED\nvarying vec2 uv; void main() { gl_FragColor = vec4(four(uv.x), twice(GAIN), uv); }';
  expectSameUnder([{ before: 'precision highp float;', after }], piece);
  expect(minified('vec3 tint = colour.rgb * 0.50; // For main.\nif (dark) tint *= tint;').output).toBe(
    'vec3 tint=colour.rgb*.5;if(dark)tint*=tint;',
  );
});

test('an error is one only if no other text could mend it', () => {
  expect(() => minified(main('float x = 1;'))).toThrow(/^4:\d+: /);
  expect(() => minified(main('float x = 1.0\nfloat y;'))).toThrow(/^5:1: /);
  for (const body of ['PRECISION float x = 1.0;', 'float x = %GAIN%;', 'float x = $gain;', 'LOOP(3) { discard; }'])
    expect(minified(main(body)).warnings).toHaveLength(1);
});
