/** Fills in the pattern of an output's name. */
import { posix } from 'node:path';
import { known } from '../../compile/names.ts';
import { stageOfName } from '../../formats/glsl/stages.ts';
import { BurnishError } from '../../ir/error.ts';
import type { Choice } from './matrix.ts';

export const DEFAULT_PATTERN = '{dir}/{file}{variant}.spv';

/** `source` is relative to the manifest, and the name to the output folder. Both have forward slashes. */
export function outputName(
  pattern: string,
  source: string,
  stage: string | undefined,
  chosen: readonly Choice[],
): string {
  const file = posix.basename(source).replace(/\.(glsl|spv|wgsl|bir)$/i, '');
  const fields = new Map([
    // As CMake does with the objects of sources that lie elsewhere.
    ['dir', posix.dirname(source).replace(/(?<=^|\/)\.\.(?=\/|$)|:/g, '__')],
    ['file', file],
    ['name', stageOfName(file) === undefined ? file : posix.parse(file).name],
    ['stage', stage ?? stageOfName(file) ?? ''],
    ['variant', chosen.map(({ axis, label }) => `.${harmless(`${axis}_${label}`)}`).join('')],
    ...chosen.map(({ axis, label }) => [axis, harmless(label)] as const),
  ]);
  const filled = pattern
    .replaceAll('\\', '/')
    .replace(/\{([^{}]*)\}/g, (_, field: string) => fields.get(known('field', field, [...fields.keys()])) as string);
  const name = posix.normalize(filled);
  if (/^(\.\.?(\/|$)|\/|[a-z]:)|\/$/i.test(name))
    throw new BurnishError(`the output '${filled}' is no file inside the output folder`);
  return name;
}

/** A macro's value may hold anything, and a file's name may not. */
function harmless(label: string): string {
  return label.replace(/[^\p{L}\p{N}_.+-]/gu, '_');
}
