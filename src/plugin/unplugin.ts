/** The plugin in the form that unplugin takes, for Vite, Rollup and webpack. */
import type { UnpluginBuildContext, UnpluginContext, UnpluginMessage, UnpluginOptions } from 'unplugin';
import type { BurnishError } from '../ir/error.ts';
import { type Loaded, SHADER_PATH } from './load.ts';

type Context = UnpluginBuildContext & UnpluginContext;

/**
 * `load` gets the bundler's own context, and may decline a file. `describe` words an error for a bundler that shows less
 * of it than Rollup does.
 */
export function pluginFor<Native>(
  load: (file: string, context: Native) => Promise<Loaded | undefined>,
  describe: (error: BurnishError, file: string) => UnpluginMessage = locatedMessage,
): UnpluginOptions {
  async function handler(this: Context, file: string): Promise<string | undefined> {
    const loaded = await load(file, this as Native);
    if (loaded === undefined) return undefined;
    for (const path of loaded.watched) this.addWatchFile(path);
    for (const warning of loaded.warnings) this.warn(`${file}: ${warning}`);
    if (loaded.error === undefined) return loaded.code;
    this.error(describe(loaded.error, file));
    // Only webpack gets here. It fails the build, but a development server runs it all the same.
    return `throw new Error('a shader has an error');\nexport default undefined;\n`;
  }
  return { name: 'burnish', enforce: 'pre', load: { filter: { id: SHADER_PATH }, handler } };
}

/** With no stack, which is of no use to a shader's author. */
function locatedMessage(error: BurnishError, shader: string): UnpluginMessage & { frame?: string } {
  const { reason, place, message, file = shader } = error;
  if (place === undefined || !('line' in place)) return { message, id: file, stack: '' };
  const { line, column } = place;
  // Vite's overlay shows the line and the caret only behind such gutters.
  const gutters = [`${line} |`, `${' '.repeat(String(line).length)} |`];
  const excerpt = place.text === undefined ? [] : message.split('\n').slice(-2);
  const frame = excerpt.map((text, i) => `${gutters[i]}${text}\n`).join('');
  return { message: reason, id: file, loc: { file, line, column: column - 1 }, frame, stack: '' };
}
