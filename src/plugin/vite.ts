import { type EnvironmentModuleNode, isFileLoadingAllowed, normalizePath, type Plugin } from 'vite';
import { type Loaded, loadShader } from './load.ts';
import { checkOptions, filterFor, type PluginOptions, shaderPaths } from './options.ts';
import { standInFor, transformed } from './rollup-hooks.ts';

export { minify } from './text.ts';
export type { PluginOptions };

/** Makes the import of a shader give it optimized, with hot reload. */
export default function burnish(options: PluginOptions = {}): Plugin {
  checkOptions(options);
  const isShader = filterFor(options);
  /** The shaders that have an error. Vite tracks only what has loaded. */
  const broken = new Map<string, Loaded>();

  return {
    name: 'burnish',
    // After the user's other plugins, but before Vite looks for imports, which `order: 'post'` is not.
    enforce: 'post',
    load: {
      order: 'pre',
      filter: { id: shaderPaths(options) },
      handler(file): string | undefined {
        const { config } = this.environment;
        const isServed = config.command === 'serve' && config.consumer === 'client';
        // The server leaves its `fs.allow` and `fs.deny` to whoever reads the file.
        if (!isShader(file) || (isServed && !isFileLoadingAllowed(config, file))) return undefined;
        return standInFor(file, config.assetsInclude(file));
      },
    },
    transform: {
      filter: { id: shaderPaths(options) },
      async handler(code, file) {
        if (!isShader(file)) return undefined;
        const { isProduction, command } = this.environment.config;
        const loaded = await loadShader(file, code, options, isProduction);
        if (loaded?.error === undefined) broken.delete(file);
        else broken.set(file, loaded);
        return transformed(this, file, loaded, command === 'serve');
      },
    },
    hotUpdate({ file, modules }): EnvironmentModuleNode[] {
      // There is no telling which files another plugin has put into a text.
      const retried = [...broken]
        .filter(
          ([shader, { watched, isRewritten }]) => isRewritten || [shader, ...watched].map(normalizePath).includes(file),
        )
        .flatMap(([shader]) => this.environment.moduleGraph.getModuleById(shader) ?? []);
      // An update stops at a module that has never loaded, of which Vite does not know this.
      for (const module of retried) module.isSelfAccepting = false;
      return [...new Set([...modules, ...retried])];
    },
  };
}
