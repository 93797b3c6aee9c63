/** `@file`: arguments from a file, for command lines that are longer than a system allows. */
import { textOf } from '../formats/detect.ts';
import { placeOf } from '../formats/source/fault.ts';
import { BurnishError } from '../ir/error.ts';
import { readBytes, realPath, statOf } from '../node/files.ts';
import { UsageError } from './errors.ts';

/** A comment, a word, or a quote that is not closed. A backslash is a character like any other, as Windows's paths need. */
const TOKEN = /#.*|((?:"[^"\r\n]*"|'[^'\r\n]*'|[^\s"'])+)|(["'])/gm;
const QUOTED = /"([^"]*)"|'([^']*)'/g;

/** As with GCC, `@name` stays as it is if there is no such file: it may be a path, such as that of an npm scope. */
export function withArgumentFiles(args: readonly string[], open: readonly string[] = []): string[] {
  const end = args.includes('--') ? args.indexOf('--') : args.length;
  return args.flatMap((arg, index) => {
    const file = arg.slice(1);
    if (!arg.startsWith('@') || index > end || statOf(arg) !== undefined) return arg;
    if (statOf(file)?.isDirectory() !== false) return arg;
    if (open.includes(realPath(file))) throw new UsageError(`${arg} leads back to itself`);
    return withArgumentFiles(wordsIn(file), [...open, realPath(file)]);
  });
}

export function wordsIn(file: string): string[] {
  const text = textOf(readBytes({ name: file }));
  return [...text.matchAll(TOKEN)].flatMap(({ 1: word, 2: quote, index }) => {
    if (quote === undefined && !word?.includes('\uFFFD')) return word?.replace(QUOTED, '$1$2') ?? [];
    const reason = quote === undefined ? 'this is not UTF-8: save the file as that' : 'this quote is not closed';
    throw new UsageError(new BurnishError(reason, placeOf(text, index), file).message);
  });
}
