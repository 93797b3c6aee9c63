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
import { intType, pointerTo, type Type, withScalar } from '../../../ir/types.ts';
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

  /** Declares the variables that an instruction needs, among those at the start of the function. */
  declareFor(inst: Instruction): void {
    const operands = refusedOperands(inst);
    if (operands.length > 0)
      this.hidden.set(
        inst,
        operands.map((operand) => this.declare(inst, operand)),
      );
  }

  /** Loads them, and puts the results among the ids of the instruction's operands. */
  substitute(inst: Instruction, ids: number[]): void {
    for (const { operand, typeId, variable } of this.hidden.get(inst) ?? NONE) {
      ids[operand] = this.writing.output.newId();
      this.writing.blocks.begin(Spv.OpLoad).word(typeId).word(ids[operand]).word(variable).end();
    }
  }

  private declare(inst: Instruction, operand: number): Hidden {
    const { output, globals, blocks, signs } = this.writing;
    const constant = inst.operands[operand];
    const sign = DIVISIONS.has(inst.op) ? signs.of(inst) : signs.usual;
    const type = withScalar(constant.type, intType(constant.type.width, sign === SIGNED));
    const variable = output.newId();
    const words = [enumerant('StorageClass', 'Function').value, globals.id(constant, sign)];
    blocks
      .begin(Spv.OpVariable)
      .word(globals.types.id(pointerTo('function', type)))
      .word(variable)
      .all(words)
      .end();
    return { operand, typeId: globals.types.id(type), variable };
  }
}

const DIVISIONS = new Set([Op.UDiv, Op.UMod, Op.SDiv, Op.SRem, Op.SMod]);

function refusedOperands({ op, type, operands }: Instruction): readonly number[] {
  if (op === Op.Access || op === Op.PtrAccess) return stepsOutOfRange(operands, op === Op.Access ? 1 : 2);
  const last = operands.length - 1;
  let isRefused = false;
  if (op === Op.ExtractDynamic || op === Op.InsertDynamic) isRefused = isOutOfRange(operands[last], operands[0].type);
  else if (op === Op.IShl || op === Op.UShr || op === Op.SShr)
    isRefused = someLane(operands[last], (count) => count < 0 || count >= type.width);
  else if (DIVISIONS.has(op)) isRefused = someLane(operands[last], (divisor) => divisor === 0);
  return isRefused ? [last] : NONE;
}

function stepsOutOfRange(operands: readonly Value[], firstStep: number): readonly number[] {
  let found: readonly number[] = NONE;
  let type = operands[0].type.element;
  for (let i = firstStep; i < operands.length; i++) {
    if (isOutOfRange(operands[i], type)) found = [...found, i];
    type = type.part(constantIndex(operands[i]) ?? 0);
  }
  return found;
}

function isOutOfRange(index: Value, { count }: Type): boolean {
  return someLane(index, (number) => number < 0 || (count > 0 && number >= count));
}

/** Whether it is a constant with a lane that passes the test, read as signed. */
function someLane(value: Value, test: (number: number) => boolean): boolean {
  if (value.op !== Op.Constant) return false;
  const { type, bits, parts } = value as Constant;
  return type.isScalar ? test(Number(signedValue(bits, type.width))) : parts.some((lane) => someLane(lane, test));
}
