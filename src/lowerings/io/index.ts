import type { Pass } from '../../passes/pass.ts';
import { fbRead } from './fb-read.ts';
import { io } from './io.ts';
import { ioToElements } from './io-to-elements.ts';

export const ioLowerings: readonly Pass[] = [io, ioToElements, fbRead];
