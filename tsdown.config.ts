import { defineConfig, type UserConfig } from 'tsdown';
import { launchable } from './scripts/launchable.ts';

const BUNDLERS = ['vite', 'rollup', 'esbuild', 'webpack'];

/** Every run of the CLI needs these, and loads them faster from its own bundle. */
const BUNDLED = ['commander', 'fastest-levenshtein', '@petamoriken/float16'];

/** CommonJS, since Node starts sooner without its loader of ES modules. */
const CLI: UserConfig = { outDir: 'dist/cli', format: 'cjs', dts: false, checks: { pluginTimings: false } };

export default defineConfig([
  {
    entry: {
      index: 'src/index.ts',
      ir: 'src/ir.ts',
      wgsl: 'src/wgsl.ts',
      glsl: 'src/glsl.ts',
      ...Object.fromEntries([...BUNDLERS, 'webpack-loader'].map((name) => [name, `src/plugin/${name}.ts`])),
    },
    outDir: 'dist/lib',
    platform: 'neutral',
    // Only the plugin's chunks import these.
    deps: { neverBundle: [/^node:/] },
    dts: true,
    checks: { pluginTimings: false },
  },
  { ...CLI, entry: { burnish: 'src/cli/main.ts' } },
  {
    ...CLI,
    entry: { 'driver-host': 'src/drivers/host/main.ts' },
    copy: 'src/drivers/install/shims',
  },
  { ...CLI, entry: { worker: 'src/cli/worker.ts' } },
  {
    ...CLI,
    entry: 'src/cli/program.ts',
    plugins: [launchable((id) => BUNDLED.includes(id))],
    // One file, since names in another chunk are read through getters. What is imported late is still evaluated late.
    outputOptions: { codeSplitting: false, comments: { jsdoc: false } },
    deps: { alwaysBundle: BUNDLED, onlyBundle: BUNDLED },
    copy: BUNDLED.map((name) => ({ from: `node_modules/${name}/LICENSE*`, to: `dist/cli/licenses/${name}` })),
  },
]);
