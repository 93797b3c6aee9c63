/** From the paths on a command line to the files that they stand for, and where each one's output goes. */
import { type Dirent, readdirSync } from 'node:fs';
import { basename, join, resolve, sep } from 'node:path';
import { FORMAT_NAMES, FORMATS, type Format, formatOfName } from '../formats/detect.ts';
import { isGlslName, stageOfName, withoutGlslExtension } from '../formats/glsl/stages.ts';
import { BurnishError } from '../ir/error.ts';
import { describeError } from '../node/errors.ts';
import { isFile } from '../node/files.ts';
import { type Binary, wasCompiledHere } from './binaries.ts';
import { UsageError } from './errors.ts';
import { givesGlsl, isFolder, isSameFile, STANDARD_STREAM } from './files.ts';
import { counted, log } from './terminal.ts';

export interface Route extends Binary {
  readonly output: string;
}

interface Found extends Binary {
  /** Does not depend on where the inputs lie. */
  readonly name: string;
  /** The input that it was found in. */
  readonly folder?: string;
}

const IGNORES_CASE = process.platform === 'win32' || process.platform === 'darwin';

/** Whether the command line names more than one file, which makes `-o` a folder and asks for totals. */
export function isBatch(inputs: readonly string[]): boolean {
  return inputs.length > 1 || isFolder(inputs[0]);
}

/**
 * One folder's contents go straight under `output`. Of several inputs, each goes there by its own
 * name. With `to`, a name that is made here gets that format's extension.
 */
export function routesFor(inputs: readonly string[], output: string, to?: Format): Route[] {
  const isIntoFolder = isBatch(inputs) || isFolder(output) || output.endsWith('/') || output.endsWith(sep);
  if (!isIntoFolder) return [{ input: inputs[0], output }];
  if (output === STANDARD_STREAM) throw new UsageError('several files need -o with a folder');
  if (isFile(output)) throw new UsageError(`several files need -o with a folder, and ${output} is a file`);
  if (inputs.includes(STANDARD_STREAM))
    throw new UsageError('the standard input has no name to give a file in a folder');
  const routes = findFiles(inputs, output).flatMap((file): (Found & Route)[] => {
    const { input, name, sources = [] } = file;
    const route = {
      ...file,
      output: join(output, isGlslName(name) && givesGlsl({ name: input, to }) ? name : withExtension(name, to)),
    };
    // What an earlier run compiled to this very place is an output, not an input.
    const isOwnOutput = sources.length > 0 && isSameFile(input, route.output) && wasCompiledHere(input);
    return isOwnOutput ? sources.map((source) => ({ input: source, name, output: route.output })) : [route];
  });
  warnOfBinaries(routes);
  return withoutCollisions(routes);
}

/** Each file that the inputs stand for. */
export function filesOf(inputs: readonly string[], except?: string): Found[] {
  const files = findFiles(inputs, except);
  warnOfBinaries(files);
  return files;
}

/** The names of a folder's shaders, relative to it. */
export function shadersIn(folder: string, except?: string): string[] {
  return filesOf([folder], except).map(({ name }) => name);
}

function findFiles(inputs: readonly string[], except: string | undefined): Found[] {
  return inputs.flatMap((input) => {
    if (!isFolder(input)) return { input, name: basename(input) };
    const prefix = inputs.length === 1 ? '' : basename(resolve(input));
    return findIn(input, except).map((file) => ({ ...file, name: join(prefix, file.name) }));
  });
}

/**
 * The shader files at any depth, sorted. Links to folders are not followed, and the
 * subfolder `except` is left out, so that a run does not take up the last one's output.
 */
