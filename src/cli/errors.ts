import { BurnishError } from '../ir/error.ts';

export const Exit = { Failed: 1, Usage: 2, Inconclusive: 3 } as const;

/** The command line is wrong, whatever the files hold. */
export class UsageError extends Error {}

/** Runs a check of the library's on what the command line gave. */
export function checkUsage<T>(check: () => T): T {
  try {
    return check();
  } catch (error) {
    throw error instanceof BurnishError ? new UsageError(error.message) : error;
  }
}
