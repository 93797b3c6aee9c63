import { createHash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { leftoverWarnings } from '../../src/compile/compile.ts';
import { FULL_KIT } from '../../src/compile/kits/full.ts';
import { planFor } from '../../src/compile/plan.ts';
import { checkOutput } from '../../src/compile/self-check.ts';
import { readSpirv } from '../../src/formats/spirv/index.ts';
import { optimize } from '../../src/index.ts';
import { TARGET_NAMES } from '../../src/targets/index.ts';
import { instructionsOf } from '../lowerings/portable.ts';
import { lower, shader } from './support.ts';

const MIXED = shader(
  'frag',
  `layout(location = 0) in vec4 a;
  layout(location = 1) flat in ivec2 n;
  layout(location = 0) out vec4 color;
  layout(binding = 0) uniform U { mat4 m; vec4 table[4]; };
  layout(binding = 1) uniform sampler2D t;
  layout(binding = 2) buffer B { int results[]; };
  vec4 shade(vec4 v) { if (v.w < 0) return v; return mix(m * v, table[n.x & 3], a.w); }
  void main() {
    color = shade(a) + pow(abs(a.x) + 1, 2.5) / (abs(a.y) + 1) + textureProj(t, a.xyz) + textureGather(t, a.xy);
    color.x += sin(a.z) + fract(a.y);
    results[n.x] = n.x / ((n.y & 255) + 1) + bitCount(n.y) + bitfieldExtract(n.x, 3, 5);
  }`,
);

const WATCHED = ['bit_count', 'fdiv', 'fma', 'fmix', 'fract', 'gather', 'pow', 'sample_proj', 'sdiv'];

/** Which of `WATCHED` each GPU has. */
const KEPT = {
  gallium: 'bit_count fdiv fract gather pow sample_proj sdiv',
  v3d: 'gather',
  intel: 'bit_count fma fmix fract gather pow sdiv',
  a3xx: 'bit_count fma sample_proj',
  a4xx: 'bit_count fma',
  a5xx: 'bit_count fma gather',
  a6xx: 'bit_count fma gather',
  agx: 'bit_count fma gather',
  radeonsi: 'bit_count fma fract gather',
  llvmpipe: 'bit_count fdiv fract gather pow sdiv',
  radv: 'bit_count fma fract gather',
};

const kept = (ops) => WATCHED.filter((name) => ops.includes(name)).join(' ');
const hasVectorArithmetic = (module) => instructionsOf(module).some(({ op, type }) => op.lanewise && type.lanes > 1);

test.each(TARGET_NAMES)('%s leaves scalar code with only the ops that it has', (target) => {
  const { ops, module } = lower(MIXED, { target });
  expect(kept(ops)).toBe(KEPT[target]);
  expect(hasVectorArithmetic(module)).toBe(false);
  expect(ops).not.toContain('call');
  expect(ops.includes('store_output')).toBe(target !== 'gallium');
});

test.each([
  ['v3d', 'fsign iabs'],
  ['agx', 'sqrt'],
  ['a6xx', 'sqrt find_lsb sfind_msb fsign iabs'],
])('%s keeps of the roots, signs and searches for bits only %s', (target, expected) => {
  const input = shader(
    'comp',
    `layout(binding = 0) buffer B { float x, y; int i, j, k; };
    void main() { x = sqrt(x) + sqrt(max(y, 0)); y = sign(y); i = findLSB(i); j = findMSB(j); k = abs(k); }`,
  );
  const { ops } = lower(input, { target });
  expect(['sqrt', 'find_lsb', 'sfind_msb', 'fsign', 'iabs'].filter((name) => ops.includes(name)).join(' ')).toBe(
    expected,
  );
});

test.each(TARGET_NAMES)('%s folds a table of constants that unrolling has freed', (target) => {
  const input = shader(
    'frag',
    `layout(location = 0) in vec4 a; layout(location = 0) out float c;
    void main() { float w[3] = float[](2, 0, 3); c = 0; for (int i = 0; i < 3; i++) c += w[i] * a[i]; }`,
  );
  const { module, ops } = lower(input, { target });
  expect(ops).not.toContain('loop');
  expect(
    instructionsOf(module).filter(({ op, operands }) => op.name === 'load' && operands[0].type.mode !== 'in'),
  ).toEqual([]);
});

test('what a pipeline should have lowered is reported', () => {
  const [warning] = leftoverWarnings(readSpirv(MIXED), planFor(FULL_KIT, { target: 'v3d' }));
  expect(warning).toMatch(/^not lowered for VideoCore VI: /);
  const names = warning.split(/[:,] /);
  for (const name of ['call', 'load', 'fadd', 'fdiv', 'fmix', 'sdiv', 'sample_proj']) expect(names).toContain(name);
  expect(names).not.toContain('gather');
});

test("precise code gets the GPU's own division, but keeps the order of its sums", () => {
  const kernel = (value) =>
    shader(
      'comp',
      `layout(binding = 0) buffer B { float a, b, c, r; }; void main() { precise float v = ${value}; r = v; }`,
    );
  expect(lower(kernel('a / b'), { target: 'v3d' }).ops).toContain('rcp');
  const reordered = optimize(kernel('a + (b + c)'), { target: 'v3d' }).output;
  expect(() => checkOutput(kernel('(a + b) + c'), reordered, planFor(FULL_KIT, { target: 'v3d' }))).toThrow(
    'changed what the shader does',
  );
});

test('the exact float mode leaves a target only the freedom of its hardware', () => {
  expect(lower(MIXED, { target: 'a6xx', floatMode: 'exact' }).ops).not.toContain('fma');
});

test('a skipped lowering leaves its op, and that is no fault', () => {
  expect(lower(MIXED, { target: 'v3d', skipPasses: ['lower-alu'] }).ops).toContain('bit_count');
});

const VERTEX = shader(
  'vert',
  `layout(location = 0) in vec4 p; layout(location = 0) out vec4 a; layout(location = 1) out vec4 b;
  void main() { gl_Position = p * p; a = sqrt(abs(p)); b = vec4(gl_VertexIndex); }`,
);

describe('target options', () => {
  test.each([
    [5, 'bit_count fract gather pow sdiv'],
    [12, 'bit_count fma fract gather sdiv'],
  ])('Intel Gen%d has its own ops', (gen, expected) => {
    expect(kept(lower(MIXED, { target: 'intel', targetOptions: { gen } }).ops)).toBe(expected);
  });

  test("Intel's vec4 mode is for the stages before the rasterizer", () => {
    const options = { target: 'intel', targetOptions: 'gen=7,scalar=false' };
    expect([VERTEX, MIXED].map((input) => hasVectorArithmetic(lower(input, options).module))).toEqual([true, false]);
  });

  test('v3d drops the outputs that the next stage does not read', () => {
    expect(lower(VERTEX, { target: 'v3d' }).ops).toContain('rsqrt');
    expect(lower(VERTEX, { target: 'v3d', targetOptions: { nextStageReads: [0, 15] } }).ops).not.toContain('rsqrt');
  });

  test('Adreno counts vertices from zero before a6xx', () => {
    const isZeroBased = (target) => lower(VERTEX, { target }).output.includes('VertexIndexZeroBased');
    expect(['a5xx', 'a6xx'].map(isZeroBased)).toEqual([true, false]);
  });

  test('gcm takes work out of a loop', () => {
    const input = shader(
      'comp',
      `layout(binding = 0) buffer B { int n; float x; float v[]; };
      void main() { float y = x; for (int i = 0; i < (n & 7); i++) v[i] = floor(y); }`,
    );
    const isHoisted = (gcm) =>
      /floor.*loop/s.test(lower(input, { target: 'a6xx', targetOptions: { gcm } }).output as string);
    expect([0, 1, 2].map(isHoisted)).toEqual([false, true, true]);
  });

  test.each(['gl', 'vulkan'])('agx under %s has no uniform bindings, and keeps helpers from writing', (api) => {
    const { ops, output } = lower(MIXED, { target: 'agx', targetOptions: { api } });
    expect(ops).toEqual(
      expect.arrayContaining(['load_table', 'load_global_constant', api === 'gl' ? 'store_ssbo' : 'store_global']),
    );
    expect(ops.filter((name) => name === 'load_ubo' || name === 'ubo_address')).toEqual([]);
    expect(output).toContain('HelperInvocation');
  });

  test('agx makes the geometry stage that a pipeline lacks', () => {
    const { module, ops } = lower(VERTEX, { target: 'agx', targetOptions: { passthrough: 'lines' } });
    expect(module.entryPoints[0].stage).toBe('Geometry');
    expect(ops.filter((name) => name === 'emit_vertex_with_counter')).toHaveLength(2);
  });

  test('radeonsi makes undefined floats NaN, but for the shaders that are listed', () => {
    const input = shader(
      'frag',
      `layout(location = 0) in float a; layout(location = 0) out vec2 c;
      void main() { float unset; c = vec2(a + unset, a); }`,
    );
    const hash = createHash('sha256').update(input).digest('hex');
    const hasNan = (targetOptions) => optimize(input, { target: 'radeonsi', targetOptions }).output.includes('nan');
    expect(hasNan({})).toBe(true);
    expect(hasNan({ undefToZeroFor: ['a'.repeat(64)] })).toBe(true);
    expect(hasNan({ undefToZeroFor: [hash.toUpperCase()] })).toBe(false);
    expect(hasNan('undefToNan=false')).toBe(false);
  });
});

test('llvmpipe records the facts of the code that is left', () => {
  const facts = (condition) => {
    const input = shader(
      'frag',
      `layout(location = 0) out vec4 c; layout(input_attachment_index = 0, binding = 0) uniform subpassInput s;
      void main() { c = subpassLoad(s); bool no = false; if (${condition}) discard; }`,
    );
    return optimize(input, { target: 'llvmpipe' }).output.match(/@Driver\w+/g);
  };
  expect(facts('c.x < 0')).toEqual(['@DriverUsesDiscard', '@DriverReadsFramebuffer']);
  expect(facts('no')).toEqual(['@DriverReadsFramebuffer']);
});

test('a callee that discards is inlined even from the continuing region of a loop', () => {
  const input = shader(
    'frag',
    `layout(location = 0) in vec4 a; layout(location = 0) out float c;
    int next(int i) { if (a[i & 3] < 0) discard; return i + 1; }
    void main() { c = 0; for (int i = 0; i < min(a.y, 5); i = next(i)) { if (i == 1) continue; c += a.x; if (c > 2) continue; c += 1; } }`,
  );
  expect(lower(input, { target: 'v3d' }).ops).not.toContain('call');
});

test('radv cuts a ray shader at its calls, whatever is live there', () => {
  const input = shader(
    'rgen',
    `#extension GL_EXT_ray_tracing : require
    #extension GL_EXT_ray_query : require
    layout(binding = 0) buffer B { uvec2 address; int n; float results[]; };
    layout(location = 0) rayPayloadEXT float light;
    void main() {
      uvec2 at = address;
      float seen[4] = float[](0, 0, 0, 0);
      rayQueryEXT query;
      rayQueryInitializeEXT(query, accelerationStructureEXT(at), 0, 255, vec3(0), 0, vec3(1), 1);
      for (int i = 0; i < (n & 3); i++) {
        traceRayEXT(accelerationStructureEXT(at), 0, 255, 0, 0, 0, vec3(i), 0, vec3(1), 1, 0);
        seen[i] = light;
      }
      results[0] = rayQueryProceedEXT(query) ? seen[n & 3] : 0;
    }`,
    'vulkan1.2',
  );
  const { ops, module } = lower(input, { target: 'radv' });
  expect(ops).toContain('suspend');
  expect(module.functions).toHaveLength(2);
});

test.each(['radeonsi', 'radv', 'intel'])('%s counts vertices from zero', (target) => {
  expect(lower(VERTEX, { target }).output).toContain('VertexIndexZeroBased');
});

describe('refusals', () => {
  const entry = (stage) => `burnish-ir 1\nentry ${stage} "main" main\nfn main() { return }`;

  test.each([
    ['v3d', '', 'TessellationControl', 'VideoCore VI has no tessellation shaders'],
    ['a3xx', '', 'Geometry', 'Adreno 3xx has no geometry shaders'],
    ['agx', '', 'MeshEXT', 'Apple AGX has no task and mesh shaders'],
    ['intel', 'gen=6', 'GLCompute', 'Intel Gen6 has no compute shaders'],
    ['intel', '', 'MissKHR', 'Intel Gen9 has no ray tracing shaders'],
  ])('%s %s refuses a %s stage that radv takes', (target, targetOptions, stage, message) => {
    const run = () => optimize(entry(stage), { target, targetOptions, file: 'a.bir' });
    expect(run).toThrow(`a.bir: ${message}: entry point 'main' is ${stage}`);
    expect(optimize(entry(stage), { target: 'radv' }).warnings).toEqual([]);
  });

  test('a ray query needs hardware for it', () => {
    const input = shader(
      'comp',
      `#extension GL_EXT_ray_query : require
      layout(binding = 0) uniform accelerationStructureEXT scene;
      void main() { rayQueryEXT q; rayQueryInitializeEXT(q, scene, 0, 255, vec3(0), 0, vec3(1), 1); }`,
      'vulkan1.2',
    );
    expect(() => optimize(input, { target: 'a6xx' })).toThrow('Adreno 6xx has no ray queries');
    expect(optimize(input, { target: 'intel', targetOptions: 'gen=12.5' }).output).toContain('OpRayQueryInitializeKHR');
  });

  test.each([
    [{ target: 'radeon' }, "unknown target 'radeon'; did you mean radeonsi?"],
    [{ target: 'intel', targetOptions: { gem: 7 } }, "unknown intel option 'gem'; expected gen or scalar"],
    [{ target: 'intel', targetOptions: { gen: '7' } }, "intel option 'gen' takes a number"],
    [{ target: 'intel', targetOptions: 'gen=12,scalar=false' }, 'Intel Gen12 has no vec4 mode'],
    [{ target: 'agx', targetOptions: { api: 'metal' } }, "unknown agx api 'metal'; expected gl or vulkan"],
    [{ target: 'gallium', targetOptions: { unroll: -1 } }, "'unroll' takes whole numbers"],
    [{ target: 'v3d', targetOptions: 'nextStageReads=[xy]' }, "'nextStageReads' takes whole numbers from 0 to 15"],
    [{ target: 'radeonsi', targetOptions: 'undefToZeroFor=abc' }, "64 hex digits, not 'abc'"],
    [{ target: 'v3d', skipPasses: ['combine-store'] }, 'did you mean combine-stores?'],
    [{ target: 'v3d', passes: '-O' }, 'a target has its own pipeline'],
    [{ target: 'v3d', to: 'spirv' }, 'a target writes IR text'],
    [{ targetOptions: { gen: 7 } }, 'target options need a target'],
    [{ target: 'v3d', key: {} }, 'a key needs a target that has variants: a3xx, a4xx, a5xx, a6xx'],
    [{ target: 'a6xx', key: 'ucp_enable=1' }, "unknown key field 'ucp_enable'; did you mean ucp_enables?"],
    [{ target: 'a6xx', key: { ucp_enables: 256 } }, "'ucp_enables' takes whole numbers from 0 to 255"],
    [{ target: 'a6xx', key: 'vclamp_color' }, 'need the locations of the colours'],
    [{ target: 'a6xx', key: 'color_two_side,colors=0' }, 'a location in back_colors for each in colors'],
    [{ target: 'a6xx', key: 'ucp_uniform=[1]' }, 'a set, a binding and a byte offset'],
  ])('%j', (options, message) => {
    expect(() => optimize(entry('Vertex'), options as never)).toThrow(message);
  });
});
