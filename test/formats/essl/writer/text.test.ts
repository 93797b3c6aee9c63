import { describe, expect, test } from 'vitest';
import { readEssl } from '../../../../src/formats/essl/reader/read.ts';
import { optimize } from '../../../../src/index.ts';
import { mainOf, written } from './written.ts';

const SMALL = { passes: '-Os', minify: true };
const NONE = { passes: '' };

const in100 = (body: string, globals = '') =>
  `precision highp float; uniform float u; uniform vec4 w[4]; varying vec2 uv; ${globals} void main() { ${body} }`;
const in300 = (body: string, globals = '') =>
  `#version 300 es
  precision highp float; precision highp int; uniform float u; uniform int n; in vec2 uv; out vec4 o; ${globals}
  void main() { ${body} }`;

test('is readable by default, and keeps the names of the source', () => {
  const input = `
    precision mediump float;
    uniform vec3 light, unused;
    varying vec3 normal;
    float lit(vec3 n) { return max(dot(n, light), 0.0); }
    void main() {
      float shade = lit(normalize(normal)) * (1.0 + 1.0);
      gl_FragColor = vec4(shade, shade * shade, 0.0, 1.0);
    }`;
  expect(written(input)).toBe(`precision mediump float;

uniform vec3 light;
varying vec3 normal;

void main() {
  float shade = max(dot(normalize(normal), light), 0.0) * 2.0;
  gl_FragColor = vec4(shade, shade * shade, 0.0, 1.0);
}
`);
});

describe('expressions', () => {
  test.each([
    ['u - (uv.x - uv.y)', 'u-(uv.x-uv.y)'],
    ['u * (uv.x * uv.y)', 'uv.x*uv.y*u'],
    ['u / (uv.x * uv.y)', 'u/(uv.x*uv.y)'],
    ['u - -uv.x', 'u- -uv.x'],
    ['mat2(mat3(uv, u, u, uv, uv, u)) * uv, uv', 'mat2(uv,u,uv.x)*uv,uv'],
    ['u * 1e-9', 'u*1e-9'],
    ['u * 0.1 + 1000.0', 'u*.1+1e3'],
    ['u * 3.4028234e38', 'u*3402823466e29'],
    ['u * (u < 0.5 ? 1.0 : 0.0)', 'u*float(u<.5)'],
    ['uv == vec2(u) ? u : 2.0', 'uv==vec2(u)?u:2.'],
    ['clamp(uv, vec2(0.0), vec2(u)), 0.0, 1.0', 'clamp(uv,0.,u),0,1'],
    ['(mat2(m) * u + mat2(m)) * uv, uv', '(mat2(m)*u+mat2(m))*uv,uv'],
  ])('%s', (source, text) => {
    expect(
      mainOf(written(in100(`gl_FragColor = vec4(${source});`, 'uniform mat3 m;'), { ...NONE, minify: true })),
    ).toBe(`gl_FragColor=vec4(${text});`);
  });

  test('an infinity has no literal', () => {
    const body = 'vec4(u < 1e38 * 100.0 ? 1e38 * 100.0 : u)';
    expect(written(in100(`gl_FragColor = ${body};`), NONE)).toContain('1. / 0.');
    expect(written(in300(`o = ${body};`), NONE)).toContain('uintBitsToFloat(0x7f800000u)');
  });

  test('an index or a divisor that has become a bad constant is one that browsers take', () => {
    const output = written(
      in300('int k = 7, z = 0; o = vec4(u > 9.0 ? w[k] + float(n / z) : u);', 'uniform float w[4];'),
      SMALL,
    );
    expect(output).not.toMatch(/w\[7]|\/0/);
  });

  test('a texture read that all invocations made stays out of a conditional operand', () => {
    const sampler = 'uniform highp sampler2D s;';
    expect(
      mainOf(written(in100('vec4 t = texture2D(s, uv); gl_FragColor = uv.x > u ? t : w[0];', sampler), SMALL)),
    ).toMatch(/^vec4 \w=texture2D\(s,uv\);/);
    const guarded = 'if (uv.x > u) gl_FragColor = texture2D(s, uv); else gl_FragColor = w[0];';
    expect(mainOf(written(in100(guarded, sampler), SMALL))).toBe('gl_FragColor=u<uv.x?texture2D(s,uv):w[0];');
  });

  test.each([
    ['textureProj(shadow, vec4(uv, u, 2.0))', 'textureProj(shadow,vec4(uv,u,2))'],
    ['textureOffset(s, uv, ivec2(1, -2), u)', 'textureOffset(s,uv,ivec2(1,-2),u)'],
    ['textureGrad(s, uv, uv, uv.yx)', 'textureGrad(s,uv,uv,uv.yx)'],
    ['texelFetch(s, ivec2(uv), n)', 'texelFetch(s,ivec2(uv),n)'],
  ])('%s', (source, text) => {
    const samplers = 'uniform highp sampler2D s; uniform highp sampler2DShadow shadow;';
    expect(written(in300(`o = vec4(${source});`, samplers), SMALL)).toContain(text);
  });
});

