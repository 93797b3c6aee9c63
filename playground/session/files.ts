/** Shaders from the user's disk, and results back to it. */

import { textOf } from '../../src/formats/detect.ts';
import { stageOfName, withoutGlslExtension } from '../../src/formats/glsl/stages.ts';
import { isSpirv } from '../../src/formats/spirv/binary.ts';
import type { Shader } from '../../src/index.ts';
import { guessLanguage, isLanguage } from './languages.ts';
import type { Source } from './session.ts';

export const MAX_MEGABYTES = 16;

export async function readSource(file: File): Promise<Source> {
  if (file.size > MAX_MEGABYTES * 2 ** 20) throw new Error(`it is larger than ${MAX_MEGABYTES} MB`);
  const [, name, suffix = ''] = /^(.*?)(?:\.([^.]*))?$/s.exec(withoutGlslExtension(file.name)) as RegExpExecArray;
  const extension = suffix.toLowerCase();
  const bytes = new Uint8Array(await file.arrayBuffer());
  if (extension === 'spv' || isSpirv(bytes)) return { name, language: 'spv', content: bytes };

  const content = textOf(bytes);
  if (content.includes('\0')) throw new Error('it is neither text nor SPIR-V');
  if (isLanguage(extension)) return { name, language: extension, content };
  if (stageOfName(file.name) !== undefined)
    throw new Error('only vertex, fragment and compute shaders can be GLSL here: compile it to SPIR-V first');
  return {
    name,
    language: guessLanguage(content, file.name) ?? (/\.glsl$/i.test(file.name) ? 'frag' : 'wgsl'),
    content,
  };
}

export function download(name: string, content: Shader): void {
  const href = URL.createObjectURL(new Blob([content as BlobPart], { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
