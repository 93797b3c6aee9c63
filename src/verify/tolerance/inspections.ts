/**
 * Even relaxed floats keep their NaNs, infinities and signed zeros for the instructions that look
 * for them. A run that keeps them all notes what those instructions saw, and a run that is careless
 * of them shows them the same. So no analysis has to say which values lead there.
 */
import type { Data } from '../../ir/bits.ts';
import type { Instruction } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import type { Evaluate, OpInfo } from '../../ir/ops/op.ts';
import type { FloatObserver } from '../interpreter/float-observer.ts';

const INSPECTORS = new Set<OpInfo>([Op.IsNan, Op.IsInf, Op.Bitcast, Op.UnpackDouble2x32, Op.NMin, Op.NMax, Op.NClamp]);

/** In a shader that is `precise` anywhere, every comparison counts. */
export function inspects({ op, type, operands: [a, b] }: Instruction, isPrecise: boolean): boolean {
  if (a?.type.scalar.kind !== 'float') return false;
  if (type.scalar.kind !== 'bool' || b === undefined) return INSPECTORS.has(op) || (isPrecise && op.variesOnNaN);
  const loadsAlike = a.op === Op.Load && b.op === Op.Load;
  return isPrecise || a === b || (loadsAlike && (a as Instruction).operands[0] === (b as Instruction).operands[0]);
}

export class Inspections {
  /** The results of each inspector, in the order of its executions. */
  private readonly results = new Map<Instruction, Data[]>();

  constructor(inspectors: readonly Instruction[]) {
    for (const inst of inspectors) this.results.set(inst, []);
  }

  noting(careful: FloatObserver): FloatObserver {
    return {
      evaluate: (inst: Instruction, evaluate: Evaluate, args: readonly Data[]): Data => {
        const result = careful.evaluate(inst, evaluate, args);
        this.results.get(inst)?.push(result);
        return result;
      },
    };
  }

  repeating(careless: FloatObserver): FloatObserver {
    for (const results of this.results.values()) results.reverse();
    return {
      evaluate: (inst: Instruction, evaluate: Evaluate, args: readonly Data[]): Data => {
        const noted = this.results.get(inst);
        return noted?.length ? noted.pop() : careless.evaluate(inst, evaluate, args);
      },
    };
  }
}
