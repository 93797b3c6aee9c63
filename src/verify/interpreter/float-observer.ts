/** How the verifier gets between an instruction on floats and its evaluator. */
import type { Data } from '../../ir/bits.ts';
import type { Instruction } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import type { Evaluate, OpInfo } from '../../ir/ops/op.ts';

export interface FloatObserver {
  evaluate(inst: Instruction, evaluate: Evaluate, args: readonly Data[]): Data;
}

/** They pass floats on without looking at them. */
const MOVES = new Set<OpInfo>([
  ...[Op.Construct, Op.Extract, Op.Insert, Op.Shuffle, Op.ExtractDynamic, Op.InsertDynamic, Op.Transpose],
]);
/** They look at floats, or choose among them, without computing on them. */
const LOOKS = new Set<OpInfo>([Op.Select, Op.Bitcast, Op.IsNan, Op.IsInf, Op.PackDouble2x32, Op.UnpackDouble2x32]);

/** Whether a `FloatObserver` is told of it. */
export function isObservable({ op, type, operands }: Instruction): boolean {
  return !MOVES.has(op) && (type.scalar.kind === 'float' || operands[0]?.type.scalar.kind === 'float');
}

/** Of what is observable. */
export function computes({ op }: Instruction): boolean {
  return !LOOKS.has(op);
}
