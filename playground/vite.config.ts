import { defineConfig } from 'vite';

export default defineConfig({
  // Relative addresses, so that the folder can be served under any path.
  base: './',
  preview: { host: '127.0.0.1' },
  // Only a module worker can leave glslang in a chunk of its own.
  worker: { format: 'es', rolldownOptions: { checks: { commonJsVariableInEsm: false, pluginTimings: false } } },
  build: {
    outDir: '../out/playground',
    emptyOutDir: true,
    rolldownOptions: { checks: { pluginTimings: false } },
    license: { fileName: 'licenses.md' },
    chunkSizeWarningLimit: 3000,
  },
});
