/** The rules that one instruction can be held to without looking at its neighbours. */

import { SPIRV_1_4 } from './features.ts';
import type { Instruction } from './instruction.ts';
import { type Func, isMetadata, type Module } from './module.ts';
import * as Op from './ops/index.ts';
import { Effect } from './ops/op.ts';
import { isMergeable, type Type, VOID } from './types.ts';
import type { Value } from './value.ts';

/** What is wrong with an instruction of `func`, or with a global if `func` is undefined. */
export function faultIn(inst: Instruction, func: Func | undefined, module: Module): string | undefined {
  const { op, type, operands } = inst;
  if (op.isConstant || op === Op.Param) return `${op.name} is not an instruction`;
  if (type.signed) return 'a result needs a signless type';
  if (!op.signature.accepts(inst)) return `the operands, literals or result type do not fit ${op.name}`;
  if (!op.isConstruct && (inst.regions.length > 0 || (inst.edges.length > 0 && op !== Op.RepeatIf))) {
    return `${op.name} has no regions or edges`;
  }
  if (func === undefined && !isMetadata(inst) && (op.isConstruct || op.isTerminator || op.has(~Effect.MayFault))) {
    return `${op.name} may not stand among the globals`;
  }
  if (op.isOpaque) return faultInOpaque(inst);
  switch (op) {
    case Op.Variable:
      if ((type.mode === 'function') !== (func !== undefined))
        return 'function variables, and no others, stand in functions';
      return operands.length > (func === undefined ? 1 : 0)
        ? 'only a global has an initializer, and only one'
        : undefined;
    case Op.SpecConstant:
      return func === undefined && (operands[0].op.isConstant || module.dialect.computesDefaults)
        ? undefined
        : 'spec_constant is a global with a constant default';
    case Op.Call:
      if (type !== inst.callee.returnType) return 'the result is not of the type that the callee returns';
      return haveTypes(operands, inst.callee.params) ? undefined : 'the arguments do not fit the params of the callee';
    case Op.Return: {
      const isRight = operands.length <= 1 && (operands[0]?.type ?? VOID) === func?.returnType;
      return isRight ? undefined : 'return does not give what the function returns';
    }
    case Op.Select:
      return faultInSelect(type, module);
    case Op.Store:
      return faultInMask(inst);
    default:
      return undefined;
  }
}

export function hasVariablePointers({ capabilities }: Module): boolean {
  return capabilities.has('VariablePointers') || capabilities.has('VariablePointersStorageBuffer');
}

function faultInOpaque({ opaque, operands, type }: Instruction): string | undefined {
  if ((opaque.type?.signless ?? VOID) !== type) return `the result of ${opaque.name} is not of its declared type`;
  const declared = opaque.args.filter((arg) => arg.kind === 'operand');
  return haveTypes(operands, declared) ? undefined : `the operands of ${opaque.name} are not as declared`;
}

function faultInSelect(type: Type, module: Module): string | undefined {
  if (!isMergeable(type) && !hasVariablePointers(module))
    return 'select may not choose between logical pointers or handles';
  const isLarge = type.isAggregate || type.kind === 'matrix';
  return isLarge && module.version < SPIRV_1_4 ? 'a select of matrices or aggregates needs SPIR-V 1.4' : undefined;
}

function faultInMask({ literals, operands: [, { type }] }: Instruction): string | undefined {
  if (literals.length === 0) return undefined;
  const fits = literals.length === 1 && type.kind === 'vector' && literals[0] > 0 && literals[0] < 2 ** type.lanes;
  return fits ? undefined : 'the mask must name lanes of a vector';
}

function haveTypes(values: readonly Value[], declared: readonly { readonly type: Type }[]): boolean {
  return values.length === declared.length && values.every((value, i) => value.type === declared[i].type.signless);
}
