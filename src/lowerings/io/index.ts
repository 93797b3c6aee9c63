import type { Pass } from '../../passes/pass.ts';
import { io } from './io.ts';

export const ioLowerings: readonly Pass[] = [io];
