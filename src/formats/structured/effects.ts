/** What each instruction reads and changes, as far as the order of the text is concerned. */

import { hasDecoration, NONE } from '../../ir/decorations.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Func, Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import { Effect } from '../../ir/ops/op.ts';
import { isReadOnly, originOf, rootOf } from '../../ir/pointers.ts';
import { hasSideEffects } from '../../ir/side-effects.ts';
import type { Value } from '../../ir/value.ts';
import { walk } from '../../ir/walk.ts';

const { Reads, Writes, Convergent } = Effect;

/**
 * A variable, or: `buffers`, which may overlap; `any memory`, changed with any variable; `all memory`, which changes
 * them all; `control`, changed where invocations may part; `order`, changed by all that is not pure.
 */
export type State = object | 'buffers' | 'any memory' | 'all memory' | 'control' | 'order';

export class Effects {
  private readonly ofFunctions = new Map<Func, number>();
  private readonly buffersMayOverlap: boolean;
  private readonly fixed = new Map<Value, boolean>();
  private readonly tables = new Map<Value, boolean>();

  /** The module has each function after its callees. */
  constructor(module: Module, buffersMayOverlap: boolean) {
    this.buffersMayOverlap = buffersMayOverlap;
    const entries = new Set(module.entryPoints.map(({ func }) => func));
    for (const func of module.functions) {
      if (entries.has(func)) continue;
      let effects = 0;
      walk(func.body, (inst) => {
        const isLocal = (inst.op === Op.Load || inst.op === Op.Store) && isLocalVariable(rootOf(inst.operands[0]));
        if (!isLocal) effects |= this.of(inst);
      });
      this.ofFunctions.set(func, effects);
    }
  }

  of(inst: Instruction): number {
    if (inst.op === Op.Call) return this.ofFunctions.get(inst.callee) as number;
    if (inst.op === Op.Load && this.isFixed(originOf(inst.operands[0]))) return 0;
    return (inst.op.effects & (Reads | Convergent)) | (hasSideEffects(inst) ? Writes : 0);
  }

  /** Whether it is a private variable that is only read, and so can be a `const`. */
  isTable(variable: Value): boolean {
    if (variable.type.mode !== 'private' || variable.op !== Op.Variable) return false;
    if (!this.tables.has(variable))
      this.tables.set(
        variable,
        (variable as Instruction).operands[0]?.op.isConstant === true && isOnlyLoaded(variable),
      );
    return this.tables.get(variable) as boolean;
  }

  /** What must not change between the instruction's place and that of its text. */
  dependsOn(inst: Instruction): readonly State[] {
    const effects = this.of(inst);
    if (effects === 0) return NONE;
    if (effects & Writes) return ['order'];
    if (inst.op === Op.Load) {
      const root = originOf(inst.operands[0]);
      return isLocalVariable(root) ? [root] : [stateOf(root), 'all memory'];
    }
    return [...(effects & Reads ? ['any memory' as const] : []), ...(effects & Convergent ? ['control' as const] : [])];
  }

  changes(inst: Instruction): readonly State[] {
    const effects = this.of(inst);
    if ((effects & Writes) === 0) return effects === 0 ? NONE : ['order'];
    const roots = inst.operands.filter(({ type }) => type.kind === 'pointer').map((value) => stateOf(originOf(value)));
    return [...roots, 'order', 'any memory', ...(inst.op === Op.Store ? [] : (['all memory', 'control'] as const))];
  }

  /** Whether the memory holds one value while the shader runs. */
  private isFixed(root: Value): boolean {
    let isFixed = this.fixed.get(root);
    if (isFixed === undefined) {
      const { mode } = root.type;
      const isConstant =
        root.op === Op.Variable && (hasDecoration(root as Instruction, 'NonWritable') || this.isTable(root));
      isFixed = !(this.buffersMayOverlap && mode === 'ssbo') && (mode === 'in' || isConstant || isReadOnly(root));
      this.fixed.set(root, isFixed);
    }
    return isFixed;
  }
}

function isLocalVariable(root: Value): boolean {
  return root.op === Op.Variable && root.type.mode === 'function';
}

function stateOf(root: Value): State {
  return root.type.mode === 'ssbo' ? 'buffers' : root;
}

function isOnlyLoaded(pointer: Value): boolean {
  return pointer.users().every((user) => user.op === Op.Load || (user.op === Op.Access && isOnlyLoaded(user)));
}
