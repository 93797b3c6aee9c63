/** Replaces an aggregate variable with one variable for each of its parts. */

import type { Builder } from '../../ir/builder.ts';
import { constantIndex, isConstant } from '../../ir/constants.ts';
import { noteHeir } from '../../ir/debug/info.ts';
import { hasDecoration } from '../../ir/decorations.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { isLinked } from '../../ir/linkage.ts';
import * as Op from '../../ir/ops/index.ts';
import { arrayOf, type Type } from '../../ir/types.ts';
import { Flag, type Value } from '../../ir/value.ts';
import { expandCopy, partOf } from '../../simplify/memory-rewrites.ts';
import { declareLike } from './variables.ts';

/** Each load or store of the whole becomes one for every part, so longer arrays that have any stay whole. */
const MAX_PARTS_COPIED = 64;

export interface Splitting {
  readonly kinds: readonly Type['kind'][];
  /** Whether to split levels inside arrays that stay, making `t[i].x` into `t_x[i]`. */
  readonly withinArrays: boolean;
}

/** Splits the variables, and in turn their parts, as far as constant indices go into them. */
export function splitVariables(builder: Builder, pending: Instruction[], splitting: Splitting): boolean {
  let progress = false;
  // The list grows by the new parts as it is walked.
  for (const variable of pending) {
    if (!variable.type.element.isAggregate) continue;
    const levels = levelsToSplit(variable, splitting);
    if (levels === undefined) continue;
    for (const part of split(builder, variable, levels)) pending.push(part);
    progress = true;
  }
  return progress;
}

/** The arrays that stay, outermost first, and then the aggregate that is split. */
function levelsToSplit(variable: Instruction, { kinds, withinArrays }: Splitting): Type[] | undefined {
  if (variable.has(Flag.Pinned) || isLinked(variable) || !variable.operands.every(isConstant)) return undefined;
  const levels = [variable.type.element];
  for (let type = levels[0]; type.isAggregate; type = type.element, levels.push(type)) {
    if (kinds.includes(type.kind) && canSplit(variable, type, levels.length)) return levels;
    if (!withinArrays || type.kind !== 'array' || type.stride !== 0 || variable.operands.length > 0) break;
  }
  return undefined;
}

/** Whether every path has a constant as its step number `step`, the one into `type`, and there is such a path. */
function canSplit(variable: Instruction, type: Type, step: number): boolean {
  let isEntered = false;
  for (let use = variable.firstUse; use !== undefined; use = use.next) {
    const { user } = use;
    if (user.has(Flag.Pinned | Flag.Volatile)) return false;
    if (user.op === Op.Access) {
      const index = step < user.operands.length ? constantIndex(user.operands[step]) : undefined;
      if (index === undefined || index >= type.count) return false;
      isEntered = true;
    } else {
      const movesWhole = user.op === Op.Load || user.op === Op.Copy || (user.op === Op.Store && use.index === 0);
      if (!movesWhole || step > 1 || (type.kind === 'array' && type.count > MAX_PARTS_COPIED)) return false;
    }
  }
  return isEntered;
}

function split(builder: Builder, variable: Instruction, levels: readonly Type[]): Iterable<Instruction> {
  const step = levels.length;
  const whole = levels[step - 1];
  for (const user of variable.users()) if (user.op === Op.Copy && !user.isRemoved) expandCopy(builder, user);
  const users = variable.users();

  const indexOf = (path: Instruction): number => constantIndex(path.operands[step]) as number;
  const indices = users.every((user) => user.op === Op.Access)
    ? [...new Set(users.map(indexOf))].sort((a, b) => a - b)
    : Array.from({ length: whole.count }, (_, index) => index);
  const parts = new Map(indices.map((index) => [index, declarePart(builder, variable, levels, index)]));

  if (step === 1) for (const [index, part] of parts) noteHeir(builder.module.debug, variable, part, [index]);

  for (const user of users) {
    builder.replacing(user);
    if (user.op === Op.Access) {
      const part = parts.get(indexOf(user)) as Instruction;
      const steps = user.operands.filter((_, position) => position !== 0 && position !== step);
      if (steps.length === 0) user.replaceWith(part);
      else user.setOperands([part, ...steps]);
    } else if (user.op === Op.Load) {
      const values: Value[] = [];
      for (const part of parts.values()) values.push(builder.load(part));
      user.replaceWith(builder.construct(whole, values));
    } else {
      for (const [index, part] of parts) builder.store(part, partOf(builder, user.operands[1], [index]));
      user.remove();
    }
  }
  variable.remove();
  return parts.values();
}

function declarePart(builder: Builder, variable: Instruction, levels: readonly Type[], index: number): Instruction {
  const whole = levels[levels.length - 1];
  const type = levels
    .slice(0, -1)
    .reduceRight((element, array) => arrayOf(element, array.specLength ?? array.count), whole.part(index));
  const part = declareLike(builder.before(variable), variable, variable.type.mode, type);
  const field = whole.kind === 'struct' ? whole.members[index] : undefined;
  if (variable.name) part.name = `${variable.name}_${field?.name || index}`;
  if (field !== undefined && hasDecoration(field, 'RelaxedPrecision')) part.flags |= Flag.Relaxed;
  if (variable.operands.length > 0) part.appendOperand(builder.extract(variable.operands[0], [index]));
  return part;
}
