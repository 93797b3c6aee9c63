/** The specification's alias analysis: a function may not reach one variable in two ways, if it writes by either. */

import { isParam } from '../../../ir/join.ts';
import type { Func } from '../../../ir/module.ts';
import * as Op from '../../../ir/ops/index.ts';
import { originOf } from '../../../ir/pointers.ts';
import type { Value } from '../../../ir/value.ts';
import { fail } from '../../source/fault.ts';
import type { Call } from './syntax.ts';

export type Use = 'read' | 'write';

/** The pointer params and module-scope variables that a function and its callees use. Writing includes reading. */
export class MemoryUses {
  private readonly uses = new Map<Value, Use>();
  private readonly callees = new Set<MemoryUses>();

  add(pointer: Value, use: Use): void {
    const root = originOf(pointer);
    // Nothing outside the function can reach its own variables.
    if (root.op === Op.Variable && root.type.mode === 'function') return;
    if (this.uses.get(root) !== 'write') this.uses.set(root, use);
  }

  /** Checks a call's arguments, and takes over what the callee does with them. */
  addCall(func: Func, callee: MemoryUses, args: readonly Value[], node: Call): void {
    const passed = new Map<Value, Use>();
    for (const param of func.params) {
      const use = callee.uses.get(param);
      if (use === undefined) continue;
      const root = originOf(args[param.index]);
      const other = passed.get(root) ?? callee.useOfGlobal(root);
      if (other !== undefined && (use === 'write' || other === 'write')) {
        const way = passed.has(root) ? 'another argument' : 'its name';
        const what = `'${func.name}' also reaches '${root.name}' by ${way}, and writes to it`;
        fail(node.args[param.index].at, `this pointer argument is aliased: ${what}`);
      }
      passed.set(root, use);
      this.add(root, use);
    }
    this.callees.add(callee);
  }

  private useOfGlobal(root: Value): Use | undefined {
    if (isParam(root) || root.type.mode === 'function') return undefined;
    let found: Use | undefined;
    const reached = new Set<MemoryUses>([this]);
    for (const { uses, callees } of reached) {
      found = uses.get(root) ?? found;
      if (found === 'write') break;
      for (const callee of callees) reached.add(callee);
    }
    return found;
  }
}
