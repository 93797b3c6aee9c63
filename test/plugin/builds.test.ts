import { readFileSync, writeFileSync } from 'node:fs';
import { context } from 'esbuild';
import { watch } from 'rollup';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import webpack from 'webpack';
import { EXAMPLE, sandbox } from '../cli/sandbox.ts';
import { compileGlsl, disassemble, expectValidSpirv } from '../support/khronos.ts';
import { withFutureCapability } from '../support/spirv.ts';
import { BUNDLERS, type Build, run, webpackConfig } from './bundlers.ts';
import { burnish, GLSL, gain, pluginOf, WGSL } from './project.ts';

const windows = (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;
const bytesOf = (words) => new Uint8Array(words.buffer);
const importing = (...names) =>
  `${names.map((name, i) => `import shader${i} from './${name}';`).join('\n')}
  report([${names.map((_, i) => `shader${i}`)}]);`;

const SHADERS = {
  'a.WGSL': windows(WGSL),
  'b.Spv': EXAMPLE,
  'c.FRAG': windows(GLSL),
  'd.frag.glsl': GLSL,
};
const PROJECT = { ...SHADERS, 'lib/gain.glsl': windows(gain('3.5')), 'main.js': importing(...Object.keys(SHADERS)) };

describe.each(Object.keys(BUNDLERS))('%s', (bundler) => {
  const build = (files, how: Build = {}) => BUNDLERS[bundler](sandbox(files).path('.'), how);
  const imported = async (files, how?: Build) => {
    const { script, ...messages } = await build(files, how);
    expect(messages).toEqual({ warnings: [] });
    return run(script);
  };

  test('gives minified WGSL as a string, and SPIR-V and GLSL as words without names', async () => {
    const [wgsl, ...binaries] = await imported(PROJECT);
    expect(wgsl).toBe(burnish.optimize(WGSL, { passes: '-Os', minify: true }).output);
    expect(wgsl).toContain('fn größe(');
    for (const words of binaries) {
      expect(words).toBeInstanceOf(Uint32Array);
      expectValidSpirv(bytesOf(words));
      expect(disassemble(bytesOf(words))).not.toMatch(/OpName|OpFunctionCall/);
    }
    expect(bytesOf(binaries[0])).toEqual(burnish.optimize(EXAMPLE, { passes: '-Os', stripDebug: true }).output);
    const byHand = compileGlsl(GLSL.replace(/#include.*/, gain('3.5')), 'frag');
    expect(burnish.verify(byHand, bytesOf(binaries[1])).kind).toBe('same');
    expect(binaries[2]).toEqual(binaries[1]);
  });

  test('keeps names in development', async () => {
    const [wgsl, , words] = await imported(PROJECT, { mode: 'development' });
    expect(wgsl).toBe(burnish.optimize(WGSL, { passes: '-Os' }).output);
    expect(disassemble(bytesOf(words))).toContain('"brightness"');
  });

  test("gives WGSL for every shader with to: 'wgsl'", async () => {
    const shaders = await imported(PROJECT, { options: { to: 'wgsl' } });
    for (const shader of shaders) expect(shader).toMatch(/@fragment fn/);
    expect(burnish.verify(EXAMPLE, shaders[1]).kind).toBe('same');
  });

  test('passes on warnings', async () => {
    const { warnings } = await build({
      'main.js': importing('a.wgsl'),
      'a.wgsl': 'fn twice() -> f32 { return 2 * GAIN; }',
    });
    expect(warnings).toEqual([expect.stringMatching(/a\.wgsl: 'GAIN' is not declared/)]);
  });

  test('renames what a host can look up only if asked, and keeps a piece whole', async () => {
    const binding = '@group(0) @binding(0) var<uniform> tint: vec4f;';
    const files = {
      'main.js': importing('a.wgsl', 'common.wgsl'),
      'a.wgsl': `${binding} @fragment fn main() -> @location(0) vec4f { return tint; }`,
      'common.wgsl': 'const TAU = 6.28; // A turn.',
    };
    expect(await imported(files)).toEqual([expect.stringContaining('tint'), 'const TAU=6.28;']);
    expect(await imported(files, { options: { mangleInterface: true } })).toEqual([
      expect.not.stringContaining('tint'),
      'const TAU=6.28;',
    ]);
  });

  test('leaves no source text in a module, even in one that is too new to optimize', async () => {
    const debugged = compileGlsl(GLSL.replace(/#include.*/, `${gain('3.5')} // secret`), 'frag', ['-gVS']);
    const files = {
      'main.js': importing('a.spv', 'b.spv'),
      'a.spv': withFutureCapability(debugged),
      'b.spv': debugged,
    };
    const { script, warnings } = await build(files);
    expect(warnings).toEqual([expect.stringMatching(/a\.spv: written unchanged: unknown Capability/)]);
    const modules = [debugged, ...(await run(script)).map(bytesOf)];
    expect(modules.map((bytes) => Buffer.from(bytes).includes('secret'))).toEqual([true, false, false]);
  });

  // Burnish's own messages count columns from 1, and the bundlers' from 0.
  const [inShader, inInclude] = { vite: [0, 1], rollup: [0, 1], esbuild: [0, 0], webpack: [1, 1] }[bundler];
  test.each([
    ['WGSL', { 'a.WGSL': windows(WGSL.replace('(0.25)', '(quarter)')) }, 'a.WGSL', 4, 45 + inShader, 'quarter'],
    ['an include', { 'lib/gain.glsl': gain('loudness') }, 'gain.glsl', 3, 9 + inInclude, 'loudness'],
  ])('reports an error in %s at its line', async (_, files, file, line, column, word) => {
    const { error } = await build({ ...PROJECT, ...files }, { options: { final: true } });
    expect(error).toMatch(new RegExp(`${file}(:| \\()${line}:${column}\\b`));
    expect(error).toContain(`'${word}'`);
    expect(error).toMatch(new RegExp(`return .*${word}.*\\n.*\\^`));
    expect(error).not.toMatch(/\bat .*dist.lib/);
  });

  test('names the file and the word of broken SPIR-V', async () => {
    const { error } = await build({ ...PROJECT, 'b.Spv': EXAMPLE.subarray(0, 28) });
    expect(error).toMatch(/b\.Spv: word \d+: /);
  });

  test('leaves an import with a query alone', async () => {
    const files = { 'main.js': importing('piece.wgsl?raw'), 'piece.wgsl': 'half a shader' };
    expect(await imported(files)).toEqual(['half a shader']);
  });

  test.each([
    [{ minfy: true }, "unknown option 'minfy'; did you mean minify?"],
    [{ exclude: [1] }, "option 'exclude' must be a glob, a regular expression, or a list of them"],
    [{ to: 'ir' }, "unknown value of 'to' 'ir'; expected wgsl"],
    [{ passes: 'nothing' }, "unknown pass 'nothing'"],
    [{ includeDirs: { lib: true } }, "option 'includeDirs' must be a list of paths"],
  ])('refuses the options %j at once', (options, message) => {
    expect(() => pluginOf(bundler)(options)).toThrow(message);
  });
});

test('options reach the compiler and the optimizer', async () => {
  const { path } = sandbox({
    'main.js': importing('a.frag'),
    'a.frag': GLSL.replace('"lib/gain.glsl"', '<gain.glsl>').replace('gain()', 'gain() * 3.0'),
    'lib/gain.glsl': gain('GAIN'),
  });
  const words = async (more) => {
    const options = { includeDirs: [path('lib')], defines: { GAIN: '7.0' }, ...more };
    return run((await BUNDLERS.esbuild(path('.'), { options })).script)[0];
  };
  const built = async (more) => disassemble(bytesOf(await words(more)));
  expect(await built({ floatMode: 'relaxed' })).toContain('OpConstant %float 21');
  expect(await built({})).not.toContain('OpConstant %float 21');
  expect(await built({ passes: '' })).toContain('OpFunctionCall');
  expect(await built({ minify: false })).toContain('"brightness"');
  expect((await words({ targetEnv: 'vulkan1.1' }))[1]).toBe(0x10300);
});

test('BURNISH_GLSLANG names the compiler', async () => {
  const { path } = sandbox({
    'a.frag': '#version 450\n#extension GL_EXT_terminate_invocation : require\nvoid main() { terminateInvocation; }',
    'main.js': importing('a.frag'),
  });
  vi.stubEnv('BURNISH_GLSLANG', 'glslangValidator');
  onTestFinished(() => vi.unstubAllEnvs());
  const [words] = await run((await BUNDLERS.esbuild(path('.'), {})).script);
  expect(disassemble(bytesOf(words))).toContain('OpTerminateInvocation');
});

test("leaves the shaders of 'new URL' and '?url' to the bundler", async () => {
  const files = { 'piece.wgsl': 'half a shader' };
  const { path, read } = sandbox({ ...files, 'main.js': "report(new URL('./piece.wgsl', import.meta.url));" });
  expect(await BUNDLERS.webpack(path('.'), {})).toMatchObject({ warnings: [] });
  expect(String(read('dist/piece.wgsl'))).toBe('half a shader');

  const { script } = await BUNDLERS.vite(sandbox({ ...files, 'main.js': importing('piece.wgsl?url') }).path('.'), {});
  expect(run(script)).toEqual([expect.stringContaining(btoa('half a shader'))]);
});

/** Each starts watching, calls `done` with a build's script or with nothing for an error, and gives what stops it. */
const WATCHERS = {
  rollup(path, done) {
    const watcher = watch({ input: path('main.js'), plugins: [pluginOf('rollup')()], output: { dir: path('dist') } });
    watcher.on('event', ({ code }) => {
      if (code === 'ERROR') done();
      if (code === 'BUNDLE_END') done(readFileSync(path('dist/main.js'), 'utf8'));
    });
    return () => watcher.close();
  },
  async esbuild(path, done) {
    const reporter = { name: 'done', setup: (build) => build.onEnd(({ outputFiles }) => done(outputFiles[0]?.text)) };
    const options = { entryPoints: [path('main.js')], bundle: true, write: false, logLevel: 'silent' };
    const watcher = await context({ ...options, plugins: [pluginOf('esbuild')(), reporter] });
    await watcher.watch();
    return () => watcher.dispose();
  },
  webpack(path, done) {
    const watcher = webpack(webpackConfig(path('.'), {}, 'development')).watch({}, (_, stats) =>
      done(stats.hasErrors() ? undefined : readFileSync(path('dist/main.js'), 'utf8')),
    );
    return () => new Promise((resolve) => watcher.close(resolve));
  },
};

test.each(Object.keys(WATCHERS))('%s builds again when an include is mended or changed', async (bundler) => {
  const { path } = sandbox({ 'main.js': importing('a.frag'), 'a.frag': GLSL, 'lib/gain.glsl': gain('loudness') });
  const scripts = [];
  onTestFinished(await WATCHERS[bundler](path, (script) => void scripts.push(script)));
  await vi.waitFor(() => expect(scripts).toContain(undefined), { timeout: 60_000 });
  for (const value of ['3.5', '4.5']) {
    // A watcher may still be starting, and would miss a single write.
    const edit = () => {
      writeFileSync(path('lib/gain.glsl'), gain(value));
      expect(disassemble(bytesOf(run(scripts.at(-1))[0]))).toContain(`OpConstant %float ${value}`);
    };
    await vi.waitFor(edit, { timeout: 60_000, interval: 300 });
  }
});
