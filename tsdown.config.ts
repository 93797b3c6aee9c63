import { defineConfig } from 'tsdown';

/** Every run of the CLI needs these, and loads them faster from its own bundle. */
const BUNDLED = ['commander', 'fastest-levenshtein', '@petamoriken/float16', '@noble/hashes'];

export default defineConfig([
  {
    entry: 'src/index.ts',
    outDir: 'dist/lib',
    platform: 'neutral',
    dts: true,
    checks: { pluginTimings: false },
  },
  {
    entry: { burnish: 'src/cli/main.ts', worker: 'src/cli/worker.ts' },
    outDir: 'dist/cli',
    // Node starts sooner without its loader of ES modules.
    format: 'cjs',
    dts: false,
    checks: { pluginTimings: false },
    hash: false,
    outputOptions: {
      comments: { jsdoc: false },
      // Names in another chunk are read through getters, so the optimizer with all that it imports is one chunk.
      codeSplitting: { groups: [{ name: 'core', test: /cli[\\/]tasks[\\/](index|optimize)\.ts$/ }] },
    },
    deps: { alwaysBundle: BUNDLED, onlyBundle: BUNDLED },
    copy: BUNDLED.map((name) => ({ from: `node_modules/${name}/LICENSE*`, to: `dist/cli/licenses/${name}` })),
  },
]);
