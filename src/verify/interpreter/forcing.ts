/**
 * Replaces a value wherever it is computed. A value that is not round stands for one place in the
 * source, however the code has been moved or copied, so two shaders are forced alike without being matched.
 */
import type { Bits, Data } from '../../ir/bits.ts';
import type { Step } from './invocation.ts';
import type { ProgramMap } from './program-map.ts';

export function withForcing(code: readonly Step[], program: ProgramMap): Step[] {
  return code.map((step, pc) => {
    const inst = program.instructions[pc];
    if (inst.op.evaluator === undefined || !inst.type.isScalarOrVector) return step;
    const result = program.slotOf(inst);
    return (invocation) => {
      step(invocation);
      const { registers, run } = invocation;
      const forced = (data: Data): Data => {
        if (typeof data === 'object') return data.map(forced);
        const replacement = run.inputs.recipe.forced?.get(data as Bits);
        if (replacement !== undefined) run.forcings.add(data);
        return replacement ?? data;
      };
      registers[result] = forced(registers[result]);
    };
  });
}