describe('what a browser would fold to zero', () => {
  // `verify` has no verdict on an undefined result, so the output is only read again.
  const minified = (input: string, options = {}) => {
    const { output } = optimize(input, { file: 'a.frag', final: true, ...SMALL, ...options });
    readEssl(output, { stage: 'Fragment' });
    return output;
  };
  const through = (type: string, call: string, value: string) =>
    in300(`o = vec4(f(${value})) * u;`, `vec4 f(${type} x) { return vec4(${call}); }`);

  test.each([
    ['float', 'smoothstep(1.0, 0.0, x)', '0.3', /float (\w)=\.3;.*smoothstep\(1\.,0\.,\1\)/],
    ['float', 'pow(x, 3.5)', '-2.0', /float (\w)=-2\.;.*pow\(\1,3\.5\)/],
    ['float', 'clamp(x, 1.0, 0.0)', '0.5', /clamp\([a-z],1\.,0\.\)/],
    ['float', 'atan(x, x)', '0.0', /atan\([a-z],0\.\)/],
    ['float', 'log(x)', '0.0', /log\([a-z]\)/],
    ['float', 'uint(x)', '-1.0', /float (\w)=-1\.;.*uint\(\1\)/],
    ['int', '1 << x', '40', /int (\w)=40;.*1<<\1/],
    ['vec4', 'sqrt(x)', 'vec4(1, 4, -1, 9)', /sqrt\([a-z]\)/],
  ])('%s x in %s', (type, call, value, expected) => {
    for (const final of [true, false]) expect(minified(through(type, call, value), { final })).toMatch(expected);
  });

  test('an operand that is a constant expression only as written', () => {
    const body = 'float x = 0.1; gl_FragColor = vec4(smoothstep(1.0, 0.0, x + x));';
    expect(minified(in100(body), NONE)).toMatch(/float (\w)=\.1\+\.1[;,].*\(1\.,0\.,\1\)/);
  });

  test('an index in WebGL 1 keeps its loop', () => {
    const body = 'for (int i = 0; i < 2; i++) gl_FragColor += w[int(smoothstep(2.0, 0.0, float(i)) * 3.0)];';
    expect(minified(in100(body), { passes: '-O' })).toMatch(/smoothstep\(2\.,0\.,float\(\w\)\)/);
  });
});

