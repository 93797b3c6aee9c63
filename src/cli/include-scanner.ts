/** Finds the files that GLSL may include, without compiling it. */
import { textOf } from '../formats/detect.ts';
import { SourceFile } from '../formats/glsl/source-file.ts';
import { resolverFor } from '../node/includes.ts';
import { digest } from './cache/entry.ts';

export interface Includes {
  /** The file that each `#include` finds, if any. */
  readonly answers: readonly (string | undefined)[];
  /** Each file's digest, by its name. */
  readonly reachable: ReadonlyMap<string, string>;
}

export class IncludeScanner {
  /** What follows each `#include` of a text, by its digest. Many shaders share their headers. */
  private readonly directives = new Map<string, string[]>();

  /**
   * Follows every `#include`, since only the compiler knows which are active. Looking each up
   * again also notices a new file that hides the one that was found before.
   */
  scan(shader: string, bytes: Uint8Array, folders: readonly string[] = []): Includes {
    const resolve = resolverFor(shader, folders);
    const answers: (string | undefined)[] = [];
    const reachable = new Map<string, string>();
    const queue = [{ from: shader, written: this.directivesOf(bytes, digest(bytes)) }];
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
