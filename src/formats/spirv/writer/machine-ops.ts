/** Spells the ops of `ir/ops/machine.ts`, for which SPIR-V has no one instruction. */

import { UNSIGNED } from '../../../analysis/signs.ts';
import { constantIndex } from '../../../ir/constants.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import * as Op from '../../../ir/ops/index.ts';
import type { OpInfo } from '../../../ir/ops/op.ts';
import { F32, I32, type Type, vectorOf } from '../../../ir/types.ts';
import type { Spelling } from './spelling.ts';
import { spellPlain } from './spelling.ts';
import type { Writing } from './values.ts';

/** Writes the instructions that lead up to the last one. Every integer that they make is unsigned. */
class Steps {
  private readonly writing: Writing;

  constructor(writing: Writing) {
    this.writing = writing;
  }

  constant(type: Type, value: number): number {
    return this.writing.globals.id(this.writing.module.constants.of(type, value), UNSIGNED);
  }

  step(type: Type, op: OpInfo, ...operands: number[]): number {
    const { globals, blocks } = this.writing;
    const { opcode, words } = this.last(op, ...operands);
    return blocks.helper(opcode, globals.types.id(type), words);
  }

  last(op: OpInfo, ...operands: number[]): Spelling {
    return spellPlain(op, operands, this.writing.output);
  }
}

type Speller = (s: Steps, inst: Instruction, ids: readonly number[]) => Spelling;

function field(extract: OpInfo, width: number): Speller {
  return (s, { operands }, [word, index]) => {
    const known = constantIndex(operands[1]);
    const count = s.constant(I32, width);
    return s.last(
      extract,
      word,
      known === undefined ? s.step(I32, Op.IMul, index, count) : s.constant(I32, known * width),
      count,
    );
  };
}

const rotate: Speller = (s, { type }, [value, count]) => {
  const shifted = (shift: OpInfo, by: number): number =>
    s.step(type, shift, value, s.step(type, Op.IAnd, by, s.constant(type, type.width - 1)));
  return s.last(Op.IOr, shifted(Op.IShl, count), shifted(Op.UShr, s.step(type, Op.INeg, count)));
};

function packed(pack: OpInfo): Speller {
  return (s, { operands }, ids) => s.last(pack, s.step(vectorOf(operands[0].type, ids.length), Op.Construct, ...ids));
}

const unpackSplit: Speller = (s, { type, operands, literals }, [whole]) =>
  s.last(Op.Extract, s.step(vectorOf(type, operands[0].type.width / type.width), Op.Bitcast, whole), literals[0]);

const unpackHalf: Speller = (s, { literals }, [word]) =>
  s.last(Op.Extract, s.step(vectorOf(F32, 2), Op.UnpackHalf2x16, word), literals[0]);

const SPELLERS = new Map<OpInfo, Speller>([
  [Op.Rcp, (s, { type }, [divisor]) => s.last(Op.FDiv, s.constant(type, 1), divisor)],
  [Op.RotateLeft, rotate],
  [Op.ExtractU8, field(Op.UBitfieldExtract, 8)],
  [Op.ExtractI8, field(Op.SBitfieldExtract, 8)],
  [Op.ExtractU16, field(Op.UBitfieldExtract, 16)],
  [Op.ExtractI16, field(Op.SBitfieldExtract, 16)],
  [Op.PackSplit, packed(Op.Bitcast)],
  [Op.PackHalfSplit, packed(Op.PackHalf2x16)],
  [Op.UnpackSplit, unpackSplit],
  [Op.UnpackHalfSplit, unpackHalf],
]);

/** Writes all but the last instruction, and returns that. Undefined for any other op. */
export function spellMachineOp(inst: Instruction, ids: readonly number[], writing: Writing): Spelling | undefined {
  return SPELLERS.get(inst.op)?.(new Steps(writing), inst, ids);
}
