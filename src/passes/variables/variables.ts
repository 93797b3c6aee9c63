/** What the passes over whole variables have in common. */

import type { Builder } from '../../ir/builder.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import { addressAliasing, rootOf } from '../../ir/pointers.ts';
import type { Region } from '../../ir/region.ts';
import { type Mode, pointerTo, type Type } from '../../ir/types.ts';
import { Flag, type Value } from '../../ir/value.ts';
import { calleesOf } from '../../ir/walk.ts';

/** A snapshot of a module's variables in these modes, where `all` stands for any. */
export function variablesOf(module: Module, modes: readonly string[]): Instruction[] {
  const found: Instruction[] = [];
  for (let inst = module.globals.first; inst !== undefined; inst = inst.next) {
    if (inst.op === Op.Variable && hasMode(modes, inst.type.mode)) found.push(inst);
  }
  if (!hasMode(modes, 'function')) return found;
  module.editor.attach();
  for (const local of module.editor.locals) found.push(local);
  return found;
}

export function hasMode(modes: readonly string[], mode: Mode): boolean {
  return modes.includes(mode) || modes.includes('all');
}

/** Those of `modes` that no other invocation, and not the application, can see. */
export function ownModes(modes: readonly string[]): Mode[] {
  return (['function', 'private'] as const).filter((mode) => hasMode(modes, mode));
}

/** Declares, at the cursor, a variable that takes over from `original` or from a part of it. */
export function declareLike(builder: Builder, original: Instruction, mode: Mode, type: Type): Instruction {
  const variable = builder.variable(mode, type, original.name);
  variable.flags = original.flags & Flag.Relaxed;
  variable.location = original.location;
  variable.decorations = addressAliasing(type);
  return variable;
}

/** Removes a variable with the paths into it, which must have no other users left. */
export function removeWithPaths(pointer: Instruction): void {
  while (pointer.firstUse !== undefined) removeWithPaths(pointer.firstUse.user);
  pointer.remove();
}

/** By their first accesses. The order of declarations would not do: glslang's debug builds have another. */
export function inOrderOfUse<Item extends { readonly accesses: readonly Instruction[] }>(items: Item[]): Item[] {
  const firstOf = ({ accesses }: Item): number =>
    accesses.reduce((first, { id }) => Math.min(first, id), Number.MAX_SAFE_INTEGER);
  const firsts = new Map(items.map((item) => [item, firstOf(item)]));
  return items.sort((a, b) => (firsts.get(a) as number) - (firsts.get(b) as number));
}

/** Whether one of `accessesOf(variable)` writes it. A copy may be there only for reading it. */
export function writes(access: Instruction, variable: Value): boolean {
  return access.op === Op.Store || (access.op === Op.Copy && rootOf(access.operands[0]) === variable);
}

/** Whether one of `accessesOf(variable)` reads it. */
export function reads(access: Instruction, variable: Value): boolean {
  return access.op === Op.Load || (access.op === Op.Copy && rootOf(access.operands[1]) === variable);
}

/** The bodies of the entry points that nothing calls. */
export function bodiesRunOnce(module: Module): Set<Region> {
  const bodies = new Set(module.entryPoints.map(({ func }) => func.body));
  if (module.functions.length === 1) return bodies;
  for (const func of module.functions) for (const callee of calleesOf(func)) bodies.delete(callee.body);
  return bodies;
}

/** Replaces a variable whose address does not escape with one of the same type, in any mode. */
export function moveTo(variable: Instruction, replacement: Instruction): void {
  if (variable.type !== replacement.type) {
    variable.type = replacement.type;
    retypePaths(variable);
  }
  variable.replaceWith(replacement);
}

/** Gives the paths from a pointer its mode. */
export function retypePaths(pointer: Value): void {
  for (let use = pointer.firstUse; use !== undefined; use = use.next) {
    if (use.user.op !== Op.Access) continue;
    use.user.type = pointerTo(pointer.type.mode, use.user.type.element);
    retypePaths(use.user);
  }
}
