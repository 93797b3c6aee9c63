import { extname } from 'node:path';
import type { OnLoadResult, PartialMessage, Plugin, PluginBuild } from 'esbuild';
import { formatOfName, textOf } from '../formats/detect.ts';
import { isSpirv } from '../formats/spirv/binary.ts';
import type { BurnishError } from '../ir/error.ts';
import { readBytes } from '../node/files.ts';
import { loadShader } from './load.ts';
import { checkOptions, filterFor, type PluginOptions, shaderPaths } from './options.ts';

export type { PluginOptions };

/** Makes the import of a shader give it optimized. A build that minifies counts as production. */
export default function burnish(options: PluginOptions = {}): Plugin {
  checkOptions(options);
  const isShader = filterFor(options);
  return {
    name: 'burnish',
    setup(build: PluginBuild): void {
      const { minify = false, minifyWhitespace = minify, plugins = [], loader = {} } = build.initialOptions;
      const isLast = plugins.at(-1)?.name === 'burnish';
      build.onLoad(
        { filter: shaderPaths(options), namespace: 'file' },
        async (args): Promise<OnLoadResult | undefined> => {
          if (args.suffix !== '' || args.with.type !== undefined || !isShader(args.path)) return undefined;
          // The import is to give a URL, or bytes.
          if (
            /^(file|copy|dataurl|base64|binary)$/.test(loader[extname(args.path)]) &&
            /\.(glsl|[vf]s)$/i.test(args.path)
          )
            return undefined;
          // esbuild gives a file to one plugin only, and a later one may know what to do with this.
          if (!isLast && holdsForeignText(args.path)) return undefined;
          const loaded = await loadShader(args.path, undefined, options, minifyWhitespace);
          if (loaded === undefined) return undefined;
          return {
            ...(loaded.error === undefined ? { contents: loaded.code } : { errors: [messageFor(loaded.error)] }),
            warnings: loaded.warnings.map((warning) => ({ text: `${args.path}: ${warning}` })),
            watchFiles: [args.path, ...loaded.watched],
          };
        },
      );
    },
  };
}

/** The lines that another preprocessor may know. */
const FOREIGN = { wgsl: /^[ \t]*#(?!include\b)/m, other: /^[ \t]*#[ \t]*pragma[ \t]+glslify\b/m };

function holdsForeignText(file: string): boolean {
  const bytes = readBytes({ name: file });
  return (
    formatOfName(file) !== 'spirv' &&
    !isSpirv(bytes) &&
    FOREIGN[formatOfName(file) === 'wgsl' ? 'wgsl' : 'other'].test(textOf(bytes))
  );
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
