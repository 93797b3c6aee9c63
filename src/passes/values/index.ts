import type { Pass } from '../pass.ts';
import { copyProp } from './copy-prop.ts';
import { cse } from './cse.ts';
import { intrinsics } from './intrinsics.ts';
import { matrixProducts } from './matrix-products.ts';
import { phiPrecision } from './phi-precision.ts';
import { regroupParams } from './regroup-params.ts';
import { shrinkVectors } from './shrink-vectors.ts';
import { transposes } from './transposes.ts';
import { undef } from './undef.ts';
import { vectorize } from './vectorize.ts';

export const valuePasses: readonly Pass[] = [
  copyProp,
  cse,
  undef,
  shrinkVectors,
  regroupParams,
  vectorize,
  matrixProducts,
  transposes,
  phiPrecision,
  intrinsics,
];
