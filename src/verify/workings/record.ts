/** What one run of the first shader did with 32-bit floats. A float is known by its bits without the sign. */
import type { Bits, Data } from '../../ir/bits.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { partOf } from '../../ir/ops/evaluators.ts';
import type { Evaluate, OpInfo } from '../../ir/ops/op.ts';
import { F32 } from '../../ir/types.ts';
import type { FloatObserver } from '../interpreter/float-observer.ts';
import { CHOOSERS, type Choice, isTelling, magnitudeOf } from './choices.ts';

const INFINITY = 0x7f800000;

export class FloatRecord implements FloatObserver {
  /** Each operand and result, with the last instruction that had it. */
  readonly values = new Map<number, Instruction>();
  /** By each of their telling operands. */
  private readonly choices = new Map<Data, (Choice & { readonly inst: Instruction })[]>();
  /** The floats that met one which the second shader is free to replace, and the ops that met only such. */
  private readonly exposed = new Set<number | OpInfo>();
  private readonly foldable: ReadonlySet<Instruction>;
  private readonly folded = new Set<number>();

  /** Another compiler may round the results of the `foldable` instructions otherwise. */
  constructor(foldable: ReadonlySet<Instruction>) {
    this.foldable = foldable;
  }

  choicesOn(operand: Data): readonly (Choice & { readonly inst: Instruction })[] {
    return (isTelling(operand) && this.choices.get(magnitudeOf(operand))) || [];
  }

  /** Whether the first shader may have had a NaN, an infinity or an undefined value in the place of this result. */
  excuses(op: OpInfo | undefined, args: readonly Data[]): boolean {
    return this.exposed.has(op as OpInfo) || args.some((arg) => isTelling(arg) && this.exposed.has(magnitudeOf(arg)));
  }

  evaluate(inst: Instruction, evaluate: Evaluate, args: readonly Data[]): Data {
    const result = evaluate(args);
    const { op, type, operands } = inst;
    let isFirm = (type.scalar !== F32 && type.kind !== 'struct') || this.note(result, inst);
    for (let i = 0; i < args.length; i++)
      if (operands[i].type.scalar === F32 && !this.note(args[i], inst)) isFirm = false;
    if (!isFirm) for (const value of tellingIn(args, [op])) this.exposed.add(value);
    if (this.foldable.has(inst)) for (const value of tellingIn([result], [])) this.folded.add(value);
    if (!CHOOSERS.has(op) || operands[0].type.scalar !== F32) return result;
    for (let lane = 0; lane < type.lanes; lane++) {
      const choice = { inst, op, args: args.map((arg) => partOf(arg, lane) as Bits | undefined) };
      for (const arg of choice.args) {
        const key = magnitudeOf(arg);
        if (isTelling(arg) && this.choices.get(key)?.push(choice) === undefined) this.choices.set(key, [choice]);
      }
    }
    return result;
  }

  /** Says whether the second shader has to keep all of it as it is. */
  private note(data: Data, inst: Instruction): boolean {
    if (data === undefined) return false;
    if (typeof data !== 'object') {
      const magnitude = magnitudeOf(data);
      this.values.set(magnitude, inst);
      return magnitude < INFINITY && !this.folded.has(magnitude);
    }
    let isFirm = true;
    for (const part of data) if (!this.note(part, inst)) isFirm = false;
    return isFirm;
  }
}

function tellingIn<Other>(args: readonly Data[], otherwise: Other[]): (number | Other)[] {
  const telling = (args as unknown[]).flat(2).filter((arg) => isTelling(arg as Data)) as number[];
  return telling.length > 0 ? telling.map(magnitudeOf) : otherwise;
}
