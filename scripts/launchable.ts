/** Shapes the command line's bundle for `src/cli/launch.ts`. */
import { createHash } from 'node:crypto';
import type { Rolldown } from 'tsdown';

const UNUSED = '\0unused';

export function launchable(): Rolldown.Plugin {
  return {
    name: 'launchable',
    // Commander loads it, slowly, for subcommands that are other programs. Burnish has none.
    resolveId: {
      order: 'pre',
      handler: (id, importer) => (id === 'node:child_process' && importer?.includes('commander') ? UNUSED : undefined),
    },
    load: (id) => (id === UNUSED ? '' : undefined),
    generateBundle(_, bundle) {
      for (const chunk of Object.values(bundle)) {
        if (chunk.type !== 'chunk') continue;
        // A script that `node:vm` compiles cannot import, so the launcher does that for it.
        const code = toAscii(chunk.code).replace(/\bimport\((?=")/g, 'importModule(');
        const hash = createHash('sha256').update(code).digest('hex').slice(0, 16);
        chunk.code = `(function (exports, require, importModule, __filename, __dirname) {${code}\n}) // ${hash}`;
      }
    },
  };
}

/** ASCII loads with no decoding, and takes half the memory. */
function toAscii(code: string): string {
  return code.replace(/[^\t\n\r -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