function findIn(folder: string, except: string | undefined): Found[] {
  const skipped = except === undefined ? undefined : identity(except);
  const under = (subfolder: string): string[] =>
    entriesOf(join(folder, subfolder)).flatMap((entry) => {
      const name = join(subfolder, entry.name);
      if (entry.isDirectory()) return identity(join(folder, name)) === skipped ? [] : under(name);
      const isShader = formatOfName(name) !== undefined || stageOfName(name) !== undefined;
      // macOS puts a file's metadata in `._NAME` on foreign disks and in archives.
      return isShader && !entry.name.startsWith('._') ? name : [];
    });
  const names = under('').sort();
  if (names.length > 0) return withSourcesBehindBinaries(names, folder);
  const extensions = Object.values(FORMATS).flatMap(({ extension }) => (formatOfName(extension) ? extension : []));
  throw new BurnishError(`no shader in this folder (${extensions.join(', ')}, .vert, .frag, ...)`, undefined, folder);
}

/** `a.frag.spv` stands for the `a.frag` beside it. */
function withSourcesBehindBinaries(names: readonly string[], folder: string): Found[] {
  const files = names.map((name) => ({ input: join(folder, name), name, folder, sources: [] as string[] }));
  const byName = new Map(files.map((file) => [file.name, file]));
  const byLowerName = new Map(files.map((file) => [file.name.toLowerCase(), file]));
  return files.filter(({ input, name }) => {
    if (!isGlslName(name)) return true;
    const compiled = withExtension(name, 'spirv');
    const binary = byName.get(compiled) ?? byLowerName.get(compiled.toLowerCase());
    binary?.sources.push(input);
    return binary === undefined;
  });
}

function warnOfBinaries(files: readonly Found[]): void {
  for (const folder of new Set(files.map((file) => file.folder))) {
    const count = files.flatMap((file) => (file.folder === folder && file.sources) || []).length;
    if (count > 0)
      log(`${folder}: warning: took the .spv that is beside ${counted(count, 'GLSL file')}, not the source`);
  }
}

/** The file in `folder` that `opt` would have made of `name`, in any format. */
export function counterpartIn(folder: string, name: string): string {
  const paths = [undefined, ...FORMAT_NAMES.filter((to) => to !== 'glsl')].map((to) =>
    join(folder, withExtension(name, to)),
  );
  return [...paths, join(folder, name)].find(isFile) ?? paths[0];
}

/** A folder that cannot be read is an error: a glob would leave its shaders out without a word. */
function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch (error) {
    throw new BurnishError(`cannot read: ${describeError(error)}`, undefined, folder);
  }
}

function withExtension(name: string, to: Format | undefined): string {
  // The stage stays in the name, or `a.vert` and `a.frag` would collide.
  if (isGlslName(name)) return withoutGlslExtension(name) + FORMATS[to ?? 'spirv'].extension;
  const from = formatOfName(name);
  if (to === undefined || to === from) return name;
  return (from === undefined ? name : name.slice(0, -FORMATS[from].extension.length)) + FORMATS[to].extension;
}

/** Drops a route that is given twice, and refuses routes that would overwrite each other's files. */
function withoutCollisions(routes: readonly Route[]): Route[] {
  const inputs = new Set(routes.map(({ input }) => identity(input)));
  const byOutput = new Map<string, Route>();
  for (const route of routes) {
    const [input, output] = [identity(route.input), identity(route.output)];
    const rival = byOutput.get(output);
    if (rival !== undefined && identity(rival.input) !== input) {
      throw new UsageError(`${rival.input} and ${route.input} would both be written to ${route.output}`);
    }
    if (output !== input && inputs.has(output)) {
      throw new UsageError(`${route.input} would be written over another input, ${route.output}`);
    }
    byOutput.set(output, route);
  }
  return [...byOutput.values()];
}

/** The same for every spelling of one path. */
export function identity(path: string): string {
  return IGNORES_CASE ? resolve(path).toLowerCase() : resolve(path);
}

/** Whether `path` is `folder` or lies under it. */
export function isWithin(path: string, folder: string): boolean {
  return join(identity(path), sep).startsWith(join(identity(folder), sep));
}
