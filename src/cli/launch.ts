/**
 * Loads the bundled program with the bytecode that V8 made of it in an earlier run: compiling it again would take
 * longer than optimizing a small shader. Node 20 has no such cache, and `v8-compile-cache` saves only what is
 * compiled before the program runs, which is little.
 */
import { accessSync, constants, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';

type Program = typeof import('./program.ts');

export interface Launch {
  readonly program: Program;
  /** Present if no bytecode was of use, and the folder can take some. The program leaves V8 untuned until the call. */
  readonly saveBytecode?: () => void;
}

/** Each `command` has bytecode of its own. */
export function launch(command: 'opt' | 'report', mayTrain: boolean): Launch {
  const filename = join(__dirname, 'program.cjs');
  const source = readFileSync(filename, 'latin1');
  // V8 checks only the length of the source, so the name carries the hash that ends it.
  const cacheFile = join(__dirname, `${source.slice(-16)}-${process.versions.v8}-${process.arch}-${command}.v8`);
  const cachedData = unlessFailing(() => readFileSync(cacheFile));
  const script = new Script(source, { filename, cachedData });
  const program = {} as Program;
  script.runInThisContext()(program, require, (name: string) => import(name), filename, __dirname);
  const save = mayTrain && script.cachedDataRejected !== false && unlessFailing(() => saver(cacheFile, script));
  if (!save) return { program };
  program.holdTuning(true);
  return {
    program,
    saveBytecode() {
      save();
      program.holdTuning(false);
    },
  };
}

function saver(file: string, script: Script): () => void {
  // Or each run of a read-only install would pay for bytecode that it cannot keep.
  accessSync(__dirname, constants.W_OK);
  // Slow to load, and seldom needed.
  const { cachedDataVersionTag } = require('node:v8') as typeof import('node:v8');
  const tag = cachedDataVersionTag();
  return () => {
    // Once any thread has changed V8's flags, the next run would reject the bytecode.
    if (cachedDataVersionTag() !== tag) return;
    // Containers that share the folder may share a process id too, and V8 would not notice a mixture of two files.
    const temporary = `${file}.${Math.random().toString(36).slice(2)}`;
    unlessFailing(() => {
      writeFileSync(temporary, script.createCachedData(), { flush: true });
      renameSync(temporary, file);
    });
    unlessFailing(() => rmSync(temporary, { force: true }));
  };
}

/** A missing cache, or a folder that is read-only, costs only time. */
function unlessFailing<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
