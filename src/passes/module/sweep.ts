/**
 * Frees what the module no longer reaches: functions that no entry point calls, and computed
 * globals that nothing uses.
 *
 *     %twice = iadd %n, %n     goes, if no code, type or decoration mentions it
 *
 * Variables are left to `remove-dead-variables`, and a global with a decoration can be observed.
 * Writers number what is left from 1.
 */

import type { Decorated } from '../../ir/decorations.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import { hasSideEffects } from '../../ir/side-effects.ts';
import { typesNamedBy, valuesNamedBy } from '../../ir/type-references.ts';
import type { Type } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import { joinsOf, walkModule } from '../../ir/walk.ts';
import { modulePass } from '../pass.ts';
import { removeUnreachableFunctions } from './call-graph.ts';

export const sweep = modulePass(
  { name: 'sweep', summary: 'Removes functions that are never called and computed globals that are never used.' },
  ({ module }) => {
    const removedFunctions = removeUnreachableFunctions(module);
    return removeUnusedGlobals(module) || removedFunctions;
  },
);

function removeUnusedGlobals(module: Module): boolean {
  const globals = module.globals.instructions();
  if (!globals.some(isUnused)) return false;
  const mentioned = new Mentions(module).values;
  let progress = false;
  // Users come after what they use.
  for (const global of globals.reverse()) {
    if (!isUnused(global) || mentioned.has(global)) continue;
    global.remove();
    progress = true;
  }
  return progress;
}

function isUnused(global: Instruction): boolean {
  return global.op !== Op.Variable && !global.hasUses() && global.decorations.length === 0 && !hasSideEffects(global);
}

/** The values that types and decorations name, which are not uses. */
class Mentions {
  readonly values = new Set<Value>();
  private readonly types = new Set<Type>();

  constructor(module: Module) {
    for (const entryPoint of module.entryPoints) this.addDecorations(entryPoint);
    for (const func of module.functions) {
      this.addDecorations(func);
      this.types.add(func.returnType);
      for (const param of func.params) this.types.add(param.type);
    }
    walkModule(module, (inst) => this.addInstruction(inst));
    // The iteration takes in the types that it adds.
    for (const type of this.types) {
      for (const named of typesNamedBy(type)) this.types.add(named);
      for (const value of valuesNamedBy(type)) this.values.add(value);
    }
  }

  private addInstruction(inst: Instruction): void {
    this.addDecorations(inst);
    this.types.add(inst.type);
    for (const operand of inst.operands) if (operand.op.isConstant) this.types.add(operand.type);
    if (inst.op.isConstruct) for (const join of joinsOf(inst)) for (const { type } of join.params) this.types.add(type);
    if (inst.op.isOpaque) for (const arg of inst.opaque.args) if ('type' in arg) this.types.add(arg.type);
  }

  private addDecorations({ decorations }: Decorated): void {
    for (const { args } of decorations) for (const arg of args) if (typeof arg === 'object') this.values.add(arg);
  }
}
