/** A key is a digest of all that a result depends on: the program, the options, the shader and its includes. */
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { formatOfName, isGlsl, textOf } from '../../api/formats.ts';
import { SourceFile } from '../../formats/glsl/source-file.ts';
import { stageOfName } from '../../formats/glsl/stages.ts';
import { readBytes } from '../../node/files.ts';
import { resolverFor } from '../../node/glsl.ts';
import type { Source } from '../files.ts';
import type { OptimizeJob } from '../tasks/optimize.ts';
import { digest } from './entry.ts';

export interface Identity {
  readonly key: string;
  /** For GLSL, the includes that the key covers. */
  readonly reachable?: ReadonlyMap<string, string>;
}

export class Keys {
  private readonly program = programDigest();
  private compiler: string | undefined = undefined;
  /** What follows each `#include` of a text, by its digest. Many shaders share their headers. */
  private readonly directives = new Map<string, string[]>();

  /** Throws if a file cannot be read. */
  identify({ source, options, probes }: OptimizeJob): Identity {
    const { name, glsl } = source;
    const bytes = readBytes(source);
    const content = digest(bytes);
    const keyWith = (...facts: unknown[]): string =>
      digest(JSON.stringify([this.program, options, probes, content, ...facts]));
    if (!isGlsl(bytes, name, glsl.stage !== undefined)) return { key: keyWith(formatOfName(name)) };
    this.compiler ??= glsl.glslang && spawnSync(glsl.glslang, ['--version'], { encoding: 'utf8' }).stdout;
    const { answers, reachable } = this.includesOf(source, bytes, content);
    return { key: keyWith(stageOfName(name), glsl, this.compiler, answers, [...reachable]), reachable };
  }

  /**
   * Follows every `#include`, since only the compiler knows which are active. Looking each up
   * again also notices a new file that hides the one that was found before.
   */
  private includesOf({ name, glsl }: Source, bytes: Uint8Array, content: string): Includes {
    const resolve = resolverFor(name, glsl.includeDir ?? []);
    const answers: (string | undefined)[] = [];
    const reachable = new Map<string, string>();
    const queue = [{ from: name, written: this.directivesOf(bytes, content) }];
    for (const { from, written } of queue) {
      for (const argument of written) {
        const found = resolve(argument.slice(1, -1), from, argument.startsWith('<'));
        answers.push(found?.file);
        if (found === undefined || reachable.has(found.file)) continue;
        const included = digest(found.source);
        reachable.set(found.file, included);
        queue.push({ from: found.file, written: this.directivesOf(found.source, included) });
      }
    }
    return { answers, reachable };
  }

  private directivesOf(text: Uint8Array | string, content: string): string[] {
    let written = this.directives.get(content);
    if (written === undefined) {
      const { directives } = new SourceFile(undefined, textOf(text));
      written = directives.filter(({ name }) => name === 'include').map(({ argument }) => argument);
      this.directives.set(content, written);
    }
    return written;
  }
}

interface Includes {
  /** The file that each `#include` finds, if any. */
  readonly answers: readonly (string | undefined)[];
  /** Each file's digest, by its name. */
  readonly reachable: ReadonlyMap<string, string>;
}

/**
 * Two builds can share a version number, so this is of the bundle's own code. It holds the manifest,
 * which pins the built-in glslang. Folding uses the engine's `Math`, whose last bits may vary.
 */
function programDigest(): string {
  const folder = fileURLToPath(new URL('.', import.meta.url));
  const scripts = readdirSync(folder).filter((name) => name.endsWith('.cjs'));
  return digest(process.versions.v8, process.arch, ...scripts.sort().map((name) => readFileSync(join(folder, name))));
}
