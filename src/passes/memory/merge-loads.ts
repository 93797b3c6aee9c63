/**
 * Loads a small read-only struct or array once, where the input loads its parts one by one.
 *
 *     %a = load %light.position       %light = load %light
 *     %b = load %light.color          %a = extract<0> %light
 *     %c = load %light.radius         %b = extract<1> %light  …
 *
 * A part then takes one instruction instead of a path and a load. Every part must be used, so that nothing
 * more is read: the application need not have bound the rest. Without `Feature.BulkLoads`, it takes
 * only structs within a block.
 */

import { Builder } from '../../ir/builder.ts';
import { constantIndex } from '../../ir/constants.ts';
import { hasDecoration } from '../../ir/decorations.ts';
import { Feature } from '../../ir/features.ts';
import { groupBy } from '../../ir/groups.ts';
import type { Instruction } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import { constantPrefix, isDescriptorArray, isPlainAccess, isReadOnly, rootOf, stepsOf } from '../../ir/pointers.ts';
import type { Type } from '../../ir/types.ts';
import { Flag, type Value } from '../../ir/value.ts';
import { walk } from '../../ir/walk.ts';
import { pathAlong, removeLoad, SMALL_AGGREGATE, scalarsIn } from '../../simplify/memory-rewrites.ts';
import { functionPass } from '../pass.ts';

export const mergeLoads = functionPass(
  {
    name: 'merge-loads',
    summary: 'Loads a small read-only struct or array once, where the input loads its parts one by one.',
  },
  (func, { module }) => {
    const loads: Read[] = [];
    walk(func.body, (inst) => {
      if (inst.op !== Op.Load || inst.operands[0].op !== Op.Access) return;
      const [pointer] = inst.operands;
      if (pointer.type.mode === 'handle' || !isReadOnly(pointer) || !isPlainAccess(inst)) return;
      loads.push({ load: inst, steps: stepsOf(pointer) });
    });
    const builder = new Builder(module);
    let progress = false;
    for (const [root, reads] of groupBy(loads, ({ load }) => rootOf(load.operands[0]))) {
      if (mergeWithin(builder, root.type.element, reads, 0)) progress = true;
    }
    return progress;
  },
);

interface Read {
  readonly load: Instruction;
  readonly steps: readonly Value[];
}

/** A load from within an aggregate, at constant indices. */
interface Part {
  readonly load: Instruction;
  readonly indices: readonly number[];
}

/** `reads` are in program order, and their first `depth` steps all lead to one `type`. */
function mergeWithin(builder: Builder, type: Type, reads: readonly Read[], depth: number): boolean {
  if (reads.length < 2 || !type.isAggregate) return false;
  const root = rootOf(reads[0].load.operands[0]);
  const isLoadable =
    !(depth === 0 && isDescriptorArray(root)) &&
    isSmall(type) &&
    (builder.module.mayUse(Feature.BulkLoads) || isPlainStructInBlock(root, type, depth));
  const parts = isLoadable ? partsAfterFirst(type, reads, depth) : [];
  let progress = parts.length >= (depth === 0 ? 2 : 3) && isCovered(type, parts, 0);
  if (progress) merge(builder, parts, depth);

  const deeper = reads.filter(({ load, steps }) => !load.isRemoved && steps.length > depth + 1);
  for (const [step, group] of groupBy(deeper, ({ steps }) => steps[depth])) {
    if (mergeWithin(builder, type.part(constantIndex(step) ?? 0), group, depth + 1)) progress = true;
  }
  return progress;
}

/** Narrower numbers may be storage-only, and then cannot be loaded as part of an aggregate. */
function isSmall(type: Type): boolean {
  const isPlain = (part: Type): boolean =>
    part.kind === 'struct'
      ? part.members.every((field) => isPlain(field.type))
      : part.kind === 'array'
        ? isPlain(part.element)
        : part.width >= 32;
  return scalarsIn(type) <= SMALL_AGGREGATE && isPlain(type);
}

/** What GLSL's `Light light = scene.light` loads, and so what every tool expects. */
function isPlainStructInBlock(root: Value, type: Type, depth: number): boolean {
  const isPlain = (part: Type): boolean =>
    part.kind !== 'array' && part.members.every((field) => !hasDecoration(field, 'RowMajor') && isPlain(field.type));
  return root.type.mode !== 'in' && depth > (isDescriptorArray(root) ? 1 : 0) && isPlain(type);
}

/** The first read of a part, and those that it dominates. */
function partsAfterFirst(type: Type, reads: readonly Read[], depth: number): Part[] {
  const parts: Part[] = [];
  for (const { load, steps } of reads) {
    const indices = constantPrefix(type, steps.slice(depth));
    const isDominated = parts.length === 0 || parts[0].load.region?.contains(load.region);
    if (depth + indices.length === steps.length && isDominated) parts.push({ load, indices });
  }
  return parts;
}

/** Whether the parts, whose first `depth` indices lead to `type`, make up all of it. */
function isCovered(type: Type, parts: readonly Part[], depth: number): boolean {
  if (parts.some(({ indices }) => indices.length === depth)) return true;
  const groups = groupBy(parts, ({ indices }) => indices[depth]);
  return (
    groups.size === type.count && [...groups].every(([index, group]) => isCovered(type.part(index), group, depth + 1))
  );
}

function merge(builder: Builder, parts: readonly Part[], depth: number): void {
  const first = parts[0].load;
  const whole = builder.replacing(first).load(pathAlong(builder, first.operands[0], depth));
  whole.flags &= ~Flag.Relaxed;
  for (const { load, indices } of parts) {
    for (const user of load.users()) {
      if (user.op !== Op.Extract || user.has(Flag.Pinned)) continue;
      user.literals = [...indices, ...user.literals];
      user.setOperand(0, whole);
    }
    if (load.hasUses()) {
      const part = builder.replacing(load).extract(whole, indices);
      part.name = load.name;
      load.replaceUsesWith(part);
    }
    removeLoad(load);
  }
}
