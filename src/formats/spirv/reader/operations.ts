/** Reads the instructions that the table of encodings describes, in a function or as `OpSpecConstantOp`. */
import { NONE } from '../../../ir/decorations.ts';
import type { OpInfo, Site } from '../../../ir/ops/op.ts';
import type { Type } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import type { Encoding } from '../encodings.ts';
import type { Cursor } from './cursor.ts';

export interface OperandSource {
  operand(id: number): Value;
}

export interface Operation extends Site {
  operands: Value[];
}

export function readOperation(cursor: Cursor, encoding: Encoding, type: Type, values: OperandSource): Operation {
  const { remaining } = cursor;
  const { literalsAt } = encoding;
  const literalCount = remaining <= literalsAt ? 0 : encoding.hasOneLiteral ? 1 : remaining - literalsAt;
  const operands = new Array<Value>(remaining - literalCount);
  const literals = literalCount === 0 ? undefined : new Array<number>(literalCount);
  for (let i = 0; i < remaining; i++) {
    if (i < literalsAt) operands[i] = values.operand(cursor.word());
    else if (i < literalsAt + literalCount) (literals as number[])[i - literalsAt] = cursor.word();
    else operands[i - literalCount] = values.operand(cursor.word());
  }
  if (encoding.swapped) operands.reverse();
  return { type: type.signless, operands, literals: literals ?? NONE };
}

export function checkTypes(cursor: Cursor, op: OpInfo, site: Site): void {
  if (op.signature.accepts(site)) return;
  cursor.fail(`${cursor.row.name}: the operands or the result type are wrong for ${op.name}`);
}

/** Whether an op is applied to a type that it has no meaning for in the IR, such as a cooperative matrix. */
export function involvesOpaqueType({ type, operands }: Site): boolean {
  if (type.kind === 'opaque') return true;
  for (let i = 0; i < operands.length; i++) if (operands[i].type.kind === 'opaque') return true;
  return false;
}
