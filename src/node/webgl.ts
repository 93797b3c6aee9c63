/** WebGL's GLSL on disk: its includes, its prelude, and the chunks of the project's three.js. */
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import type { OptimizeOptions } from '../compile/options.ts';
import { type Shader, textOf } from '../formats/detect.ts';
import { type IncludeRules, withIncludes } from '../formats/source/includes.ts';
import type { Joined } from '../formats/source/joined.ts';
import { readBytes } from './files.ts';
import type { GlslFlags } from './glsl.ts';
import { type Resolver, resolverFor } from './includes.ts';

export interface LoadedWebGl {
  readonly joined: Joined;
  /** With the prelude's file. */
  readonly includes: readonly string[];
  readonly options: Pick<OptimizeOptions, 'stage' | 'defines' | 'undefines' | 'prelude' | 'final' | 'chunks'>;
}

export function loadWebGl(file: string, shader: Shader, flags: GlslFlags): LoadedWebGl {
  const { define: defines, undefine: undefines, final, prelude, includeDir = [] } = flags;
  const { joined, includes } = withIncludes({ file, text: textOf(shader) }, rulesFor(resolverFor(file, includeDir)));
  if (prelude !== undefined && prelude !== 'three') includes.push(prelude);
  const stage = flags.stage as OptimizeOptions['stage'];
  return { joined, includes, options: { stage, defines, undefines, final, ...preludeOptions(prelude, file) } };
}

/** `prelude` is a path, or `three`. */
export function preludeOptions(
  prelude: string | undefined,
  shader: string,
): Pick<OptimizeOptions, 'prelude' | 'chunks'> {
  if (prelude === 'three') return { prelude, chunks: threeChunksFor(shader) };
  return prelude === undefined ? {} : { prelude: textOf(readBytes({ name: prelude })) };
}

/** A name with no extension may be that of a file with `extension`. */
export function rulesFor(resolver: Resolver, extension = 'glsl'): IncludeRules {
  return {
    find(name, from, isAngled) {
      const found =
        resolver(name, from, isAngled) ?? (isAngled ? undefined : resolver(`${name}.${extension}`, from, false));
      return found && { file: found.file, text: textOf(found.source) };
    },
  };
}

/** Without them, each chunk is taken to see all that is declared before it. */
function threeChunksFor(shader: string): Record<string, string> | undefined {
  try {
    return createRequire(resolve(shader))('three/src/renderers/shaders/ShaderChunk.js').ShaderChunk;
  } catch {
    return undefined;
  }
}
