import { scalarsOf } from '../../../ir/extent.ts';
import { MAX_ESSL_PRIVATE_BYTES, MAX_ESSL_UNIFORM_BYTES } from '../../../ir/limits.ts';
import type { Mode, Type } from '../../../ir/types.ts';
import { fail } from '../../source/fault.ts';
import { typeName } from '../types.ts';

/** Browsers refuse a larger variable, used or not. */
export function checkSize(at: number, type: Type, mode: Mode): void {
  const limit = mode === 'handle' || mode === 'ubo' ? MAX_ESSL_UNIFORM_BYTES : MAX_ESSL_PRIVATE_BYTES;
  if (type.isAggregate && 4 * scalarsOf(type) > limit)
    fail(at, `${typeName(type)} is larger than the limit of ${limit} bytes`);
}
