/** Not through unplugin, which drops the line's text from an error, and loads the files of other plugins' namespaces. */
import type { OnLoadResult, PartialMessage, Plugin, PluginBuild } from 'esbuild';
import type { BurnishError } from '../ir/error.ts';
import { loadShader, SHADER_PATH } from './load.ts';
import { checkOptions, type PluginOptions } from './options.ts';

export type { PluginOptions };

/** Makes the import of a shader give it optimized. A build that minifies counts as production. */
export default function burnish(options: PluginOptions = {}): Plugin {
  checkOptions(options);
  return {
    name: 'burnish',
    setup(build: PluginBuild): void {
      const { minify = false, minifyWhitespace = minify } = build.initialOptions;
      build.onLoad({ filter: SHADER_PATH, namespace: 'file' }, async (args): Promise<OnLoadResult | undefined> => {
        if (args.suffix !== '' || args.with.type !== undefined) return undefined;
        const loaded = await loadShader(args.path, options, minifyWhitespace);
        return {
          ...(loaded.error === undefined ? { contents: loaded.code } : { errors: [messageFor(loaded.error)] }),
          warnings: loaded.warnings.map((warning) => ({ text: `${args.path}: ${warning}` })),
          watchFiles: [args.path, ...loaded.watched],
        };
      });
    },
  };
}

function messageFor({ message, reason, place, file }: BurnishError): PartialMessage {
  if (place === undefined || !('line' in place)) return { text: message };
  const { line, column, text = '' } = place;
  // esbuild counts bytes.
  return {
    text: reason,
    location: { file, line, column: Buffer.byteLength(text.slice(0, column - 1)), lineText: text },
  };
}
