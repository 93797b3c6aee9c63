import { BurnishError, Incomplete, Inexpressible, Unmodelled } from '../ir/error.ts';

/**
 * Runs one stage of the work on a shader, such as "the SPIR-V reader" or "pass cse". Whatever it
 * throws becomes a `BurnishError` that names the file, and has the original as its `cause`.
 */
export function guarded<T>(stage: string, file: string | undefined, work: () => T): T {
  try {
    return work();
  } catch (cause) {
    throw faultIn(stage, file, cause);
  }
}

export function faultIn(stage: string, file: string | undefined, cause: unknown): BurnishError {
  if (cause instanceof BurnishError && (file === undefined || cause.file !== undefined)) return cause;
  const place = cause instanceof BurnishError ? cause.place : undefined;
  return Object.assign(new BurnishError(reasonFor(cause, stage), place, file), { cause });
}

export function isStackOverflow(error: unknown): boolean {
  if (error instanceof RangeError) return error.message.includes('call stack');
  return error instanceof Error && isStackOverflow(error.cause);
}

/** Whether a reader gave up on a shader that may well be valid. */
export function isUnmodelled(error: unknown): error is BurnishError {
  return error instanceof Unmodelled || (error instanceof BurnishError && isUnmodelled(error.cause));
}

export function isIncomplete(error: unknown): error is BurnishError {
  return error instanceof Incomplete || (error instanceof BurnishError && isIncomplete(error.cause));
}

export function isInexpressible(error: unknown): error is BurnishError {
  return error instanceof Inexpressible || (error instanceof BurnishError && isInexpressible(error.cause));
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

function reasonFor(cause: unknown, stage: string): string {
  if (cause instanceof BurnishError) return cause.reason;
  if (isStackOverflow(cause)) return `the shader nests too deeply: ${stage} ran out of stack`;
  return `internal error in ${stage}: ${messageOf(cause)} (this is a bug in Burnish)`;
}
