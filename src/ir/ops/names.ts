import * as Op from './index.ts';
import { OpInfo } from './op.ts';

export const OP_NAMES: readonly string[] = Object.values(Op).flatMap((row) => (row instanceof OpInfo ? row.name : []));
