/** Where the command's parts are in the single executable: inside it, but for the bytecode, which is each machine's own. */
import { getAsset } from 'node:sea';
import envPaths from 'env-paths';

export function programFile(): string {
  return process.execPath;
}

export function readProgram(): string {
  return getAsset('program.cjs', 'utf8');
}

export function bytecodeFolder(): string {
  return envPaths('burnish', { suffix: '' }).cache;
}

/** `thread.ts` has set it. */
export function workerUrl(): string {
  return 'data:text/javascript,export const { runTasks } = globalThis';
}
