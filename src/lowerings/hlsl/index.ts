import type { Pass } from '../../passes/pass.ts';
import { flattenResourceArrays } from './flatten-resource-arrays.ts';
import { interpolateInputs } from './interpolate-inputs.ts';
import { mergeReturns } from './merge-returns.ts';
import { pairInterlocks } from './pair-interlocks.ts';

/** What HLSL's front ends leave for later, and no optimization does by the way. */
export const hlslLowerings: readonly Pass[] = [mergeReturns, flattenResourceArrays, interpolateInputs, pairInterlocks];
