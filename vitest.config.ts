import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: 'scripts/khronos-tools.ts',
    // Only a hang should fail a test, however slow the machine.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
