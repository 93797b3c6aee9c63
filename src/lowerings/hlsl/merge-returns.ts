/**
 * Gives a function one `return`, as inlining does to a callee.
 *
 *     if %c { return %a }        %r = switch 0 { default { if %c { leave %a }; leave %b } }
 *     return %b                  return %r
 */

import { Builder } from '../../ir/builder.ts';
import * as Op from '../../ir/ops/index.ts';
import { isMergeable } from '../../ir/types.ts';
import { someInstruction } from '../../ir/walk.ts';
import { makeSingleExit } from '../../passes/module/single-exit.ts';
import { functionPass } from '../../passes/pass.ts';

export const mergeReturns = functionPass(
  { name: 'merge-returns', summary: 'Gives each function one return, at its end.' },
  (func, { module }) => {
    const returnsEarly = someInstruction(func.body, (inst) => inst.op === Op.Return && inst !== func.body.last);
    if (!returnsEarly || !isMergeable(func.returnType)) return false;
    makeSingleExit(func, new Builder(module));
    return true;
  },
);
