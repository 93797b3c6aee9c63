import type { Rule } from '../pattern.ts';
import { bitwise } from './bitwise.ts';
import { comparisons } from './comparisons.ts';
import { conversions } from './conversions.ts';
import { extrema } from './extrema.ts';
import { floats } from './floats.ts';
import { integers } from './integers.ts';
import { interpolation } from './interpolation.ts';
import { nans } from './nans.ts';
import { powers } from './powers.ts';
import { selects } from './selects.ts';
import { shifts } from './shifts.ts';
import { sums } from './sums.ts';
import { totals } from './totals.ts';
import { vectors } from './vectors.ts';

/** Selects come early, since a choice of constants is better folded into than worked around. */
export const ALGEBRAIC_RULES: readonly Rule[] = [
  nans,
  selects,
  sums,
  integers,
  bitwise,
  shifts,
  floats,
  powers,
  extrema,
  comparisons,
  conversions,
  vectors,
  interpolation,
  totals,
].flat();
