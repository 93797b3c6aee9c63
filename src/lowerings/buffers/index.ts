import type { Pass } from '../../passes/pass.ts';
import { explicitIo } from './explicit-io.ts';

export const bufferLowerings: readonly Pass[] = [explicitIo];
