/**
 * Loads the bundled program with the bytecode that V8 made of it in an earlier run: compiling it again would take
 * longer than optimizing a small shader. Node 20 has no such cache, and `v8-compile-cache` saves only what is
 * compiled before the program runs, which is little.
 */
import { accessSync, constants, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';

type Program = typeof import('./program.ts');

/** Each `command` has bytecode of its own. With `savesCache`, the run leaves it for the next if it found none. */
export function loadProgram(command: 'opt' | 'report', savesCache: boolean): Program {
  const filename = join(__dirname, 'program.cjs');
  const source = readFileSync(filename, 'latin1');
  // V8 checks only the length of the source, so the name carries the hash that ends it.
  const cacheFile = join(__dirname, `${source.slice(-16)}-${process.versions.v8}-${process.arch}-${command}.v8`);
  const cachedData = unlessFailing(() => readFileSync(cacheFile));
  const script = new Script(source, { filename, cachedData });
  if (savesCache && script.cachedDataRejected !== false) unlessFailing(() => saveAtExit(cacheFile, script));
  const exports = {};
  script.runInThisContext()(exports, require, (name: string) => import(name), filename, __dirname);
  return exports as Program;
}

function saveAtExit(file: string, script: Script): void {
  // Or each run of a read-only install would pay for bytecode that it cannot keep.
  accessSync(__dirname, constants.W_OK);
  // Slow to load, and seldom needed.
  const { cachedDataVersionTag } = require('node:v8') as typeof import('node:v8');
  const tag = cachedDataVersionTag();
  process.once('exit', (status) => {
    // A run that has changed V8's flags has made bytecode that the next would reject.
    if (status !== 0 || cachedDataVersionTag() !== tag) return;
    // Containers that share the folder may share a process id too, and V8 would not notice a mixture of two files.
    const temporary = `${file}.${Math.random().toString(36).slice(2)}`;
    unlessFailing(() => {
      writeFileSync(temporary, script.createCachedData(), { flush: true });
      renameSync(temporary, file);
    });
    unlessFailing(() => rmSync(temporary, { force: true }));
  });
}

/** A missing cache, or a folder that is read-only, costs only time. */
function unlessFailing<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
