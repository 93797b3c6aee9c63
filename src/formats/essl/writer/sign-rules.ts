/** What GLSL ES demands of the signedness of each op's integer operands and result. */
import {
  type Demand,
  FREE,
  SIGNED,
  type Sign,
  type SignRules,
  signOfType,
  TIED,
  texelSign,
  UNSIGNED,
} from '../../../analysis/signs.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import * as Op from '../../../ir/ops/index.ts';
import type { OpInfo } from '../../../ir/ops/op.ts';
import { partAt, type Type } from '../../../ir/types.ts';

const SIGNED_OPS = [
  Op.SDiv,
  Op.SRem,
  Op.SShr,
  Op.SLt,
  Op.SLe,
  Op.SMin,
  Op.SMax,
  Op.SClamp,
  Op.IAbs,
  Op.ISign,
  Op.F2S,
  Op.S2F,
  Op.ImageSizeLod,
  Op.InterpolateAtSample,
];
const UNSIGNED_OPS = [Op.UDiv, Op.UMod, Op.UShr, Op.ULt, Op.ULe, Op.UMin, Op.UMax, Op.UClamp, Op.F2U, Op.U2F];
const PACKING_OPS = [
  Op.PackSnorm2x16,
  Op.UnpackSnorm2x16,
  Op.PackUnorm2x16,
  Op.UnpackUnorm2x16,
  Op.PackHalf2x16,
  Op.UnpackHalf2x16,
];

const SIGNS = new Map<OpInfo, Sign>([
  ...SIGNED_OPS.map((op) => [op, SIGNED] as const),
  ...[...UNSIGNED_OPS, ...PACKING_OPS].map((op) => [op, UNSIGNED] as const),
]);

export const SIGN_RULES: SignRules = { resultSign, operandSign };

function resultSign(inst: Instruction): Sign | typeof FREE {
  const { op, operands } = inst;
  if (op === Op.Load) return signOfType(operands[0].type.element);
  if (op === Op.Extract && operands[0].type.isAggregate)
    return signOfType(partAt(operands[0].type, inst.literals) as Type);
  return Op.fixedImageOperands(op) === undefined ? (SIGNS.get(op) ?? FREE) : texelSign(inst);
}

function operandSign({ op, type, operands }: Instruction, index: number): Demand {
  if (op === Op.Construct && type.isAggregate) return signOfType(type.part(index));
  if (op === Op.Store) return signOfType(operands[0].type.element);
  if (op === Op.Access || op === Op.Bitcast || op === Op.Switch) return FREE;
  if (index === 1 && (op === Op.ExtractDynamic || op === Op.IShl || op === Op.UShr || op === Op.SShr)) return FREE;
  return operands[0].type.isHandle ? SIGNED : (SIGNS.get(op) ?? TIED);
}
