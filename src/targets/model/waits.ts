import type { Counter } from './form.ts';
import { instructionsOf, isRegister, type MachineInstruction, type Program } from './machine.ts';

/** How many instructions must first wait for the answer to an access that is still under way. */
export function waitsOf(program: Program): number {
  const issuedAt = new Map<MachineInstruction, number>();
  const answeredUpTo = new Map<Counter, number>();
  let waits = 0;
  for (const [now, inst] of instructionsOf(program).entries()) {
    let mustWait = false;
    for (const source of inst.sources) {
      const writer = isRegister(source) ? source.writers[0] : undefined;
      const counter = writer?.form.counter;
      if (writer === undefined || counter === undefined) continue;
      const issued = issuedAt.get(writer) ?? -1;
      if (issued <= (answeredUpTo.get(counter) ?? -1)) continue;
      answeredUpTo.set(counter, counter.isInOrder ? issued : now - 1);
      mustWait = true;
    }
    if (mustWait) waits++;
    if (inst.form.counter !== undefined) issuedAt.set(inst, now);
  }
  return waits;
}
