/** From the paths on a command line to the files that they stand for, and where each one's output goes. */
import { type Dirent, readdirSync } from 'node:fs';
import { basename, join, resolve, sep } from 'node:path';
import { FORMAT_NAMES, FORMATS, type Format, formatOfName } from '../api/formats.ts';
import { isGlslName, stageOfName, withoutGlslExtension } from '../formats/glsl/stages.ts';
import { BurnishError } from '../ir/error.ts';
import { describeError } from '../node/errors.ts';
import { isFile } from '../node/files.ts';
import { UsageError } from './errors.ts';
import { isFolder, STANDARD_STREAM } from './files.ts';
import { counted, log } from './terminal.ts';

export interface Route {
  readonly input: string;
  readonly output: string;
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
  const files = filesOf(inputs, output);
  return withoutCollisions(files.map(({ input, name }) => ({ input, output: join(output, withExtension(name, to)) })));
}

/** Each file that the inputs stand for, with a name that does not depend on where the inputs lie. */
export function filesOf(inputs: readonly string[], except?: string): { input: string; name: string }[] {
  return inputs.flatMap((input) => {
    if (!isFolder(input)) return { input, name: basename(input) };
    const prefix = inputs.length === 1 ? '' : basename(resolve(input));
    return shadersIn(input, except).map((name) => ({ input: join(input, name), name: join(prefix, name) }));
  });
}

/**
 * The shader files at any depth, sorted, relative to `folder`. Links to folders are not followed,
 * and the subfolder `except` is left out, so that a run does not take up the last one's output.
 */
export function shadersIn(folder: string, except?: string): string[] {
  const skipped = except === undefined ? undefined : identity(except);
  const under = (subfolder: string): string[] =>
    entriesOf(join(folder, subfolder)).flatMap((entry) => {
      const name = join(subfolder, entry.name);
      if (entry.isDirectory()) return identity(join(folder, name)) === skipped ? [] : under(name);
      const isShader = formatOfName(name) !== undefined || stageOfName(name) !== undefined;
      // macOS puts a file's metadata in `._NAME` on foreign disks and in archives.
      return isShader && !entry.name.startsWith('._') ? name : [];
    });
  const names = withoutCompiledSources(under('').sort(), folder);
  if (names.length > 0) return names;
  const extensions = Object.values(FORMATS).map(({ extension }) => extension);
  throw new BurnishError(`no shader in this folder (${extensions.join(', ')}, .vert, .frag, ...)`, undefined, folder);
}

/** Many projects keep `a.frag.spv` beside `a.frag`. The binary is what they ship, built with flags that are unknown here. */
function withoutCompiledSources(names: readonly string[], folder: string): string[] {
  const all = new Set(names.map((name) => name.toLowerCase()));
  const isCompiled = (name: string): boolean => isGlslName(name) && all.has(withExtension(name, 'spirv').toLowerCase());
  const count = names.filter(isCompiled).length;
  if (count > 0) log(`${folder}: warning: took the .spv that is beside ${counted(count, 'GLSL file')}, not the source`);
  return names.filter((name) => !isCompiled(name));
}

/** The file in `folder` that `opt` would have made of `name`, in any format. */
export function counterpartIn(folder: string, name: string): string {
  const paths = [undefined, ...FORMAT_NAMES].map((to) => join(folder, withExtension(name, to)));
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

function identity(path: string): string {
  return IGNORES_CASE ? resolve(path).toLowerCase() : resolve(path);
}
