/** A local variable that is only loaded and stored whole lives in its register. Most code that has not been optimized is such accesses. */
import type { Instruction } from '../../../ir/instruction.ts';
import * as Op from '../../../ir/ops/index.ts';
import type { Value } from '../../../ir/value.ts';
import type { Step } from '../invocation.ts';
import type { ProgramMap } from '../program-map.ts';

/** Undefined for an instruction that does not make, load or store such a variable. */
export function registerAccess(inst: Instruction, program: ProgramMap): Step | undefined {
  const { op, operands } = inst;
  if (op === Op.Variable && fitsRegister(inst)) program.promoted.add(inst);
  const variable = op === Op.Variable ? inst : operands[0];
  if (!program.promoted.has(variable)) return undefined;
  const slot = program.slotOf(variable);
  if (op === Op.Load) {
    const result = program.slotOf(inst);
    return ({ registers, run }) => {
      registers[result] = registers[slot];
      if (registers[slot] === undefined && !run.givenUndefined.has(variable)) run.uninitialized.add(variable);
    };
  }
  const source = program.slotOf(op === Op.Store ? operands[1] : program.module.constants.undef(inst.type.element));
  return ({ registers, run }) => {
    registers[slot] = registers[source];
    if (registers[slot] === undefined && op === Op.Store) run.givenUndefined.add(variable);
  };
}

function fitsRegister(variable: Value): boolean {
  if (variable.type.mode !== 'function') return false;
  for (let use = variable.firstUse; use !== undefined; use = use.next) {
    const { op, literals } = use.user;
    if (use.index !== 0 || !(op === Op.Load || (op === Op.Store && literals.length === 0))) return false;
  }
  return true;
}
