/** The built-in functions that read a texture. */
import type { Builder } from '../../../ir/builder.ts';
import { beyondEssl } from '../../../ir/essl.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import * as Op from '../../../ir/ops/index.ts';
import type { OpInfo } from '../../../ir/ops/op.ts';
import { F32, vectorOf } from '../../../ir/types.ts';
import { call, type Expression } from '../../structured/expression.ts';
import { isSplatOf } from '../../structured/operators.ts';
import type { Expressions } from './expressions.ts';

const { Bias, Lod, Grad, ConstOffset } = Op.ImageOperand;

const PROJECTIVE: ReadonlySet<OpInfo> = new Set([
  Op.SampleProj,
  Op.SampleProjLod,
  Op.SampleProjDref,
  Op.SampleProjDrefLod,
]);
const COMPARING: ReadonlySet<OpInfo> = new Set([
  Op.SampleDref,
  Op.SampleDrefLod,
  Op.SampleProjDref,
  Op.SampleProjDrefLod,
]);

/** GLSL takes the depth to compare with as a lane of the coordinate, before the divisor. */
export function joinDepth(inst: Instruction, builder: Builder): void {
  if (!COMPARING.has(inst.op)) return;
  const [, coordinate, depth] = inst.operands;
  builder.before(inst);
  const { operands } = coordinate as Instruction;
  const isGathered = coordinate.op === Op.Construct && operands.at(-1)?.type.isScalar;
  const lanes = isGathered
    ? [...operands]
    : Array.from({ length: coordinate.type.lanes }, (_, lane) => builder.extract(coordinate, [lane]));
  lanes.splice(PROJECTIVE.has(inst.op) ? -1 : lanes.length, 0, depth);
  inst.setOperand(1, builder.construct(vectorOf(F32, coordinate.type.lanes + 1), lanes));
  inst.setOperand(2, builder.constants.undef(F32));
}

export function textureCall(inst: Instruction, from: Expressions): Expression {
  const { op, operands, literals } = inst;
  const { version, stage } = from.cx;
  const args = [from.operand(inst, 0), from.operand(inst, 1)];
  if (op === Op.ImageSizeLod) return call('textureSize', args, false);
  let mask = literals[0] ?? 0;
  const isKnown = op === Op.Fetch || op === Op.Sample || op === Op.SampleLod || PROJECTIVE.has(op) || COMPARING.has(op);
  if (!isKnown || mask & ~(Bias | Lod | Grad | ConstOffset)) beyondEssl(`this form of ${op.name}`);
  const at = (bit: number): number => Op.imageOperandIndex(inst, bit) as number;
  // A vertex shader reads level 0 unless it names another.
  if (stage === 'Vertex' && op !== Op.Fetch && mask & Lod && isSplatOf(operands[at(Lod)], 0)) mask &= ~Lod;
  if (mask & Grad) args.push(from.operand(inst, at(Grad)), from.operand(inst, at(Grad) + 1));
  for (const bit of [Lod, ConstOffset, Bias]) if (mask & bit) args.push(from.operand(inst, at(bit)));

  const offset = mask & ConstOffset ? 'Offset' : '';
  if (op === Op.Fetch) return call(`texelFetch${offset}`, args, false);
  const level = mask & Lod ? 'Lod' : mask & Grad ? 'Grad' : '';
  const form = (PROJECTIVE.has(op) ? 'Proj' : '') + level;
  if (version === 300) return call(`texture${form}${offset}`, args, false);
  return call(
    `texture${operands[0].type.image?.dim}${form}${level !== '' && stage === 'Fragment' ? 'EXT' : ''}`,
    args,
    false,
  );
}
