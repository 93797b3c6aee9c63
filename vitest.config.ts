import { defineConfig } from 'vitest/config';

/** These run what is in `dist`. */
const BUILT = ['test/{cli,package,plugin}/**/*.test.ts'];
/** These visit the built site. */
const SITE = ['test/playground/page/*.test.ts'];

export default defineConfig({
  test: {
    globalSetup: ['scripts/khronos-tools.ts', 'scripts/spirv-cross.ts', 'scripts/lavapipe.ts', 'scripts/chromium.ts'],
    // The default leaves a core to this process, which is idle once the source is transformed.
    maxWorkers: '100%',
    tags: [{ name: 'long', description: 'Run by `npm run test:long`, and not by `npm test`.' }],
    // Loading the source again for each file would take longer than the tests do.
    isolate: false,
    // Vitest's loader would mistake this ES module for CommonJS.
    server: { deps: { external: [/@webgpu\/glslang/] } },
    // Only a hang should fail a test, however slow the machine.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    projects: [
      { extends: true, test: { name: 'source', include: ['test/**/*.test.ts'], exclude: [...BUILT, ...SITE] } },
      { extends: true, test: { name: 'site', include: SITE, globalSetup: ['test/playground/page/serve.ts'] } },
      {
        extends: true,
        test: { name: 'built', include: BUILT, globalSetup: ['test/cli/build.ts', 'scripts/cmake.ts'] },
      },
    ],
  },
});
