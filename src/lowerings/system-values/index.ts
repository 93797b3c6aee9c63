import type { Pass } from '../../passes/pass.ts';
import { helperInvocation } from './helper-invocation.ts';
import { isHelperInvocation } from './is-helper-invocation.ts';
import { v3dSubgroups } from './v3d-subgroups.ts';
import { vertexIdZeroBased } from './vertex-id-zero-based.ts';

export const systemValueLowerings: readonly Pass[] = [
  vertexIdZeroBased,
  isHelperInvocation,
  helperInvocation,
  v3dSubgroups,
];
