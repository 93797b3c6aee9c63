/** Shapes the command line's bundle for `src/cli/launch.ts`. */
import { createHash } from 'node:crypto';
import type { Rolldown } from 'tsdown';

const UNUSED = '\0unused';
const LATE = '\0late:';
/** Node has loaded these before any program starts. */
const LOADED = /^node:(fs|path|util)$/;

/** Packages that are not bundled stay outside, and load with the module that imports them. */
export function launchable(isBundled: (id: string) => boolean): Rolldown.Plugin {
  return {
    name: 'launchable',
    resolveId: {
      order: 'pre',
      handler(id, importer = '', { kind }) {
        // Commander loads it, slowly, for subcommands that are other programs. Burnish has none.
        if (id === 'node:child_process' && importer.includes('commander')) return UNUSED;
        if (importer.startsWith(LATE)) return { id, external: true };
        // The bundler would hoist the import to the top, but leaves a `require` where it is.
        const isOutside = /^[@a-z][^\\]*$/.test(id) && !isBundled(id) && !LOADED.test(id);
        return isOutside && kind === 'import-statement' && importer !== '' ? LATE + id : undefined;
      },
    },
    load(id) {
      if (id === UNUSED) return '';
      return id.startsWith(LATE) ? `module.exports = require('${id.slice(LATE.length)}');` : undefined;
    },
    generateBundle(_, bundle) {
      for (const chunk of Object.values(bundle)) {
        if (chunk.type !== 'chunk') continue;
        // A script that `node:vm` compiles cannot import, so the launcher does that for it.
        const code = toAscii(chunk.code).replace(/\bimport\((?=")/g, 'importModule(');
        const hash = createHash('sha256').update(code).digest('hex').slice(0, 16);
        chunk.code = `(function (exports, require, importModule, __filename, __dirname) {'use strict';${code}\n}) // ${hash}`;
      }
    },
  };
}

/** ASCII loads with no decoding, and takes half the memory. */
function toAscii(code: string): string {
  return code.replace(/[^\t\n\r -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
