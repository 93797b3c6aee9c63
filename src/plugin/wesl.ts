/** WESL is WGSL with imports and conditions. Its own linker makes WGSL of it. */
import { createRequire } from 'node:module';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import type { ModuleResolver, WeslBundle } from 'wesl';
import { messageOf } from '../compile/faults.ts';
import { textOf } from '../formats/detect.ts';
import { placeOf } from '../formats/source/fault.ts';
import { withPlainLines } from '../formats/source/joined.ts';
import { BurnishError } from '../ir/error.ts';
import { isFile, readBytes } from '../node/files.ts';
import type { PluginOptions } from './options.ts';

type Wesl = typeof import('wesl');

/** Undefined if the linker is not installed. */
export async function linkWesl(
  file: string,
  text: string,
  { defines = {} }: PluginOptions,
  tried: Set<string>,
): Promise<string | undefined> {
  const wesl = await import('wesl').catch(() => undefined);
  if (wesl === undefined) return undefined;
  const root = rootOf(file);
  const rootModuleName = [
    'package',
    ...relative(root, file)
      .replace(/\.wesl$/i, '')
      .split(sep),
  ].join('::');
  const texts = new Map([[file, withPlainLines(text)]]);
  const pathOf = (module: string): string | undefined => {
    const stem = join(root, ...module.split('::').slice(1));
    return module === rootModuleName
      ? file
      : [`${stem}.wesl`, `${stem}.wgsl`].find((path) => tried.add(path) && isFile(path));
  };
  const own = remembering((modulePath) => {
    const path = modulePath.startsWith('package::') ? pathOf(modulePath) : undefined;
    if (path === undefined) return undefined;
    const src = texts.get(path) ?? withPlainLines(textOf(readBytes({ name: path })));
    texts.set(path, src);
    return wesl.parseSrcModule({ modulePath, debugFilePath: path, src });
  });
  const resolver = new wesl.CompositeResolver([own, librariesOf(file, wesl)]);
  const conditions = Object.fromEntries(
    Object.entries(defines).map(([name, value]) => [name, !/^(0|false)$/.test(`${value}`)]),
  );
  try {
    return (await wesl.link({ resolver, rootModuleName, conditions, constants: defines })).dest;
  } catch (error) {
    const { file: at = file, offset } =
      (error as { weslLocation?: { file: string; offset: number } }).weslLocation ?? {};
    const source = texts.get(at);
    const place = source === undefined || offset === undefined ? undefined : placeOf(source, offset);
    throw new BurnishError(place === undefined ? messageOf(error) : messageOf(error).split('\n')[0], place, at);
  }
}

/** What `package::` means: the `root` of the nearest `wesl.toml`, or else the nearest folder `shaders`, or else the file's own. */
function rootOf(file: string): string {
  const folders = [dirname(file)];
  while (!isFile(join(folders[0], 'package.json')) && dirname(folders[0]) !== folders[0])
    folders.unshift(dirname(folders[0]));
  const settings = folders
    .reverse()
    .map((folder) => join(folder, 'wesl.toml'))
    .find(isFile);
  const named =
    settings && /^\s*(?:root|weslRoot)\s*=\s*["'](.*)["']/m.exec(textOf(readBytes({ name: settings })))?.[1];
  if (settings && named) return resolve(dirname(settings), named);
  return folders.find((folder) => basename(folder) === 'shaders') ?? dirname(file);
}

/** A library is an npm package whose default export is its bundle. */
function librariesOf(file: string, wesl: Wesl): ModuleResolver {
  const require = createRequire(file);
  const bundlesAt = (specifier: string): WeslBundle[] => {
    try {
      return [require(specifier).default].filter((bundle) => bundle?.modules !== undefined);
    } catch {
      return [];
    }
  };
  return remembering((modulePath) => {
    const parts = modulePath.split('::');
    if (/^(package|constants)$/.test(parts[0])) return undefined;
    const paths = parts.map((_, index) => parts.slice(0, parts.length - index).join('/'));
    const bundles = paths.flatMap((path) => [...wesl.npmNameVariations(path)]).flatMap(bundlesAt);
    return new wesl.CompositeResolver(wesl.createLibraryResolvers(bundles)).resolveModule(modulePath);
  });
}

/** The linker tells modules apart by identity. */
function remembering(find: ModuleResolver['resolveModule']): ModuleResolver {
  const found = new Map<string, ReturnType<typeof find>>();
  return { resolveModule: (path) => (found.has(path) ? found : found.set(path, find(path))).get(path) };
}
