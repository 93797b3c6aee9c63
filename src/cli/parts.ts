/** Where the command's parts are in the package. The single executable has `executable/parts.ts` in this file's place. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

export function programFile(): string {
  return join(__dirname, 'program.cjs');
}

export function readProgram(): string {
  return readFileSync(programFile(), 'latin1');
}

export function bytecodeFolder(): string {
  return __dirname;
}

/** Of the module that exports `runTasks`. */
export function workerUrl(): string {
  return pathToFileURL(join(__dirname, 'worker.cjs')).href;
}
