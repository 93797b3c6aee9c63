/** Each bundler behind one signature: it builds `main.js`, and gives the script, its messages, and the files to watch. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify, stripVTControlCharacters } from 'node:util';
import * as esbuild from 'esbuild';
import { rollup, watch } from 'rollup';
import * as vite from 'vite';
import { vi } from 'vitest';
import webpack from 'webpack';
import { pluginOf } from './project.ts';

export interface Build {
  readonly options?: object;
  /** Puts other plugins around Burnish's. */
  readonly among?: (burnish) => unknown[];
  /** More of Vite's configuration, or webpack's rules. */
  readonly config?: object;
  readonly rules?: object[];
  readonly mode?: 'production' | 'development';
}

const failure = (error) => ({ error: stripVTControlCharacters(`${error.message}\n${error.frame ?? ''}`) });

/** Rollup has no `?raw` of its own. */
const rollupRaw = (root) => ({
  name: 'raw',
  resolveId: (id) => (id.endsWith('?raw') ? join(root, id) : null),
  load: (id) => (id.endsWith('?raw') ? `export default '${readFileSync(id.replace('?raw', ''))}'` : null),
});

export const BUNDLERS = {
  async vite(root, { options, among = Array.of, config, mode = 'production' }: Build) {
    const warnings = [];
    vi.stubEnv('NODE_ENV', mode);
    return vite
      .build({
        root,
        configFile: false,
        logLevel: 'silent',
        plugins: among(pluginOf('vite')(options)),
        ...config,
        build: {
          write: false,
          lib: { entry: 'main.js', formats: ['iife'], name: 'main' },
          rolldownOptions: { checks: { bundlerTimings: false }, onwarn: ({ message }) => warnings.push(message) },
        },
      })
      .then(([{ output }]) => ({ script: output[0].code, warnings }), failure)
      .finally(vi.unstubAllEnvs);
  },

  async rollup(root, { options, among = Array.of, mode = 'production' }: Build) {
    const warnings = [];
    const config = {
      input: join(root, 'main.js'),
      plugins: [...among(pluginOf('rollup')(options)), rollupRaw(root)],
      onwarn: ({ message }) => warnings.push(message),
    };
    const finish = async (bundle) => ({ script: (await bundle.generate({ format: 'iife' })).output[0].code, warnings });
    if (mode === 'production') return rollup(config).then(finish, failure);
    const watcher = watch({ ...config, watch: { skipWrite: true } });
    return new Promise((resolve) => watcher.on('event', ({ result }) => result && resolve(finish(result)))).finally(
      () => watcher.close(),
    );
  },

  esbuild: (root, { options, among = Array.of, mode = 'production' }: Build) =>
    esbuild
      .build({
        absWorkingDir: root,
        entryPoints: ['main.js'],
        bundle: true,
        write: false,
        logLevel: 'silent',
        minify: mode === 'production',
        loader: { '.wgsl': 'text' },
        plugins: among(pluginOf('esbuild')(options)),
      })
      .then(
        ({ outputFiles, warnings }) => ({ script: outputFiles[0].text, warnings: warnings.map(({ text }) => text) }),
        async ({ errors }) => ({ error: (await esbuild.formatMessages(errors, { kind: 'error' })).join('') }),
      ),

  async webpack(root, { options, rules, mode = 'production' }: Build) {
    const stats = await promisify(webpack)(webpackConfig(root, options, mode, rules));
    const { errors, warnings } = stats.toJson({ all: false, errors: true, warnings: true });
    if (errors.length > 0) return failure(errors[0]);
    return {
      script: readFileSync(join(root, 'dist/main.js'), 'utf8'),
      warnings: warnings.map(({ message }) => message),
    };
  },
};

export const webpackConfig = (root, options, mode, rules = []) => ({
  mode,
  context: root,
  entry: './main.js',
  output: { path: join(root, 'dist'), publicPath: '', assetModuleFilename: '[base]' },
  optimization: { minimize: false },
  module: { rules: [{ resourceQuery: /raw/, type: 'asset/source' }, ...rules] },
  plugins: [pluginOf('webpack')(options)],
});

/** What the script passes to `report`. */
export function run(script: string) {
  let reported: unknown;
  new Function('report', 'self', script)((value) => (reported = value), { location: { href: 'file:///' } });
  return reported;
}
