/** What Rollup and Vite share. The work is done in `transform`, which comes after a plugin that resolves includes. */
import { isUtf8 } from 'node:buffer';
import { textOf } from '../formats/detect.ts';
import type { BurnishError } from '../ir/error.ts';
import { isFile, readBytes } from '../node/files.ts';
import type { Loaded } from './load.ts';

interface Context {
  addWatchFile(path: string): void;
  warn(message: string): void;
  error(error: { message: string }): never;
}

/**
 * For the `load` hook: text that stands for the file until `transform`. Undefined for one that the bundler, or
 * another plugin, can read as well. An asset would become a URL.
 */
export function standInFor(file: string, isAsset: boolean): string | undefined {
  if (!isFile(file)) return undefined;
  const bytes = readBytes({ name: file });
  return isAsset || !isUtf8(bytes) ? textOf(bytes) : undefined;
}

/** For the `transform` hook. Only Vite's server can place an error in a file other than the module's. */
export function transformed(
  context: Context,
  file: string,
  loaded: Loaded | undefined,
  isServer: boolean,
): { code: string; map: { mappings: '' } } | undefined {
  if (loaded === undefined) return undefined;
  for (const path of loaded.watched) context.addWatchFile(path);
  for (const warning of loaded.warnings) context.warn(`${file}: ${warning}`);
  if (loaded.error !== undefined) return context.error(locatedMessage(loaded.error, file, isServer));
  return { code: loaded.code, map: { mappings: '' } };
}

interface Message {
  readonly message: string;
  readonly id: string;
  readonly loc?: { file: string; line: number; column: number };
  readonly frame?: string;
  readonly stack: '';
}

/** With no stack, which is of no use to a shader's author. */
function locatedMessage(error: BurnishError, shader: string, isServer: boolean): Message {
  const { reason, place, message, file = shader } = error;
  if (place === undefined || !('line' in place) || (file !== shader && !isServer))
    return { message, id: file, stack: '' };
  const { line, column } = place;
  // Vite's overlay shows the line and the caret only behind such gutters.
  const gutters = [`${line} |`, `${' '.repeat(String(line).length)} |`];
  const excerpt = place.text === undefined ? [] : message.split('\n').slice(-2);
  const frame = excerpt.map((text, i) => `${gutters[i]}${text}\n`).join('');
  return { message: reason, id: file, loc: { file, line, column: column - 1 }, frame, stack: '' };
}
