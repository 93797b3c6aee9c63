/** Arithmetic that GPUs have and SPIR-V lacks. Lowerings make these, and the SPIR-V writer spells them out. */
import { type Bits, wrap } from '../bits.ts';
import { F32, I32, type Type, vectorOf } from '../types.ts';
import type { Value } from '../value.ts';
import { Bitcast, PackHalf2x16, UnpackHalf2x16 } from './conversion.ts';
import { onFloats, onUnsigned, partOf, perLane } from './evaluators.ts';
import { defineOp, type Evaluator, type OpInfo, type Site } from './op.ts';
import {
  always,
  type Constraint,
  exactly,
  first,
  floats,
  int,
  ints,
  same,
  stated,
  typed,
  uniform,
} from './signatures.ts';

export const Rcp = defineOp('rcp', uniform(floats, 1), {
  lanewise: true,
  approximate: true,
  expensive: true,
  evaluator: onFloats((a) => 1 / a),
});

/** The count is taken modulo the width. */
export const RotateLeft = defineOp('rotate_left', uniform(ints, 2), {
  lanewise: true,
  evaluator: onUnsigned((a, count, width) => {
    const by = count % BigInt(width);
    return (a << by) | (a >> (BigInt(width) - by));
  }),
});

const words: Constraint = (type) => type.scalar === I32;

/** Operands: a 32-bit word, and which of its fields to widen, counting from the lowest. */
function fieldExtract(name: string, width: number, signed: boolean): OpInfo {
  const field = (word: Bits, index: Bits): Bits | undefined => {
    if (index >= 32 / width) return undefined;
    const top = Number(word) << (32 - width * (Number(index) + 1));
    return wrap(signed ? top >> (32 - width) : top >>> (32 - width), 32);
  };
  return defineOp(name, typed([words, (type, site) => int(type, site) && words(type, site)], first), {
    lanewise: true,
    evaluator: perLane(() => field),
  });
}

export const ExtractU8 = fieldExtract('extract_u8', 8, false);
export const ExtractI8 = fieldExtract('extract_i8', 8, true);
export const ExtractU16 = fieldExtract('extract_u16', 16, false);
export const ExtractI16 = fieldExtract('extract_i16', 16, true);

/** `op` on the vector of the operands. */
function ofLanes(op: OpInfo): Evaluator {
  return (site) => {
    const vector = { type: vectorOf(site.operands[0].type, site.operands.length) } as Value;
    const evaluate = (op.evaluator as Evaluator)({ type: site.type, operands: [vector], literals: site.literals });
    return (args) => evaluate([args]);
  };
}

/** The lane, named by the literal, of what `op` gives. */
function oneLane(op: OpInfo, lanesOf: (site: Site) => number): Evaluator {
  return (site) => {
    const { type, operands, literals } = site;
    const evaluate = (op.evaluator as Evaluator)({ type: vectorOf(type, lanesOf(site)), operands, literals });
    return (args) => partOf(evaluate(args), literals[0]);
  };
}

const number = (type: Type): boolean => type.kind === 'int' || type.kind === 'float';
const partsIn = ({ type, operands }: Site): number => operands[0].type.width / type.width;

/** The bits of several scalars in one, the first lowest. */
export const PackSplit = defineOp(
  'pack_split',
  stated([number, same], (type, site) => number(type) && partsIn(site) * site.operands.length === 1, same),
  { evaluator: ofLanes(Bitcast) },
);
/** The literal counts parts of the result's width, from the lowest. */
export const UnpackSplit = defineOp(
  'unpack_split',
  stated([number], (type, site) => number(type) && partsIn(site) > 1 && site.literals[0] < partsIn(site)),
  { evaluator: oneLane(Bitcast, partsIn) },
);
export const PackHalfSplit = defineOp('pack_half_split', typed([exactly(F32), same], always(I32)), {
  approximate: true,
  evaluator: ofLanes(PackHalf2x16),
});
export const UnpackHalfSplit = defineOp(
  'unpack_half_split',
  typed([(type, { literals }) => type === I32 && literals[0] < 2], always(F32)),
  { approximate: true, evaluator: oneLane(UnpackHalf2x16, () => 2) },
);
