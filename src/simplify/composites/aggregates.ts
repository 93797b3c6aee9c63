/** Where the parts of structs, arrays and matrices come from, and the cheapest way to get the whole. */

import { sameItems } from '../../analysis/value-table.ts';
import { type ConstantPool, isConstant } from '../../ir/constants.ts';
import { NONE } from '../../ir/decorations.ts';
import { Feature } from '../../ir/features.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import { partAt, type Type } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import { Draft, type Plan } from '../draft.ts';
import { isTransparent } from './lanes.ts';

/** A search that would pass more inserts than this finds nothing, so that long chains cost linear time. */
const MAX_STEPS = 256;

/** A construct spells out every part, so it takes enough inserts to make it the shorter form. */
const WORDS_PER_INSERT = 6;

/** What lies at `path` within `whole`. */
export interface Part {
  readonly whole: Value;
  readonly path: readonly number[];
}

/** The earliest value that holds the same part. It stops at a vector, whose lanes are traced apart. */
export function tracePart(start: Part, constants: ConstantPool): Part {
  let part = start;
  for (let steps = 0; steps < MAX_STEPS; steps++) {
    const earlier = partBehind(part, constants);
    if (earlier === undefined) return part;
    part = earlier;
  }
  return start;
}

function partBehind({ whole, path }: Part, constants: ConstantPool): Part | undefined {
  if (path.length === 0 || whole.type.kind === 'vector' || !isTransparent(whole)) return undefined;
  if (isConstant(whole)) return { whole: constants.part(whole, path[0]), path: path.slice(1) };
  const { op, operands, literals } = whole as Instruction;
  switch (op) {
    case Op.Extract:
      return { whole: operands[0], path: [...literals, ...path] };
    case Op.Construct:
      return path[0] < operands.length ? { whole: operands[path[0]], path: path.slice(1) } : undefined;
    case Op.CopyLogical:
      return partAt(operands[0].type, path) === partAt(whole.type, path) ? { whole: operands[0], path } : undefined;
    case Op.Insert: {
      const shared = sharedPrefix(literals, path);
      if (shared === literals.length) return { whole: operands[1], path: path.slice(shared) };
      return shared < path.length ? { whole: operands[0], path } : undefined;
    }
    default:
      return undefined;
  }
}

function sharedPrefix(a: readonly number[], b: readonly number[]): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

export function planPart({ whole, path }: Part): Plan {
  return path.length === 0 ? whole : new Draft(Op.Extract, partAt(whole.type, path) as Type, [whole], path);
}

/** Other ways to get the result of a `construct`, `insert` or `copy_logical` that is not a vector. */
export function aggregatePlans(inst: Instruction, module: Module): (Plan | undefined)[] {
  const { op, type, operands } = inst;
  if (op === Op.Construct) return plansFromParts(type, operands, module);
  if (op === Op.CopyLogical) return [withoutDetour(inst)];
  if (isOwnPart(inst)) return [operands[0]];
  // A chain of inserts is judged once, at its end.
  const use = inst.firstUse;
  if (inst.hasOneUse() && use?.user.op === Op.Insert && use.index === 0) return [];
  const parts = insertedParts(inst, module.constants);
  return parts === undefined ? [] : [new Draft(Op.Construct, type, parts), ...plansFromParts(type, parts, module)];
}

/** The part that a value was extracted from, whatever layout it has been given since. */
function originOf(value: Value): Part {
  const source = value.op === Op.CopyLogical && isTransparent(value) ? (value as Instruction).operands[0] : value;
  if (source.op !== Op.Extract || !isTransparent(source)) return { whole: source, path: NONE };
  const { operands, literals } = source as Instruction;
  return { whole: operands[0], path: literals };
}

function isOwnPart({ operands: [base, part], literals }: Instruction): boolean {
  const { whole, path } = originOf(part);
  return whole === base && sameItems(path, literals);
}

/** A constant, or the aggregate that the parts were taken from with those that differ put in. */
function plansFromParts(type: Type, parts: readonly Value[], module: Module): Plan[] {
  if (parts.length !== type.count) return [];
  if (parts.every(isConstant)) return [module.constants.composite(type, parts)];
  const origins = parts.map(originOf);
  const first = origins.find(({ path }, index) => path.at(-1) === index);
  if (first === undefined) return [];
  const parent = first.path.slice(0, -1);
  let plan = planPart({ whole: first.whole, path: parent });
  if (plan.type !== type) {
    if (!module.mayUse(Feature.LogicalCopies) || !Op.differOnlyInLayout(plan.type, type)) return [];
    plan = new Draft(Op.CopyLogical, type, [plan]);
  }
  let inserts = 0;
  for (const [index, { whole, path }] of origins.entries()) {
    if (whole === first.whole && sameItems(path, [...parent, index])) continue;
    if (++inserts > MAX_STEPS) return [];
    plan = new Draft(Op.Insert, type, [plan, parts[index]], [index]);
  }
  return [plan];
}

function withoutDetour({ type, operands: [source] }: Instruction): Plan | undefined {
  if (!isTransparent(source)) return undefined;
  const { op, operands } = source as Instruction;
  if (op === Op.CopyLogical) return operands[0].type === type ? operands[0] : new Draft(op, type, operands);
  const fits = op === Op.Construct && operands.every((part, index) => part.type === type.part(index).signless);
  return fits ? new Draft(op, type, operands) : undefined;
}

/** Every part of the result of a chain of inserts, if each is at hand. */
function insertedParts(last: Instruction, constants: ConstantPool): Value[] | undefined {
  const { count } = last.type;
  if (count === 0 || count > MAX_STEPS) return undefined;
  const parts = new Array<Value | undefined>(count).fill(undefined);
  let base: Value = last;
  let steps = 0;
  for (; base.op === Op.Insert && isTransparent(base) && steps < MAX_STEPS; steps++) {
    const { operands, literals } = base as Instruction;
    if (literals.length > 1 && parts[literals[0]] === undefined) break;
    parts[literals[0]] ??= operands[1];
    base = operands[0];
  }
  if (count > steps * WORDS_PER_INSERT) return undefined;
  for (let index = 0; index < count; index++) {
    if (parts[index] !== undefined) continue;
    const part = partBehind({ whole: base, path: [index] }, constants);
    if (part === undefined || part.path.length > 0) return undefined;
    parts[index] = part.whole;
  }
  return parts as Value[];
}
