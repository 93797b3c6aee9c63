/** The op that each operator stands for. */
import * as Op from '../../ir/ops/index.ts';
import type { OpInfo } from '../../ir/ops/op.ts';

/** Float, signed integer, unsigned integer, boolean. */
export type ScalarClass = 'f' | 'i' | 'u' | 'b';

export type OpsByClass = Readonly<Partial<Record<ScalarClass, OpInfo>>>;

export function forInts(op: OpInfo): OpsByClass {
  return { i: op, u: op };
}

export const UNARY_OPERATORS: Readonly<Record<string, OpsByClass>> = {
  '-': { f: Op.FNeg, i: Op.INeg },
  '~': forInts(Op.INot),
  '!': { b: Op.Not },
};

/** On scalars and vectors. `>` and `>=` are `<` and `<=` with the operands swapped. */
export const BINARY_OPERATORS: Readonly<Record<string, OpsByClass>> = {
  '+': { f: Op.FAdd, ...forInts(Op.IAdd) },
  '-': { f: Op.FSub, ...forInts(Op.ISub) },
  '*': { f: Op.FMul, ...forInts(Op.IMul) },
  '/': { f: Op.FDiv, i: Op.SDivTotal, u: Op.UDivTotal },
  '%': { f: Op.FRem, i: Op.SRemTotal, u: Op.UModTotal },
  '&': { b: Op.And, ...forInts(Op.IAnd) },
  '|': { b: Op.Or, ...forInts(Op.IOr) },
  '^': forInts(Op.IXor),
  '<<': forInts(Op.IShl),
  '>>': { i: Op.SShr, u: Op.UShr },
  '==': { f: Op.FEq, b: Op.Xnor, ...forInts(Op.IEq) },
  '!=': { f: Op.FNeU, b: Op.Xor, ...forInts(Op.INe) },
  '<': { f: Op.FLt, i: Op.SLt, u: Op.ULt },
  '<=': { f: Op.FLe, i: Op.SLe, u: Op.ULe },
};

/** Each total op, and the op that is the same wherever it is defined. WGSL spells the two alike. */
export const PLAIN_FORMS: ReadonlyMap<OpInfo, OpInfo> = new Map([
  [Op.UDivTotal, Op.UDiv],
  [Op.UModTotal, Op.UMod],
  [Op.SDivTotal, Op.SDiv],
  [Op.SRemTotal, Op.SRem],
  [Op.UClampTotal, Op.UClamp],
  [Op.SClampTotal, Op.SClamp],
  [Op.FClampTotal, Op.FClamp],
  [Op.SmoothStepTotal, Op.SmoothStep],
  [Op.F2USat, Op.F2U],
  [Op.F2SSat, Op.F2S],
  [Op.UBitfieldExtractTotal, Op.UBitfieldExtract],
  [Op.SBitfieldExtractTotal, Op.SBitfieldExtract],
  [Op.BitfieldInsertTotal, Op.BitfieldInsert],
]);
