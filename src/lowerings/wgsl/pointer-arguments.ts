/** A SPIR-V function takes only pointers to whole variables, and none into a buffer. Any other call has to go. */

import { BurnishError } from '../../ir/error.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { MAX_GROWN_NESTING } from '../../ir/limits.ts';
import type { Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import { someInstruction } from '../../ir/walk.ts';
import { inline } from '../../passes/module/inline.ts';
import type { PassContext } from '../../passes/pass.ts';

export function inlinePointerArguments(context: PassContext): void {
  if (!hasForbiddenCall(context.module)) return;
  // Not a step of its own, since `lower-wgsl` must work alone in a pass list.
  inline.run(context, { ...inline.defaults, exhaustive: true });
  if (hasForbiddenCall(context.module))
    throw new BurnishError(
      `inlining a call that passes a pointer would nest deeper than the limit of ${MAX_GROWN_NESTING}`,
    );
}

function hasForbiddenCall({ functions }: Module): boolean {
  return functions.some(({ body }) => someInstruction(body, isForbiddenCall));
}

/** Workgroup variables are about to get other types, so they count too. */
function isForbiddenCall({ op, operands }: Instruction): boolean {
  return (
    op === Op.Call &&
    operands.some(
      ({ op, type }) =>
        type.kind === 'pointer' && (op === Op.Access || (type.mode !== 'function' && type.mode !== 'private')),
    )
  );
}
