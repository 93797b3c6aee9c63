import { isAbsolute, normalize, sep } from 'node:path';
import { escapePath, globSync } from 'tinyglobby';

export function isPattern(path: string): boolean {
  return /[*?]/.test(path);
}

/** Sorted, and of any letter case, as on Windows. Only `*`, `**` and `?` are wildcards, since the names of folders hold brackets of every kind. */
export function filesMatching(pattern: string, cwd = '.'): string[] {
  return matching(pattern, cwd, false);
}

export function foldersMatching(pattern: string, cwd = '.'): string[] {
  return matching(pattern, cwd, true);
}

function matching(pattern: string, cwd: string, onlyDirectories: boolean): string[] {
  const glob = pattern.replaceAll(sep, '/').replace(/[^*?]+/g, escapePath);
  const options = { cwd, absolute: isAbsolute(pattern), expandDirectories: false, caseSensitiveMatch: false };
  return globSync(glob, { ...options, onlyDirectories })
    .sort()
    .map((path) => normalize(path.replace(/\/$/, '')));
}
