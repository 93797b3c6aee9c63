import { dirname, isAbsolute, join } from 'node:path';
import type { IncludedFile } from '../api/glsl.ts';
import { isFile, readBytes, realPath } from './files.ts';

export type Resolver = (name: string, from: string | undefined, isAngled: boolean) => IncludedFile | undefined;

/** `tried` gets every path at which an include was looked for. */
export function resolverFor(shader: string, folders: readonly string[], tried?: Set<string>): Resolver {
  // A file that is reached by several paths keeps the first.
  const names = new Map([[realPath(shader), shader]]);
  return (written, from, isAngled) => {
    const name = written.replaceAll('\\', '/');
    const searched = isAngled ? folders : [dirname(from ?? shader), dirname(shader), ...folders];
    const candidates = isAbsolute(name) ? [name] : searched.map((folder) => join(folder, name));
    const path = candidates.find((candidate) => {
      tried?.add(candidate);
      return isFile(candidate);
    });
    if (path === undefined) return undefined;
    const file = names.get(realPath(path)) ?? path;
    names.set(realPath(path), file);
    return { file, source: readBytes({ name: file }) };
  };
}
