/** What WGSL demands of the signedness of each op's integer operands and result. */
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
import { SPELLINGS } from './spellings.ts';

const SIGNED_RESULTS = new Set<OpInfo>([Op.F2S, Op.F2SSat]);
const FREE_RESULTS = new Set<OpInfo>([Op.Construct, Op.Extract, Op.ExtractDynamic, Op.Shuffle, Op.Select, Op.Bitcast]);

export const SIGN_RULES: SignRules = { resultSign, operandSign };

function resultSign(inst: Instruction): Sign | typeof FREE {
  const { op, operands } = inst;
  if (op === Op.SpecConstant) return inst.literals.length > 0 ? SIGNED : UNSIGNED;
  if (op === Op.Extract && operands[0].op === Op.Frexp) return SIGNED;
  if (op === Op.Extract && operands[0].type.isAggregate)
    return signOfType(partAt(operands[0].type, inst.literals) as Type);
  if (Op.fixedImageOperands(op) !== undefined) return texelSign(inst);
  if (op === Op.Load || op === Op.UniformLoad || Op.ATOMICS.has(op)) return signOfType(operands[0].type.element);
  const spelling = SPELLINGS.get(op);
  if (spelling?.generic) return spelling.signed === undefined ? FREE : spelling.signed ? SIGNED : UNSIGNED;
  if (FREE_RESULTS.has(op) || op === Op.SubgroupQuadSwap) return FREE;
  return SIGNED_RESULTS.has(op) ? SIGNED : UNSIGNED;
}

function operandSign(inst: Instruction, index: number): Demand {
  const { op, type, operands } = inst;
  if (op === Op.Construct && type.isAggregate) return signOfType(type.part(index));
  if (op === Op.Variable) return signOfType(type.element);
  if (op === Op.SpecConstant) return resultSign(inst);
  if (op === Op.S2F || op === Op.Ldexp) return SIGNED;
  if (op === Op.U2F) return UNSIGNED;
  if (op === Op.Access || op === Op.BufferView || op === Op.Bitcast || (op === Op.ExtractDynamic && index === 1))
    return FREE;
  if (op === Op.ImageWrite && index === 2) return texelSign(inst);
  if (operands[0].type.kind === 'pointer') return signOfType(operands[0].type.element);
  if (operands[0].type.isHandle) return FREE;
  const spelling = SPELLINGS.get(op);
  if (spelling === undefined) return TIED;
  if (index - Number(spelling.form === 'subgroup') >= spelling.generic) return UNSIGNED;
  return spelling.signed === undefined ? TIED : spelling.signed ? SIGNED : UNSIGNED;
}
