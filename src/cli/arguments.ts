/** What happens to the command line before it is parsed. */
import { statOf } from '../node/files.ts';
import { withArgumentFiles } from './argument-files.ts';

/** Puts the words of each `@file` in its place. On Windows, whose shells do not, it also expands wildcards. */
export async function expandArguments(args: readonly string[]): Promise<readonly string[]> {
  const words = withArgumentFiles(args);
  return process.platform === 'win32' ? expandWildcards(words) : words;
}

/** As in a POSIX shell, a pattern that matches nothing stays as it is. */
export async function expandWildcards(args: readonly string[]): Promise<readonly string[]> {
  const isPattern = (arg: string): boolean => /^(?!-)[^=]*[*?]/.test(arg) && statOf(arg) === undefined;
  if (!args.some(isPattern)) return args;
  const { filesMatching } = await import('./glob.ts');
  return args.flatMap((arg) => {
    const files = isPattern(arg) ? filesMatching(arg) : [];
    return files.length > 0 ? files : arg;
  });
}
