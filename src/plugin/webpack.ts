import { fileURLToPath } from 'node:url';
import type { Compiler } from 'webpack';
import { formatOfName } from '../formats/detect.ts';
import { BurnishError } from '../ir/error.ts';
import { checkOptions, filterFor, type PluginOptions } from './options.ts';
import type { LoaderOptions } from './webpack-loader.ts';

export type { PluginOptions };

const LOADER = fileURLToPath(new URL('webpack-loader.js', import.meta.url));

/** Makes the import of a shader give it optimized. */
export default function burnish(options: PluginOptions = {}): { apply(compiler: Compiler): void } {
  checkOptions(options);
  // A loader's options must be data.
  if (options.onComplete !== undefined)
    throw new BurnishError("option 'onComplete' is not for webpack: add a loader instead");
  const isShader = filterFor(options);
  return {
    apply(compiler: Compiler): void {
      const isProduction = (compiler.options.mode ?? 'production') === 'production';
      // Not a rule, since only here is it known what the user's rules have made of the file.
      compiler.hooks.normalModuleFactory.tap('burnish', ({ hooks }) =>
        hooks.afterResolve.tap('burnish', ({ request, dependencyType, attributes, createData }) => {
          const { resource = '', type = '', loaders } = createData;
          const isPlainImport = !request.includes('!') && dependencyType !== 'url' && attributes?.type === undefined;
          const givesText = type === 'asset/source' && formatOfName(resource) !== 'spirv';
          if (!isPlainImport || !isShader(resource) || !(givesText || type.startsWith('javascript/'))) return;
          const query = JSON.stringify({ options, isProduction, givesText } satisfies LoaderOptions);
          // The first loader runs last. The request is the module's key in webpack's cache.
          loaders?.unshift({ loader: LOADER, options: query, type: 'module' });
          createData.request = `${LOADER}?${query}!${createData.request}`;
        }),
      );
    },
  };
}
