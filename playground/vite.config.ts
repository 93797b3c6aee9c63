import { defineConfig } from 'vite';
import { licenses } from '../scripts/licenses.ts';
import { manual } from '../scripts/site/plugin.ts';

const { collect, write } = licenses('licenses.md');

export default defineConfig({
  // Relative addresses, so that the folder can be served under any path.
  base: './',
  appType: 'mpa',
  plugins: [collect(), write, manual()],
  preview: { host: '127.0.0.1' },
  // Only a module worker can leave glslang in a chunk of its own.
  worker: {
    format: 'es',
    plugins: () => [collect()],
    rolldownOptions: { checks: { commonJsVariableInEsm: false, pluginTimings: false } },
  },
  build: {
    outDir: '../out/playground',
    emptyOutDir: true,
    rolldownOptions: { checks: { pluginTimings: false } },
    chunkSizeWarningLimit: 3000,
  },
});
