/** The plugin beside others that take the same files. */
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import glsl from 'vite-plugin-glsl';
import { describe, expect, test } from 'vitest';
import { EXAMPLE, sandbox } from '../cli/sandbox.ts';
import { disassemble } from '../support/khronos.ts';
import { BUNDLERS, type Build, run } from './bundlers.ts';
import { burnish, GLSL, gain, WGSL } from './project.ts';

const minified = (text) => burnish.optimize(text, { passes: '-Os', minify: true }).output;
const ENTRY = '@fragment fn main() -> @location(0) f32 { return GAIN * 2.0; }';
const FILES = { 'a.wgsl': `#include gain.wgsl\n${ENTRY}`, 'gain.wgsl': 'const GAIN = 3.25;' };
const RESOLVED = `${FILES['gain.wgsl']}\n${ENTRY}`;
const WEBGL = '#version 300 es\nvoid main() { gl_Position = vec4(1); }';

const ORDERS = [
  ['before', (other) => (plugin) => [plugin, other]],
  ['after', (other) => (plugin) => [other, plugin]],
];

async function imported(bundler, files, names, how: Build) {
  const main = `${names.map((name, i) => `import s${i} from './${name}';`).join('')} report([${names.map((_, i) => `s${i}`)}]);`;
  const { script, ...messages } = await BUNDLERS[bundler](sandbox({ ...files, 'main.js': main }).path('.'), how);
  expect(messages).toEqual({ warnings: [] });
  return run(script);
}

const resolved = (file, text = readFileSync(file, 'utf8')) =>
  text.replace(/#include (.*)/, (_, name) => readFileSync(join(dirname(file), name), 'utf8'));
const asModule = (text) => `export default ${JSON.stringify(text)};`;
const forWgsl = (file, make) => (file.endsWith('.wgsl') ? make() : undefined);

describe.each(ORDERS)('%s', (_, around) => {
  test('vite-plugin-glsl, includes are resolved and the result is optimized', async () => {
    const files = { ...FILES, 'b.frag': GLSL, 'lib/gain.glsl': gain('3.5'), 'c.vert': WEBGL, 'd.spv': EXAMPLE };
    const names = ['a.wgsl', 'b.frag', 'c.vert', 'd.spv'];
    const [wgsl, words, webgl, binary] = await imported('vite', files, names, { among: around(glsl()) });
    expect(wgsl).toBe(minified(RESOLVED));
    expect(disassemble(new Uint8Array(words.buffer))).toMatch(/^(?!.*OpFunctionCall).*OpConstant %float 3\.5/s);
    expect(webgl).toBe(minified(WEBGL));
    expect(binary).toBeInstanceOf(Uint32Array);
  });

  describe.each(['vite', 'rollup'])('a plugin of %s', (bundler) => {
    test.each([
      ['loads text', { load: (file) => forWgsl(file, () => resolved(file)) }],
      ['loads a module', { load: (file) => forWgsl(file, () => asModule(resolved(file))) }],
      ['transforms text', { transform: (code, file) => forWgsl(file, () => resolved(file, code)) }],
      [
        'transforms to a module',
        {
          transform: (code, file) =>
            forWgsl(file, () => `var s = \`${resolved(file, code)}\`; export { s as default };`),
        },
      ],
    ])('that %s, its result is optimized', async (_, hooks) => {
      const among = around({ name: 'other', ...hooks });
      expect(await imported(bundler, FILES, ['a.wgsl'], { among })).toEqual([minified(RESOLVED)]);
    });

    test.each([[{ code: WGSL }], ['/assets/a.wgsl']])('that exports %j, its module stays', async (value) => {
      const among = around({ name: 'other', transform: (_, file) => forWgsl(file, () => asModule(value)) });
      expect(await imported(bundler, FILES, ['a.wgsl'], { among })).toEqual([value]);
    });
  });

  test('a plugin of esbuild, that one gets the WGSL with other # lines', async () => {
    const load = ({ path }) => ({ contents: resolved(path), loader: 'text' });
    const files = { ...FILES, 'a.wgsl': `#define A\n${FILES['a.wgsl']}` };
    const among = around({ name: 'other', setup: (build) => build.onLoad({ filter: /\.wgsl$/ }, load) });
    expect(await imported('esbuild', files, ['a.wgsl'], { among })).toEqual([`#define A\n${RESOLVED}`]);
  });
});

describe('in webpack', () => {
  const resolving = "text.replace(/#include.*/, 'const GAIN = 3.25;')";
  const loader = (result) => sandbox({ 'loader.cjs': `module.exports = (text) => ${result};` }).path('loader.cjs');

  test.each([
    ['text', resolving, undefined],
    ['text for asset/source', resolving, 'asset/source'],
    ['a CommonJS module', `'module.exports = ' + JSON.stringify(${resolving})`, undefined],
  ])('the result of a loader that gives %s is optimized', async (_, result, type) => {
    const rules = [{ test: /\.wgsl$/, loader: loader(result), type }];
    expect(await imported('webpack', FILES, ['a.wgsl'], { rules })).toEqual([minified(RESOLVED)]);
  });

  test('an asset, and a request that names its loader, are left alone', async () => {
    const files = {
      'a.spv': EXAMPLE,
      'b.wgsl': WGSL,
      'raw.cjs': "module.exports = (text) => 'export default ' + JSON.stringify(text);",
    };
    const rules = [{ test: /\.spv$/, type: 'asset/inline', generator: { dataUrl: { mimetype: 'a/b' } } }];
    expect(await imported('webpack', files, ['a.spv', 'raw.cjs!./b.wgsl'], { rules })).toEqual([
      `data:a/b;base64,${EXAMPLE.toString('base64')}`,
      WGSL,
    ]);
  });
});

test("Vite's assetsInclude, and UTF-16, do not hide a shader", async () => {
  const files = { 'a.wgsl': WGSL, 'b.wgsl': Buffer.from(`\uFEFF${WGSL}`, 'utf16le') };
  const config = { assetsInclude: ['**/a.wgsl'] };
  expect(await imported('vite', files, Object.keys(files), { config })).toEqual([minified(WGSL), minified(WGSL)]);
});

test.each(Object.keys(BUNDLERS))('%s gets the shaders that include and exclude leave out', async (bundler) => {
  const files = { 'in/a.wgsl': WGSL, 'in/b.wgsl': WGSL, 'c.wgsl': WGSL };
  const other = { name: 'other', transform: (code, file) => forWgsl(file, () => asModule(code)) };
  const shaders = await imported(bundler, files, Object.keys(files), {
    options: { include: '**/in/*', exclude: [/b\.wgsl$/], targetEnv: 'vulkan1.0' },
    among: (plugin) => (bundler === 'esbuild' ? [plugin] : [plugin, other]),
    rules: [{ test: /\.wgsl$/, type: 'asset/source' }],
  });
  expect(shaders).toEqual([minified(WGSL), WGSL, WGSL]);
});
