import type { Pass } from '../pass.ts';
import { constantFolding, copyProp, cse } from '../visitors.ts';
import { algebraic } from './algebraic.ts';
import { algebraicLate } from './algebraic-late.ts';
import { eraseUnused } from './erase-unused.ts';
import { idivConst } from './idiv-const.ts';
import { intrinsics } from './intrinsics.ts';
import { matrixProducts } from './matrix-products.ts';
import { mediump } from './mediump.ts';
import { pairLanes } from './pair-lanes.ts';
import { phiPrecision } from './phi-precision.ts';
import { regroupParams } from './regroup-params.ts';
import { regroupProducts } from './regroup-products.ts';
import { shrinkVectors } from './shrink-vectors.ts';
import { submatrices } from './submatrices.ts';
import { transposes } from './transposes.ts';
import { undef } from './undef.ts';
import { vectorize } from './vectorize.ts';

export const valuePasses: readonly Pass[] = [
  eraseUnused,
  copyProp,
  cse,
  constantFolding,
  algebraic,
  algebraicLate,
  idivConst,
  undef,
  shrinkVectors,
  regroupParams,
  vectorize,
  pairLanes,
  matrixProducts,
  regroupProducts,
  transposes,
  submatrices,
  mediump,
  phiPrecision,
  intrinsics,
];
