/**
 * Deletes variables that nothing uses, and function, private and shared ones that nothing reads.
 *
 *     %t = var function f32
 *     store %t, %x                    nothing
 *
 * Unused inputs and resources go unless the user asked to keep them. Declared outputs stay, since
 * the next stage may name them, and so does whatever the pipeline matches between shaders, such as
 * a ray's payload.
 */

import { isSharedBlock } from '../../analysis/alias.ts';
import { isLowered } from '../../analysis/driver-state.ts';
import { builtInOf, type Decorated, hasDecoration } from '../../ir/decorations.ts';
import { Wake } from '../../ir/edit.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import { accessesOf, isDeclared, variableOf } from '../../ir/pointers.ts';
import { hasSideEffects } from '../../ir/side-effects.ts';
import type { Value } from '../../ir/value.ts';
import { modulePass, type PassContext } from '../pass.ts';
import { hasMode, reads, removeWithPaths, variablesOf } from './variables.ts';

export const removeDeadVariables = modulePass(
  {
    name: 'remove-dead-variables',
    summary: 'Deletes variables that nothing uses, and function, private and shared ones that nothing reads.',
    wakesOn: Wake.Memory,
    defaults: { modes: ['all'] as readonly string[] },
  },
  (context, { modes }) => {
    const { module } = context;
    const mentions = new Map<Value, number>();
    for (const holder of [...module.globals.instructions(), ...module.entryPoints]) countMentions(mentions, holder, 1);

    const pending = new Set(variablesOf(module, modes));
    let progress = false;
    // A variable that loses a reader is added again, and so visited again.
    for (const variable of pending) {
      pending.delete(variable);
      if (variable.isRemoved || mentions.get(variable) || !isRemovable(variable, context)) continue;
      const accesses = accessesOf(variable);
      if (accesses === undefined || accesses.some((access) => isNeeded(access, variable))) continue;
      const freed = [...accesses.flatMap(removeWrite), ...variable.operands, ...countMentions(mentions, variable, -1)];
      removeWithPaths(variable);
      for (const pointer of freed) {
        const other = variableOf(pointer);
        if (other !== undefined && hasMode(modes, other.type.mode)) pending.add(other);
      }
      progress = true;
    }
    return progress;
  },
);

/** Decorations and execution modes can name a variable, a counter buffer for one, without being a use of it. */
function countMentions(mentions: Map<Value, number>, holder: Decorated, change: number): Value[] {
  const named: Value[] = [];
  for (const { args } of holder.decorations) for (const arg of args) if (typeof arg === 'object') named.push(arg);
  for (const value of named) mentions.set(value, (mentions.get(value) ?? 0) + change);
  return named;
}

function isRemovable(variable: Instruction, context: PassContext): boolean {
  const { module, preserveBindings, preserveInterface, preserveAttributes } = context;
  if (isLowered(variable)) return false;
  switch (variable.type.mode) {
    case 'function':
    case 'private':
    case 'shared':
      return true;
    case 'in':
      if (preserveAttributes && isVertexAttribute(variable, module)) return false;
      return !preserveInterface && !turnsOnSampleShading(variable);
    case 'ubo':
    case 'ssbo':
    case 'push':
    case 'handle':
      if (preserveBindings || (variable.type.mode === 'ubo' && module.dialect.keepsBlocks)) return false;
      if (!preserveInterface && !module.dialect.keepsNamedResources) return true;
      return !module.entryPoints.some((entry) => entry.interface.includes(variable));
    default:
      return false;
  }
}

function isVertexAttribute(input: Instruction, { entryPoints }: Module): boolean {
  return (
    hasDecoration(input, 'Location') &&
    entryPoints.some((entry) => entry.stage === 'Vertex' && entry.interface.includes(input))
  );
}

/** Merely declaring such an input can make a fragment shader run once for each sample. */
function turnsOnSampleShading(input: Instruction): boolean {
  const builtIn = builtInOf(input);
  return builtIn === 'SampleId' || builtIn === 'SamplePosition' || isDeclared(input, 'Sample');
}

function isNeeded(access: Instruction, variable: Instruction): boolean {
  if (access.op === Op.Access) return false;
  if (reads(access, variable)) return true;
  if (access.op === Op.Copy && isDeclared(access.operands[1], 'Volatile')) return true;
  const { mode } = variable.type;
  if (mode === 'shared') return isSharedBlock(variable) || hasDecoration(variable, 'Aliased');
  return mode !== 'function' && mode !== 'private';
}

/** Removes a store or copy, and a load that only fed it. Returns the pointer, if any, that has lost a reader. */
function removeWrite(access: Instruction): Value[] {
  if (access.op === Op.Access) return [];
  const source = access.operands[1] as Instruction;
  access.remove();
  if (source.op !== Op.Load || source.hasUses() || hasSideEffects(source)) return [source];
  const [pointer] = source.operands;
  source.remove();
  return [pointer];
}
