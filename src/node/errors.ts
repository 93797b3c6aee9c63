import { debuglog, getSystemErrorMap } from 'node:util';
import { messageOf } from '../compile/faults.ts';
import { BurnishError } from '../ir/error.ts';

/** The cause in words, after the file's name if there is one. `NODE_DEBUG=burnish` also prints the stack. */
export function describeError(error: unknown, file?: string): string {
  debuglog('burnish')('%O', error);
  if (error instanceof BurnishError && error.file !== undefined) return error.message;
  const systemReason = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1];
  return new BurnishError(systemReason ?? messageOf(error), undefined, file).message;
}
