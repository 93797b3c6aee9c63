import type { Plugin } from 'vite';
import { manualFiles } from './manual.ts';

/** Puts the manual in the folder `manual` of the playground's build. */
export function manual(): Plugin {
  return {
    name: 'manual',
    generateBundle(): void {
      for (const [name, source] of manualFiles()) this.emitFile({ type: 'asset', fileName: `manual/${name}`, source });
    },
  };
}