describe("a derivative's operand", () => {
  const hoisting = (rest: string, options: object) =>
    mainOf(
      written(
        in100(`vec2 q = uv * uv + 1.0; vec4 c = w[0]; ${rest} gl_FragColor = c;`, 'uniform sampler2D t;'),
        options,
      ),
    );

  test.each([
    ['a branch', 'if (uv.y > 0.5) { c = texture2D(t, q); for (int i = 0; i < 20; i++) c = sin(c); }'],
    ['a branch, through a swizzle', 'if (uv.y > 0.5) { c = texture2D(t, q.yx); if (c.x > u) discard; }'],
    ['a conditional operator', 'c = uv.y > 0.5 ? texture2D(t, q) : c;'],
    ['a discard', 'if (uv.y > 0.5) discard; c = texture2D(t, q);'],
    ['a return', 'if (uv.y > 0.5) return; c = texture2D(t, q);'],
  ])('stays before %s', (_, rest) => {
    for (const options of [SMALL, { minify: true }, { ...NONE, minify: true }])
      expect(hoisting(rest, options)).toMatch(/^[^?]*uv\*uv\+1\.[;,].*(if\(.*\.5|\?).*texture2D\(t,\w(\.yx)?\)/);
  });

  test('needs no variable after a loop that all invocations leave', () => {
    const rest = 'for (int i = 0; i < 20; i++) c = sin(c); c += texture2D(t, q);';
    expect(hoisting(rest, { ...NONE, minify: true })).toContain('texture2D(t,uv*uv+1.)');
  });
});

test('an output is not indexed at run time, where the source indexed a copy', () => {
  const body = 'for (int i = 0; i < n; i++) { vec4 copy = o; o.x = copy[n & 3] + u; }';
  expect(written(in300(body))).toContain('o.xyzw[');
});

describe('cases that fall through', () => {
  const switching = (cases: string) =>
    mainOf(written(in300(`float a = u; switch (n & 7) { ${cases} } o = vec4(a);`), SMALL));

  test('become one, with tests of the selector', () => {
    expect(switching('case 0: a = sin(a); case 1: a = cos(a); case 2: a *= 2.0;')).toMatch(
      /{case 0:case 1:case 2:(?=.*==0)(?=.*!=2)/,
    );
  });

  test.each([
    'default: a += 1.0; case 1: a *= 3.0; case 2: a -= 5.0;',
    'case 0: case 5: a += 1.0; default: a *= 3.0; case 2: case 3: a -= 5.0;',
    'case 0: a += 1.0; case 1: if (uv.x > 0.0) break; a *= 3.0; default: a -= 5.0;',
    'case 0: a += 1.0; case 1: a *= 3.0; break; case 2: a = 7.0; break; case 3: a -= 5.0; case 4: a *= a; case 5: a++; case 6: a *= 9.0;',
  ])('%s', (cases) => {
    expect(switching(cases).match(/switch|uint/g)).toEqual(['switch']);
  });
});

test('a select of boolean vectors is no mix', () => {
  const body = 'bvec2 a = lessThan(uv, vec2(u)), b = lessThan(uv.yx, vec2(u)), c = equal(uv, vec2(u));';
  const choice = 'o = vec4(bvec2(c.x ? a.x : b.x, c.y ? a.y : b.y), bvec2(a.x ? true : false, a.y ? true : false));';
  for (const passes of ['-O', '-Os']) expect(written(in300(body + choice), { passes })).not.toContain('mix');
});

describe("WebGL 1's limits", () => {
  test('a loop keeps its header, and an index is made of the counter', () => {
    const body =
      'vec4 sum = vec4(0); for (int i = 0; i < 40; i++) { int j = i / 10; if (sum.x > u) break; sum += w[i / 10] * float(j) + w[3 - i / 10]; } gl_FragColor = sum;';
    expect(written(in100(body))).toMatch(/for \(int i = 0; i < 40; i\+\+\) {.*w\[i \/ 10\].*w\[3 - i \/ 10\]/s);
  });

  test('a counter that is read after its loop gets a variable of its own', () => {
    const search =
      'float find() { float last = 0.0; for (float x = 0.0; x < 50.0; x += 0.5) { if (x * x > u) return x; last = x; } return -last; }';
    expect(written(in100('gl_FragColor = vec4(find());', search))).toContain('for (float x = 0.0; x < 50.0; x += 0.5)');
  });

  test('early returns become ifs, and no loop or switch', () => {
    const pick =
      'float pick(float x) { if (u > 0.0) { if (x > 1.0) return 1.0; x *= u; } if (x < 0.0) { if (u > 3.0) return 2.0; x += u; } return sin(x); }';
    expect(written(in100('gl_FragColor = vec4(pick(uv.x));', pick))).not.toMatch(/for \(|switch|pick/);
  });

  test('an array is copied by elements', () => {
    const change = 'float change(float a[2]) { for (int i = 0; i < 2; i++) a[i] *= u; return a[0] + a[1]; }';
    const output = written(
      in100('float a[2]; a[0] = uv.x; a[1] = uv.y; gl_FragColor = vec4(change(a), a[0], 0, 0);', change),
      NONE,
    );
    expect(output).toMatch(/\[1\] = \w+\[1\];/);
  });

  test('a choice by lanes has no mix', () => {
    expect(written(in100('gl_FragColor = vec4(uv.x < u ? uv.x : 2.0, uv.y < u ? uv.y : 3.0, 0, 0);'))).not.toContain(
      'mix',
    );
  });
});

describe('loops of 3.00', () => {
  test('the counter is the result', () => {
    const output = written(in300('int i; for (i = 0; i < n; i++) if (sin(float(i)) > u) break; o = vec4(i);'), SMALL);
    expect(mainOf(output)).toMatch(/int (\w)=0;for\(;\1<n;\1\+\+\)if\(.*\)break;o=vec4\(\1\);$/);
  });

  test.each([
    'do { o += texture(s, uv * x); x *= 0.5; } while (x > 1.0);',
    'while (sin(x) * sin(x) < 0.5) { o += texture(s, uv * sin(x)); x += 1.0; }',
    'for (int i = 0; i < n; i++) { if (x > 2.0) { x = 0.0; continue; } o += texture(s, uv * x); x += u; }',
  ])('one that reads a texture has no jump: %s', (loop) => {
    expect(written(in300(`float x = min(u, 9.0); ${loop}`, 'uniform highp sampler2D s;'))).not.toMatch(
      /break|continue/,
    );
  });
});

describe('the interface', () => {
  test('of a vertex shader', () => {
    const input = `#version 300 es
      struct Light { mediump vec3 colour; float power; };
      uniform Light lights[2];
      layout(std140) uniform Camera { layout(row_major) mat4 view; mat4 lens; };
      uniform Unused { vec4 spare; } instance;
      layout(location = 3) in vec4 position;
      flat out int index;
      centroid out mediump vec3 colour;
      out vec2 neverWritten;
      invariant gl_Position;
      void main() { index = gl_VertexID; colour = lights[1].colour; gl_Position = view * position; }`;
    const output = written(input, SMALL, 'a.vert');
    for (const part of [
      'struct Light{mediump vec3 colour;float power;};',
      'uniform Light lights[2];',
      'uniform Camera{layout(row_major)mat4 view;mat4 lens;};',
      'uniform Unused{vec4 spare;}',
      'layout(location=3)in vec4 position;',
      'flat out int index;',
      'centroid out mediump vec3 colour;',
      'out vec2 neverWritten;',
      'invariant gl_Position;',
    ])
      expect(output).toContain(part);
  });

  test('keeps an extension that is used or required', () => {
    const header = '#extension GL_OES_standard_derivatives : enable\n#extension GL_EXT_shader_texture_lod : require\n';
    expect(written(header + in100('gl_FragColor = vec4(dFdx(uv.x));'))).toContain('GL_OES_standard_derivatives');
    expect(written(header + in100('gl_FragColor = vec4(u);')).match(/GL_\w+/g)).toEqual(['GL_EXT_shader_texture_lod']);
  });

  test('keeps a store to the colour', () => {
    expect(mainOf(written(in100('if (false) gl_FragColor = vec4(u);'), SMALL))).toBe('gl_FragColor=vec4(0);');
  });

  test('keeps a name that only 3.00 reserves', () => {
    expect(written(in100('gl_FragColor = texture2D(texture, uv);', 'uniform sampler2D texture;'), SMALL)).toContain(
      'texture2D(texture,uv)',
    );
  });
});

describe('minified', () => {
  test('a dead variable takes the place of a new one', () => {
    const body = 'float a = sin(u); float b = a * cos(a); float c = b + cos(b); gl_FragColor = vec4(c * c);';
    expect(mainOf(written(in100(body), SMALL))).toMatch(/^float (\w)=sin\(u\);\1\*=cos\(\1\);\1\+=cos\(\1\);/);
  });

  test('an else stays with its own if', () => {
    const body = 'gl_FragColor = w[0]; if (u > 0.0) { if (uv.x > 0.0) discard; } else if (uv.y > 1.0) discard;';
    expect(mainOf(written(in100(body), { ...NONE, minify: true }))).toContain('{if(uv.x>0.)discard;}else if');
  });
});

test('only a WebGL shader is written as GLSL', () => {
  expect(() => optimize('@fragment fn main() {}', { file: 'a.wgsl', to: 'glsl' })).toThrow(/WebGL/);
});

test('starts an array with the constants that fill it', () => {
  const filled = (stores) =>
    mainOf(
      written(
        `#version 300 es
        precision highp float; uniform int i; out vec4 color;
        void main() { float v[2]; ${stores} v[i & 1] += 1.0; color = vec4(v[0], v[1], 0, 1); }`,
        { minify: true },
      ),
    );
  expect(filled('v[0] = 2.0; v[1] = 3.0;')).toContain('float[2](2.,3.)');
  expect(filled('v[1] = 3.0;')).toContain('[1]=3.');
});

test.each(['v[0] = tint; v[1] = tint.wzyx;', 'v[1] = tint;'])(
  'leaves the zeros of an array to WebGL, before %s',
  (stores) => {
    const source = `#version 300 es
    precision highp float; uniform int i; uniform vec4 tint; out vec4 color;
    void main() {
      for (int turn = 0; turn < (i & 3); turn++) { vec4 v[2]; ${stores} v[i & 1].x += 1.0; color += v[0] * v[1]; }
    }`;
    expect(mainOf(written(source, { minify: true }))).toMatch(/vec4 \w\[2\];/);
  },
);

test("a loop's step may pass a local to a function that discards", () => {
  written(`#version 300 es
    precision highp float; in vec4 v; out vec4 color;
    void advance(inout int i) { if (float(i) > v.y) discard; i++; }
    void main() { for (int i = 0; i < int(v.x); advance(i)) color += v.z; }`);
});
