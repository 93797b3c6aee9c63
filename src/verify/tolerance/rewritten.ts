/**
 * Finds the float instructions of one run that another did not simply repeat.
 *
 * Where both ran the same op on the same operands, no rounding error can have come between them.
 * Sparing those instructions the noise keeps, say, a hash like `fract(sin(x) * 43758.5)` from
 * excusing every fault after it.
 */
import type { Data } from '../../ir/bits.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { partOf } from '../../ir/ops/evaluators.ts';
import type { Evaluate } from '../../ir/ops/op.ts';
import { mix, mixWide } from '../inputs/hash.ts';
import { computes, type FloatObserver } from '../interpreter/float-observer.ts';

interface Executions {
  /** Hashes of the op with its operands, lane by lane where lanes are independent. */
  readonly computations: Set<number>;
  readonly operands: Set<Data>;
  readonly results: Set<Data>;
}

/** A rewrite can reach through instructions that stay for other users, and takes on their cancellation. */
const REACH = 2;

export class FloatLog implements FloatObserver {
  readonly byInstruction = new Map<Instruction, Executions>();

  evaluate(inst: Instruction, evaluate: Evaluate, args: readonly Data[]): Data {
    const result = evaluate(args);
    if (!computes(inst)) return result;
    let executions = this.byInstruction.get(inst);
    if (executions === undefined) {
      executions = { computations: new Set(), operands: new Set(), results: new Set() };
      this.byInstruction.set(inst, executions);
    }
    const { code, lanewise } = inst.op;
    for (let lane = 0; lane < (lanewise ? inst.type.lanes : 1); lane++) {
      executions.computations.add(hashOf(code, lanewise ? args.map((arg) => partOf(arg, lane)) : args));
    }
    addScalars(executions.operands, args);
    addScalars(executions.results, result);
    return result;
  }
}

export function rewrittenInstructions(before: FloatLog, after: FloatLog): Set<Instruction> {
  const repeated = new Set([...after.byInstruction.values()].flatMap(({ computations }) => [...computations]));
  const all = [...before.byInstruction];
  let found = all.filter(([, { computations }]) => [...computations].some((hash) => !repeated.has(hash)));
  const rewritten = new Set(found.map(([inst]) => inst));
  // Values are followed by their bits, which takes them through memory and calls.
  for (let step = 0; step < REACH; step++) {
    const wanted = new Set(found.flatMap(([, { operands }]) => [...operands]));
    found = all.filter(([inst, { results }]) => !rewritten.has(inst) && [...results].some((bits) => wanted.has(bits)));
    for (const [inst] of found) rewritten.add(inst);
  }
  return rewritten;
}

function hashOf(seed: number, data: Data): number {
  if (typeof data === 'object') return data.reduce<number>(hashOf, seed);
  if (typeof data === 'bigint') return mix(mix(seed, Number(data >> 32n)), Number(data & 0xffffffffn));
  return mixWide(seed, data ?? -1);
}

function addScalars(set: Set<Data>, data: Data): void {
  if (typeof data === 'object') for (const part of data) addScalars(set, part);
  else set.add(data);
}
