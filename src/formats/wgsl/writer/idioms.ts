/** Brings code into the shapes that WGSL has short words for. Like `formSwizzles`, it leaves IR for the writer alone. */

import { Builder } from '../../../ir/builder.ts';
import { type Constant, isConstant } from '../../../ir/constants.ts';
import { NONE } from '../../../ir/decorations.ts';
import { type Instruction, producedBy } from '../../../ir/instruction.ts';
import type { Module } from '../../../ir/module.ts';
import * as Op from '../../../ir/ops/index.ts';
import type { OpInfo } from '../../../ir/ops/op.ts';
import { walkModule } from '../../../ir/walk.ts';
import { formControlIdioms } from '../../structured/control-idioms.ts';
import { EITHER_OPERAND, formSwizzles, type ScalarForms } from '../../structured/swizzles.ts';
import { SPELLINGS } from './spellings.ts';
import { separateLayers } from './texture-calls.ts';

const ARITHMETIC = new Set(['+', '-', '*', '/', '%']);

export function formIdioms(module: Module): void {
  const builder = new Builder(module);
  for (const { body } of module.functions) formControlIdioms(body, builder);
  walkModule(module, (inst) => {
    if (inst.op === Op.IShl || inst.op === Op.UShr || inst.op === Op.SShr) unmaskCount(inst);
    else if (inst.operands[0]?.type.image !== undefined) separateLayers(inst, builder.before(inst));
  });
  for (const region of [...module.functions.map(({ body }) => body), module.globals])
    formSwizzles(region, builder, scalarForms);
}

function scalarForms(op: OpInfo): ReturnType<ScalarForms> {
  if (op === Op.FMix) return [[2]];
  const spelling = SPELLINGS.get(op);
  return spelling?.form === 'binary' && ARITHMETIC.has(spelling.names[0]) ? EITHER_OPERAND : NONE;
}

/** WGSL takes a count modulo 32 by itself. */
function unmaskCount(shift: Instruction): void {
  const mask = producedBy(shift.operands[1], Op.IAnd);
  const at = mask?.operands.findIndex((operand) => isConstant(operand) && (operand as Constant).splat?.bits === 31);
  if (mask !== undefined && at !== undefined && at >= 0) shift.setOperand(1, mask.operands[1 - at]);
}
