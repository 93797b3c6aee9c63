import type { Plugin } from 'rollup';
import { loadShader } from './load.ts';
import { checkOptions, filterFor, type PluginOptions } from './options.ts';
import { standInFor, transformed } from './rollup-hooks.ts';

export type { PluginOptions };

/** Makes the import of a shader give it optimized. Every build but those of `--watch` counts as production. */
export default function burnish(options: PluginOptions = {}): Plugin {
  checkOptions(options);
  const isShader = filterFor(options);
  return {
    name: 'burnish',
    load(file): string | undefined {
      const text = isShader(file) ? standInFor(file, false) : undefined;
      if (text !== undefined) this.addWatchFile(file);
      return text;
    },
    // The same text may stand for other bytes, or find other includes.
    shouldTransformCachedModule: ({ id }) => isShader(id) || undefined,
    transform: {
      order: 'post',
      async handler(code, file) {
        if (!isShader(file)) return undefined;
        return transformed(this, file, await loadShader(file, code, options, !this.meta.watchMode), false);
      },
    },
  };
}
