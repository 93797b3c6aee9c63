import type { Pass } from '../../passes/pass.ts';
import { explicitIo } from './explicit-io.ts';
import { ioOffsets } from './io-offsets.ts';
import { loadStoreVectorize } from './load-store-vectorize.ts';
import { offsets } from './offsets.ts';
import { uboRanges } from './ubo-ranges.ts';
import { v3dScalarAccess } from './v3d-scalar-access.ts';

export const bufferLowerings: readonly Pass[] = [
  explicitIo,
  offsets,
  loadStoreVectorize,
  ioOffsets,
  uboRanges,
  v3dScalarAccess,
];
