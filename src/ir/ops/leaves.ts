/** The values that are not instructions. */
import { defineOp } from './op.ts';
import { unchecked } from './signatures.ts';

export const Constant = defineOp('constant', unchecked, { role: 'constant' });
export const Null = defineOp('null', unchecked, { role: 'constant' });
export const Undef = defineOp('undef', unchecked, { role: 'constant' });
export const Param = defineOp('param', unchecked);
