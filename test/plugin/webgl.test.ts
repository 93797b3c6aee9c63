/** The imports that give a string: WebGL's GLSL, includes as vite-plugin-glsl has them, and WESL. */
import { createRequire } from 'node:module';
import { relative } from 'node:path';
import glsl from 'vite-plugin-glsl';
import { describe, expect, test } from 'vitest';
import { sandbox } from '../cli/sandbox.ts';
import { BUNDLERS, type Build, run } from './bundlers.ts';

const windows = (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;
const FRAGMENT = `precision highp float;
#include ./lib/gain;
void main() {
  gl_FragColor = vec4(gain() * 2.0); // Twice.
#ifdef USE_FOG
  gl_FragColor.a = 0.25;
#endif
}`;
const GAIN = 'float gain() {\n  return 3.5;\n}\n';
const FOLDED = /^precision highp float;void main\(\)\{gl_FragColor=vec4\(7\.?\);\n#ifdef USE_FOG\n.*\n#endif\n\}$/;

async function built(files, names, how: Build & { bundler?: string; optionsIn?(path): object } = {}) {
  const main = `${names.map((name, i) => `import s${i} from './${name}';`).join('')} report([${names.map((_, i) => `s${i}`)}]);`;
  const { path } = sandbox({ ...files, 'main.js': main });
  const options = how.optionsIn?.(path) ?? how.options;
  const { script, ...messages } = await BUNDLERS[how.bundler ?? 'esbuild'](path('.'), { ...how, options });
  return { shaders: script && run(script), ...messages };
}

test.each(Object.keys(BUNDLERS))('%s gives optimized GLSL, and a piece whole', async (bundler) => {
  const files = { 'a.FRAG': windows(FRAGMENT), 'b.fs': FRAGMENT, 'c.glsl': FRAGMENT, 'lib/gain.glsl': windows(GAIN) };
  const { shaders, warnings } = await built(files, Object.keys(files), { bundler });
  expect(warnings).toEqual([]);
  expect(shaders).toEqual([...Array(3).fill(expect.stringMatching(FOLDED)), 'float gain(){return 3.5;}\n']);
});

test('an error is shown in the include that has it, and a missing include at its line', async () => {
  const files = { 'a.frag': FRAGMENT, 'lib/gain.glsl': GAIN.replace('3.5', 'true') };
  expect((await built(files, ['a.frag'], { options: { final: true } })).error).toMatch(/gain\.glsl:2:/);
  expect((await built({ 'a.frag': FRAGMENT }, ['a.frag'])).error).toMatch(
    /cannot find \.\/lib\/gain[\s\S]*a\.frag:2:9/,
  );
});

describe('as vite-plugin-glsl', () => {
  test('takes its options', async () => {
    const files = {
      'a.vs':
        '// Licence.\n\n#version 300 es\n@import /gain\n@import "./lib/gain.inc"\nvoid main() { gl_Position = vec4(gain() * SCALE); }',
      'lib/gain.inc': GAIN,
      'b.slang': '@import lib/gain',
    };
    const optionsIn = (path) => ({
      include: ['**/*.vs', '**/*.{slang,hlsl}'],
      root: relative('.', path('lib')),
      defaultExtension: 'inc',
      importKeywords: ['@import'],
      removeDuplicatedImports: true,
      warnDuplicatedImports: false,
      onComplete: async (shader) => shader.replace('SCALE', '2.0'),
    });
    const { shaders } = await built(files, ['a.vs', 'b.slang'], { optionsIn });
    expect(shaders).toEqual([
      expect.stringMatching(/^#version 300 es\nvoid main\(\)\{gl_Position=vec4\(7\.?\);\}$/),
      GAIN,
    ]);
  });

  test('serves as its minifier', async () => {
    const { minify } = createRequire(import.meta.url)('burnish/vite');
    const files = { 'a.frag': FRAGMENT, 'lib/gain.glsl': GAIN, 'b.wgsl': 'const A = 1.0; // One.' };
    const among = () => [glsl({ onComplete: minify })];
    const { shaders } = await built(files, ['a.frag', 'b.wgsl'], { bundler: 'vite', among });
    expect(shaders).toEqual([expect.stringMatching(FOLDED), 'const A=1.;']);
    expect(minify('fn f() -> f32 { return 1.0; }')).toBe('fn f()->f32{return 1.;}');
  });
});

describe('WGSL', () => {
  const ENTRY = '@fragment fn main() -> @location(0) f32 { return GAIN * 2.0; }';

  test('has its includes put in', async () => {
    const { shaders } = await built({ 'a.wgsl': `#include "gain"\n${ENTRY}`, 'gain.wgsl': 'const GAIN = 3.25;' }, [
      'a.wgsl',
    ]);
    expect(shaders[0]).toContain('return 6.5');
  });

  test('that is joined to other text at run time, or waits for a preprocessor, builds with a warning', async () => {
    const files = { 'a.wgsl': ENTRY, 'b.wgsl': `#ifdef A\n${ENTRY}\n#endif` };
    const { shaders, warnings } = await built(files, Object.keys(files));
    expect(shaders).toEqual([expect.stringContaining('return GAIN*2.;'), files['b.wgsl']]);
    expect(warnings.sort()).toEqual([
      expect.stringMatching(/1:50: 'GAIN' is not declared/),
      expect.stringMatching(/# lines/),
    ]);
  });

  test('comes of WESL, with its modules, libraries and conditions', async () => {
    const library = { name: 'acme_tone', edition: 'unstable_2025_1', modules: { 'lib.wesl': 'const HALF = 0.5;' } };
    const files = {
      'shaders/app/a.wesl': `import package::gain::GAIN;\n${ENTRY}`,
      'shaders/gain.wesl': '@if(LOUD) const GAIN = 6.5 * acme_tone::HALF;\n@if(!LOUD) const GAIN = 1.0;',
      'shaders/bad.wesl': `import package::gain::GAIN;\nfn f() { let = 1; }`,
      'node_modules/acme-tone/index.js': `exports.default = ${JSON.stringify(library)};`,
    };
    const { shaders } = await built(files, ['shaders/app/a.wesl'], { options: { defines: { LOUD: 1 } } });
    expect(shaders[0]).toContain('return 6.5');
    expect((await built(files, ['shaders/bad.wesl'])).error).toMatch(/bad\.wesl:2:/);
  });
});
