/**
 * Moves the lowered reads of inputs to the start of the function, for GPUs that hand them over only there.
 *
 *     if %c { %x = load_input<0, 0> 0; A }     becomes     %x = load_input<0, 0> 0; if %c { A }
 */
import { isSpeculatable } from '../../analysis/effects.ts';
import type { Instruction } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import type { OpInfo } from '../../ir/ops/op.ts';
import type { Value } from '../../ir/value.ts';
import { walk } from '../../ir/walk.ts';
import { functionPass } from '../../passes/pass.ts';

const READS = new Set<OpInfo>([Op.Barycentric, Op.LoadInput, Op.LoadInterpolatedInput]);

export const inputsToTop = functionPass(
  { name: 'inputs-to-top', summary: 'Moves the lowered reads of inputs to the start of the function.' },
  ({ body }) => {
    const reads = new Set<Value>();
    walk(body, (inst) => {
      const isReady = (operand: Value): boolean => operand.op.isConstant || reads.has(operand);
      if (READS.has(inst.op) && inst.operands.every(isReady) && isSpeculatable(inst)) reads.add(inst);
    });
    let next = body.first as Instruction;
    let progress = false;
    for (const read of reads as Set<Instruction>) {
      if (read === next) next = next.next as Instruction;
      else {
        read.moveBefore(next);
        progress = true;
      }
    }
    return progress;
  },
);
