/** `--depfile`: what each output was made from, in the part of Make's syntax that Ninja and CMake read too. */
import { sep } from 'node:path';
import { BurnishError } from '../ir/error.ts';
import { realPath } from '../node/files.ts';
import { UsageError } from './errors.ts';
import { isSameFile, STANDARD_STREAM } from './files.ts';
import type { Route } from './paths.ts';

export interface Rule {
  readonly output: string;
  readonly inputs: readonly string[];
  readonly includes: readonly string[];
}

export function checkDepfile(depfile: string, routes: readonly Route[]): void {
  if (depfile === '') throw new UsageError('--depfile needs the name of a file');
  if (routes.some(({ output }) => output === STANDARD_STREAM))
    throw new UsageError('--depfile needs an output with a name: give one with -o');
  const shader = routes.flatMap(({ input, output }) => [input, output]).find((path) => isSameFile(path, depfile));
  if (shader !== undefined) throw new UsageError(`the depfile would be written over a shader, ${shader}`);
}

export function depfileText(depfile: string, rules: readonly Rule[]): string {
  const includes = [...new Set(rules.flatMap((rule) => rule.includes))];
  if (includes.map(realPath).includes(realPath(depfile)))
    throw new BurnishError('not written: a shader includes this file', undefined, depfile);
  const outputs = new Set(rules.map(({ output }) => realPath(output)));
  const lines = rules.map(({ output, inputs, includes }) => {
    // A file that is optimized in place would depend on itself.
    const sources = inputs.filter((input) => input !== STANDARD_STREAM && !outputs.has(realPath(input)));
    return [`${escaped(output)}:`, ...[...sources, ...includes].map(escaped)].join(' \\\n  ');
  });
  // Without a rule of its own, an include that has since been deleted would stop Make.
  return [...lines, ...includes.map((include) => `${escaped(include)}:`), ''].join('\n');
}

function escaped(path: string): string {
  if (/[\t\r\n]/.test(path))
    throw new BurnishError('a depfile cannot hold a name with a tab or a line break', undefined, path);
  const portable = path.replaceAll(sep, '/');
  // The colon of a Windows drive is understood as it is.
  const special = sep === '\\' ? /#|(?<!^[a-z]):/gi : /[#:]/g;
  const spaced = portable.replace(/(\\*) /g, '$1$1\\ ');
  return spaced.replace(special, '\\$&').replaceAll('$', '$$$$');
}
