/**
 * Inlining and unrolling can leave a constant where the source had a variable and a compiler would have refused the
 * constant: an index out of range, a divisor of zero, a shift by too much. Such code seldom runs, but naga and the
 * compilers behind SPIRV-Cross refuse the whole shader. So the operand is read from a variable again.
 */
import { SIGNED } from '../../../analysis/signs.ts';
import { signedValue } from '../../../ir/bits.ts';
import { type Constant, constantIndex } from '../../../ir/constants.ts';
import { NONE } from '../../../ir/decorations.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import * as Op from '../../../ir/ops/index.ts';
import { type OpInfo, opFlags } from '../../../ir/ops/op.ts';
import { intType, pointerTo, withScalar } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import * as Spv from '../opcodes.generated.ts';
import { enumerant } from './output.ts';
import type { Writing } from './values.ts';

interface Hidden {
  readonly operand: number;
  readonly typeId: number;
  readonly variable: number;
}

/** Those of one function. */
export class HiddenConstants {
  private readonly writing: Writing;
  private readonly hidden = new Map<Instruction, readonly Hidden[]>();

  constructor(writing: Writing) {
    this.writing = writing;
  }

  /** Declares the variables that a choosy instruction needs, among those at the start of the function. */
  declareFor(inst: Instruction): void {
    const operands = refusedOperands(inst);
    if (operands.length > 0) this.hidden.set(inst, this.declareAll(inst, operands));
  }

  /** Loads them, and puts the results among the ids of the instruction's operands. */
  substitute(inst: Instruction, ids: number[]): void {
    const hidden = this.hidden.get(inst);
    if (hidden === undefined) return;
    for (const { operand, typeId, variable } of hidden)
      ids[operand] = this.writing.blocks.helper(Spv.OpLoad, typeId, [variable]);
  }

  private declareAll(inst: Instruction, operands: readonly number[]): Hidden[] {
    return operands.map((operand) => this.declare(inst, operand));
  }

  private declare(inst: Instruction, operand: number): Hidden {
    const { output, globals, blocks, signs } = this.writing;
    const constant = inst.operands[operand];
    const sign = DIVISIONS.has(inst.op) ? signs.of(inst) : signs.usual;
    const type = withScalar(constant.type, intType(constant.type.width, sign === SIGNED));
    const variable = output.newId();
    const words = [enumerant('StorageClass', 'Function').value, globals.id(constant, sign)];
    blocks.code().define(Spv.OpVariable, globals.types.id(pointerTo('function', type)), variable, words);
    return { operand, typeId: globals.types.id(type), variable };
  }
}

const DIVISIONS = new Set([Op.UDiv, Op.UMod, Op.SDiv, Op.SRem, Op.SMod]);
const SHIFTS = new Set([Op.IShl, Op.UShr, Op.SShr]);
const CHOOSY = opFlags([Op.Access, Op.PtrAccess, Op.ExtractDynamic, Op.InsertDynamic, ...SHIFTS, ...DIVISIONS]);

/** Whether there are constants that some compiler refuses as its operands. */
export function isChoosy({ code }: OpInfo): boolean {
  return CHOOSY[code];
}

function refusedOperands({ op, type, operands }: Instruction): readonly number[] {
  if (op === Op.Access || op === Op.PtrAccess) return stepsOutOfRange(operands, op === Op.Access ? 1 : 2);
  const last = operands.length - 1;
  const isRefused = DIVISIONS.has(op)
    ? hasZeroLane(operands[last])
    : hasLaneOutside(operands[last], SHIFTS.has(op) ? type.width : operands[0].type.count);
  return isRefused ? [last] : NONE;
}

function stepsOutOfRange(operands: readonly Value[], firstStep: number): readonly number[] {
  let found: readonly number[] = NONE;
  let type = operands[0].type.element;
  for (let i = firstStep; i < operands.length; i++) {
    if (hasLaneOutside(operands[i], type.count || Infinity)) found = [...found, i];
    type = type.part(constantIndex(operands[i]) ?? 0);
  }
  return found;
}

/** Whether it is a constant with a lane that, read as signed, is not from zero to below `limit`. */
function hasLaneOutside(value: Value, limit: number): boolean {
  if (value.op !== Op.Constant) return false;
  const { type, bits, parts } = value as Constant;
  for (let lane = 0; lane < parts.length; lane++) if (hasLaneOutside(parts[lane], limit)) return true;
  const number = signedValue(bits, type.width);
  return type.isScalar && (number < 0 || number >= limit);
}

function hasZeroLane(value: Value): boolean {
  if (value.op !== Op.Constant) return false;
  return value.type.isScalar ? constantIndex(value) === 0 : (value as Constant).parts.some(hasZeroLane);
}
