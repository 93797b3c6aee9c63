/** The opcode and operand words of one instruction, given the ids of its operands. Functions and globals share this. */

import { type Bits, signedValue } from '../../../ir/bits.ts';
import { NONE } from '../../../ir/decorations.ts';
import { BurnishError } from '../../../ir/error.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import * as Op from '../../../ir/ops/index.ts';
import type { OpInfo } from '../../../ir/ops/op.ts';
import { rootOf } from '../../../ir/pointers.ts';
import { pointerTo, type Type } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import { GLSL_STD_450, isBufferBlock } from '../binary.ts';
import { encodingOf } from '../encodings.ts';
import * as Spv from '../opcodes.generated.ts';
import type { Output } from './output.ts';
import { opcodeNamed, type TypeWriter } from './types.ts';

export interface Spelling {
  readonly opcode: number;
  /** After the result id. */
  readonly words: readonly number[];
}

/** May reorder and extend `ids`. */
export function spell(inst: Instruction, ids: number[], output: Output, types: TypeWriter): Spelling {
  const { op, literals } = inst;
  if (op.isOpaque) return spellOpaque(inst, ids, output, types);
  return spellPlain(op, ids, output, literals);
}

/** For an op that has a row among the encodings. */
export function spellPlain(op: OpInfo, ids: number[], output: Output, literals: readonly number[] = NONE): Spelling {
  const encoding = encodingOf(op);
  if (encoding === undefined) throw new BurnishError(`SPIR-V cannot express ${op.name}`);
  if (encoding.swapped) ids.reverse();
  if (literals.length > 0) ids.splice(encoding.literalsAt, 0, ...literals);
  if (encoding.isExtended)
    return { opcode: Spv.OpExtInst, words: [output.importId(GLSL_STD_450), encoding.opcode, ...ids] };
  if (ids.length > 0 && op === Op.EmitVertex) return { opcode: Spv.OpEmitStreamVertex, words: ids };
  if (ids.length > 0 && op === Op.EndPrimitive) return { opcode: Spv.OpEndStreamPrimitive, words: ids };
  return { opcode: encoding.opcode, words: ids };
}

function spellOpaque({ opaque }: Instruction, ids: readonly number[], output: Output, types: TypeWriter): Spelling {
  let next = 0;
  const words = opaque.args.map((arg) => {
    if (arg.kind === 'literal') return arg.word;
    if (arg.kind === 'operand') return ids[next++];
    if (arg.kind === 'type') return types.id(arg.type);
    return arg.kind === 'string' ? output.stringId(arg.text) : output.functionId(arg.func);
  });
  const isCore = /^Op[A-Z]\w*$/.test(opaque.name);
  return isCore
    ? { opcode: opcodeNamed(opaque.name), words }
    : { opcode: Spv.OpExtInst, words: [output.importId(opaque.name), ...words] };
}

/** A value's type as SPIR-V has it: a pointer into an old-style storage buffer is `Uniform`. */
export function writtenType(value: Value): Type {
  const { type } = value;
  return type.mode === 'ssbo' && isBufferBlock(rootOf(value).type.element) ? pointerTo('ubo', type.element) : type;
}

/** A number as literal words. A narrow signed one fills its word with its sign. */
export function literalWords(bits: Bits, width: number, signed: boolean): number[] {
  if (typeof bits === 'bigint') return [Number(bits & 0xffffffffn), Number(bits >> 32n)];
  return [signed ? (signedValue(bits, width) as number) : bits];
}
