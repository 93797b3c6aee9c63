/** The steps that every GPU's model shares. */

import type { EntryPoint, Module } from '../../ir/module.ts';
import type { Counter } from './form.ts';
import { instructionsOf, isRegister, type Machine, type MachineInstruction, type Program } from './machine.ts';
import { peakBits, type Range, rangesOf } from './registers.ts';
import { schedule, type Timing } from './schedule.ts';
import { translate } from './translate.ts';

export interface Compiled extends Program, Timing {
  readonly ranges: readonly Range[];
  /** The most 32-bit registers that an invocation needs at once. */
  readonly registers: number;
}

export function compile(module: Module, entry: EntryPoint, machine: Machine): Compiled {
  const program = translate(module, entry, machine);
  const timing = schedule(program, machine);
  const ranges = rangesOf(program);
  return { ...program, ...timing, ranges, registers: Math.ceil(peakBits(ranges) / 32) };
}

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
