import { createVitePlugin } from 'unplugin';
import { type Environment, type EnvironmentModuleNode, isFileLoadingAllowed, normalizePath, type Plugin } from 'vite';
import { type Loaded, loadShader } from './load.ts';
import { checkOptions, type PluginOptions } from './options.ts';
import { pluginFor } from './unplugin.ts';

export type { PluginOptions };

/** Makes the import of a shader give it optimized, with hot reload. */
export default function burnish(options: PluginOptions = {}): Plugin {
  checkOptions(options);
  /** The shaders that have an error, each with the files that may mend it. Vite tracks only what has loaded. */
  const broken = new Map<string, readonly string[]>();

  async function load(file: string, { environment }: { environment: Environment }): Promise<Loaded | undefined> {
    const { config } = environment;
    const isServed = config.command === 'serve' && config.consumer === 'client';
    // The server leaves its `fs.allow` and `fs.deny` to whoever reads the file.
    if (isServed && !isFileLoadingAllowed(config, file)) return undefined;
    const loaded = await loadShader(file, options, config.isProduction);
    if (loaded.error === undefined) broken.delete(file);
    else broken.set(file, [file, ...loaded.watched].map(normalizePath));
    return loaded;
  }

  return createVitePlugin(() => ({
    ...pluginFor(load),
    vite: {
      hotUpdate({ file, modules }): EnvironmentModuleNode[] {
        const retried = [...broken]
          .filter(([, files]) => files.includes(file))
          .flatMap(([shader]) => this.environment.moduleGraph.getModuleById(shader) ?? []);
        // An update stops at a module that has never loaded, of which Vite does not know this.
        for (const module of retried) module.isSelfAccepting = false;
        return [...new Set([...modules, ...retried])];
      },
    },
  }))() as Plugin;
}
