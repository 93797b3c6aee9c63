/**
 * What a module shares with those that it will be linked to: functions and global variables with `LinkageAttributes`.
 *
 * Other modules may call an exported function, and read or write a linked variable during any call that leaves this one.
 * An imported function has a body all the same: one opaque instruction, which stands for whatever the real one does. So no
 * analysis need know of imports, and only inlining and the writer ask.
 */
import type { Builder } from './builder.ts';
import { type Decorated, findDecoration, hasDecoration } from './decorations.ts';
import type { Instruction, OpaqueArgument } from './instruction.ts';
import type { Func, Module } from './module.ts';
import * as Op from './ops/index.ts';
import { VOID } from './types.ts';

export function isLinked(holder: Decorated): boolean {
  return hasDecoration(holder, 'LinkageAttributes');
}

export function isImported(holder: Decorated): boolean {
  return findDecoration(holder, 'LinkageAttributes')?.args[1] === 'Import';
}

export function linkNameOf(holder: Decorated): string {
  return findDecoration(holder, 'LinkageAttributes')?.args[0] as string;
}

export function isLibrary(module: Module): boolean {
  if (!module.capabilities.has('Linkage')) return false;
  return module.entryPoints.length === 0 || module.functions.some(isLinked) || module.variables().some(isLinked);
}

export function exportedFunctions({ functions }: Module): Func[] {
  return functions.filter((func) => isLinked(func) && !isImported(func));
}

/** By name, so that two modules that share the same list them alike. */
export function inLinkOrder<T extends Decorated>(holders: readonly T[]): T[] {
  return holders.filter(isLinked).sort((a, b) => (linkNameOf(a) < linkNameOf(b) ? -1 : 1));
}

/** The linked variables that hold the shader's own state, and not the application's. */
export function linkedState(module: Module): Instruction[] {
  return inLinkOrder(module.variables()).filter(({ type }) => type.mode === 'private' || type.mode === 'shared');
}

/** Values have no sign, but a linker wants the same types on both sides. Position 0 is the result, and 1 the first param. */
export function isSignedAt(func: Func, position: number): boolean {
  return findDecoration(func, 'Signed')?.args.includes(position) === true;
}

/** Fills the empty body of an imported function. */
export function standInFor(func: Func, builder: Builder): void {
  const operands = [...func.params, ...linkedState(builder.module)];
  const effect = builder.atEnd(func.body).emitAs(func.returnType, Op.Opaque, operands);
  const args: OpaqueArgument[] = operands.map(({ type }) => ({ kind: 'operand', type }));
  const type = func.returnType === VOID ? undefined : func.returnType;
  effect.payload = { name: 'Import', type, args: [{ kind: 'string', text: linkNameOf(func) }, ...args] };
  builder.emitAs(VOID, Op.Return, type === undefined ? [] : [effect]);
}
