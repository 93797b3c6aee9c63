import { hasSign } from '../../../analysis/signs.ts';
import { type Decoration, decoration, NONE } from '../../../ir/decorations.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import { isImported, isLinked } from '../../../ir/linkage.ts';
import type { Func } from '../../../ir/module.ts';
import * as Op from '../../../ir/ops/index.ts';
import { addressAliasing } from '../../../ir/pointers.ts';
import type { Type } from '../../../ir/types.ts';
import { Flag, PARAM_QUALIFIERS, type Value } from '../../../ir/value.ts';
import { walk } from '../../../ir/walk.ts';
import { FunctionControl } from '../binary.ts';
import * as Spv from '../opcodes.generated.ts';
import { ControlFlowWriter } from './control-flow.ts';
import { HiddenConstants, isChoosy } from './hidden-constants.ts';
import { InstructionWriter } from './instructions.ts';
import type { ValueIds, Writing } from './values.ts';

/** Gives the globals that the function uses. */
export function writeFunction(writing: Writing, values: ValueIds, func: Func): ReadonlySet<Instruction> {
  const { output, blocks } = writing;
  const hidden = new HiddenConstants(writing);
  const instructions = new InstructionWriter(writing, values, hidden);
  values.usedGlobals = new Set();
  writeSignature(writing, values, func);
  if (isImported(func)) {
    output.code.add(Spv.OpFunctionEnd, []);
    return values.usedGlobals;
  }
  blocks.start(output.newId(), false);
  // Specialization constants are cast here, since naga refuses constants that are derived from them.
  const inputs = new Set<Value>(func.params);
  walk(func.body, (inst) => {
    if (values.castsGlobals) addGlobalIntegers(inst, values, inputs);
    if (isChoosy(inst.op)) hidden.declareFor(inst);
    else if (inst.op === Op.Variable) {
      blocks.subject = inst;
      instructions.write(inst);
    }
  });
  blocks.subject = func.body.first;
  for (const input of inputs) values.writeCast(input);
  new ControlFlowWriter(writing, values, instructions, func).region(func.body);
  output.code.add(Spv.OpFunctionEnd, []);
  return values.usedGlobals;
}

function addGlobalIntegers({ operands, edges }: Instruction, values: ValueIds, found: Set<Value>): void {
  for (const value of operands) if (hasSign(value) && !value.op.isConstant && values.isGlobal(value)) found.add(value);
  for (const edge of edges) addGlobalIntegers(edge, values, found);
}

function writeSignature({ output, globals, signs }: Writing, values: ValueIds, func: Func): void {
  const id = output.functionId(func);
  const returnType = globals.types.withSign(func.returnType, signs.ofResult(func));
  const paramTypes = func.params.map((param) => values.typeId(param));
  const control =
    func.hint === 'dont_inline' ? FunctionControl.DontInline : func.hint === 'inline' ? FunctionControl.Inline : 0;
  output.code.add(Spv.OpFunction, [returnType, id, control, globals.types.functionType(returnType, paramTypes)]);
  output.name(id, func.name);
  // A linker wants the same decorations on both sides.
  if (func.flags & Flag.Relaxed && (isLinked(func) || func.returnType.scalar.kind !== 'int'))
    output.decorate(id, 'RelaxedPrecision', []);
  globals.decorate(
    id,
    func.decorations.filter(({ kind }) => kind !== 'Signed'),
  );
  for (const param of func.params) {
    const paramId = values.newId(param);
    output.code.add(Spv.OpFunctionParameter, [paramTypes[param.index], paramId]);
    globals.decorate(paramId, aliasingOf(param.type));
    for (const [qualifier, flag] of PARAM_QUALIFIERS) if (param.has(flag)) output.decorate(paramId, qualifier, []);
  }
}

/** In the IR any pointer parameter may alias another. In SPIR-V only those that say so may. */
function aliasingOf({ kind, mode, element }: Type): readonly Decoration[] {
  if (kind !== 'pointer') return NONE;
  return mode === 'global' || mode === 'ssbo' || mode === 'shared' ? [decoration('Aliased')] : addressAliasing(element);
}
