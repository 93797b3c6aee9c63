import type { Plugin, PluginContext } from 'rollup';
import { createRollupPlugin } from 'unplugin';
import { loadShader } from './load.ts';
import { checkOptions, type PluginOptions } from './options.ts';
import { pluginFor } from './unplugin.ts';

export type { PluginOptions };

/** Makes the import of a shader give it optimized. Every build but those of `--watch` counts as production. */
export default function burnish(options: PluginOptions = {}): Plugin {
  checkOptions(options);
  const plugin = pluginFor((file, { meta }: PluginContext) => loadShader(file, options, !meta.watchMode));
  return createRollupPlugin(() => plugin)() as Plugin;
}
