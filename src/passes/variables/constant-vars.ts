/**
 * Treats a function or private variable that only ever holds one constant as that constant.
 *
 *     %t = var function array<f32, 2>       %t = var private array<f32, 2> = (1.0, 2.0)
 *     store %t, (1.0, 2.0)
 *     %x = load %t[%i]                      %x = load %t[%i]
 *     %y = load %t[1]                       uses of %y become 2.0
 *
 * The order of stores and loads does not matter, since a load that comes too early may read
 * anything. What run-time indices still need becomes a table with an initializer, shared by all
 * variables that hold the same.
 */

import { Builder } from '../../ir/builder.ts';
import { type Constant, type ConstantPool, isConstant } from '../../ir/constants.ts';
import { Wake } from '../../ir/edit.ts';
import { featuresOfValue } from '../../ir/features.ts';
import type { Instruction } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import { accessesOf, constantPrefix, stepsOf } from '../../ir/pointers.ts';
import { isMergeable, type Type } from '../../ir/types.ts';
import { Flag, type Value } from '../../ir/value.ts';
import { expandCopy } from '../../simplify/memory-rewrites.ts';
import { modulePass } from '../pass.ts';
import { declareLike, moveTo, variablesOf, writes } from './variables.ts';

export const constantVars = modulePass(
  {
    name: 'constant-vars',
    summary: 'Treats a variable that only ever holds one constant as that constant.',
    wakesOn: Wake.Locals,
  },
  ({ module }) => {
    const builder = new Builder(module);
    const tables = new Map<Value, Instruction>();
    let progress = false;
    for (const variable of variablesOf(module, ['function', 'private'])) {
      const accesses = variable.has(Flag.Pinned) ? undefined : accessesOf(variable);
      const constant = accesses && constantHeld(module.constants, variable, accesses);
      if (constant === undefined || !module.mayUse(featuresOfValue(constant.type))) continue;
      if (foldAccesses(builder, variable, constant)) progress = true;
      if (shareTable(builder, variable, constant, tables)) progress = true;
    }
    return progress;
  },
);

/** A table is spelled out in full, so it may be only this many times longer than the stores that fill it. */
const MAX_SPARSENESS = 4;

/** What is stored to a place: one constant to all of it, or something to each of some parts. */
interface Contents {
  whole?: Constant;
  parts?: Map<number, Contents>;
}

function constantHeld(pool: ConstantPool, variable: Instruction, accesses: Instruction[]): Constant | undefined {
  const type = variable.type.element;
  const contents: Contents = {};
  if (variable.operands.length > 0 && !record(contents, [], variable.operands[0])) return undefined;
  for (const access of accesses) {
    if (!writes(access, variable)) continue;
    const [pointer, value] = access.operands;
    if (!isConstant(value) || access.op === Op.Copy || access.literals.length > 0) return undefined;
    const steps = stepsOf(pointer);
    const indices = constantPrefix(type, steps);
    if (indices.length < steps.length || !record(contents, indices, value)) return undefined;
  }
  return isMergeable(type) ? assemble(pool, type, contents) : undefined;
}

/** Says whether the store agrees with those recorded before. */
function record(contents: Contents, indices: readonly number[], value: Value): boolean {
  let place = contents;
  for (const index of indices) {
    if (place.whole !== undefined) return false;
    place.parts ??= new Map();
    const part = place.parts.get(index) ?? {};
    place.parts.set(index, part);
    place = part;
  }
  if (!isConstant(value) || place.parts !== undefined) return false;
  place.whole ??= value;
  return place.whole === value;
}

function assemble(pool: ConstantPool, type: Type, { whole, parts }: Contents): Constant | undefined {
  if (parts === undefined) return whole;
  if (type.count > parts.size * MAX_SPARSENESS) return undefined;
  const constants = Array.from({ length: type.count }, (_, index) => {
    const part = parts.get(index);
    return part === undefined ? filler(pool, type.part(index)) : assemble(pool, type.part(index), part);
  });
  return constants.every((part) => part !== undefined) ? pool.composite(type, constants) : undefined;
}

/** For a part that nothing is stored to. A device address has no null constant. */
function filler(pool: ConstantPool, type: Type): Constant {
  return holdsAddress(type) ? pool.undef(type) : pool.zero(type);
}

function holdsAddress(type: Type): boolean {
  if (type.kind === 'array') return holdsAddress(type.element);
  return type.kind === 'pointer' || type.members.some((field) => holdsAddress(field.type));
}

/** Removes the stores, and the loads at constant indices. */
function foldAccesses(builder: Builder, variable: Instruction, constant: Constant): boolean {
  const copies = (accessesOf(variable) ?? []).filter((access) => access.op === Op.Copy);
  for (const copy of copies) expandCopy(builder, copy);
  let progress = copies.length > 0;
  for (const access of (accessesOf(variable) ?? []).reverse()) {
    if (access.op === Op.Load) {
      const steps = stepsOf(access.operands[0]);
      const indices = constantPrefix(constant.type, steps);
      if (indices.length < steps.length) continue;
      access.replaceUsesWith(builder.extract(constant, indices));
    }
    if (access.hasUses() && access.op === Op.Access) continue;
    access.remove();
    progress = true;
  }
  return progress;
}

function shareTable(
  builder: Builder,
  variable: Instruction,
  constant: Constant,
  tables: Map<Value, Instruction>,
): boolean {
  if (!variable.hasUses()) {
    variable.remove();
    return true;
  }
  const known = tables.get(constant);
  let table = known?.type.element === variable.type.element && known.flags === variable.flags ? known : undefined;
  if (table === undefined && variable.operands.length > 0) {
    tables.set(constant, variable);
    return false;
  }
  if (table === undefined) {
    table = declareLike(builder.atEnd(builder.module.globals), variable, 'private', variable.type.element);
    table.appendOperand(constant);
    tables.set(constant, table);
  }
  moveTo(variable, table);
  return true;
}
