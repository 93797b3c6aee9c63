/**
 * Loads a small read-only struct or array once, where the input loads its parts one by one.
 *
 *     %a = load %light.position       %light = load %light
 *     %b = load %light.color          %a = extract<0> %light
 *     %c = load %light.radius         %b = extract<1> %light  …
 *
 * A part then takes one instruction instead of a path and a load. By default every part must be
 * used, so that nothing more is read. With `partial`, half will do in a uniform buffer, provided
 * that the last one is among them: the application need not have bound what lies beyond.
 */
import {
  constantPrefix,
  isDescriptorArray,
  isPlainAccess,
  isReadOnly,
  rootOf,
  stepsOf,
} from '../../analysis/pointers.ts';
import { Builder } from '../../ir/builder.ts';
import { constantIndex } from '../../ir/constants.ts';
import { decorationNumber } from '../../ir/decorations.ts';
import type { Instruction } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import type { Type } from '../../ir/types.ts';
import { Flag, type Value } from '../../ir/value.ts';
import { walk } from '../../ir/walk.ts';
import { functionPass } from '../pass.ts';
import { pathAlong, removeLoad, SMALL_AGGREGATE, scalarsIn } from './rewrites.ts';

export const mergeLoads = functionPass(
  {
    name: 'merge-loads',
    summary: 'Loads a small read-only struct or array once, where the input loads its parts one by one.',
    defaults: { partial: false as boolean },
  },
  (func, { module }, { partial }) => {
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
      if (mergeWithin(builder, root.type.element, reads, 0, partial && root.type.mode === 'ubo')) progress = true;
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

function groupBy<Key>(reads: readonly Read[], keyOf: (read: Read) => Key): Map<Key, Read[]> {
  const groups = new Map<Key, Read[]>();
  for (const read of reads) {
    const group = groups.get(keyOf(read));
    if (group === undefined) groups.set(keyOf(read), [read]);
    else group.push(read);
  }
  return groups;
}

/** `reads` are in program order, and their first `depth` steps all lead to one `type`. */
function mergeWithin(builder: Builder, type: Type, reads: readonly Read[], depth: number, partial: boolean): boolean {
  if (reads.length < 2 || !type.isAggregate) return false;
  const isLoadable = !(depth === 0 && isDescriptorArray(rootOf(reads[0].load.operands[0]))) && isSmall(type);
  const parts = isLoadable ? partsAfterFirst(type, reads, depth) : [];
  let progress = parts.length >= (depth === 0 ? 2 : 3) && isUsedEnough(type, parts, partial);
  if (progress) merge(builder, parts, depth);

  const deeper = reads.filter(({ load, steps }) => !load.isRemoved && steps.length > depth + 1);
  for (const [step, group] of groupBy(deeper, ({ steps }) => steps[depth])) {
    if (mergeWithin(builder, type.part(constantIndex(step) ?? 0), group, depth + 1, partial)) progress = true;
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

function isUsedEnough(type: Type, parts: readonly Part[], partial: boolean): boolean {
  const used = scalarsUsed(type, parts, 0);
  if (!partial) return used === scalarsIn(type);
  return used * 2 >= scalarsIn(type) && parts.some(({ indices }) => isLast(type, indices));
}

function scalarsUsed(type: Type, parts: readonly Part[], depth: number): number {
  if (parts.length === 0) return 0;
  if (parts.some(({ indices }) => indices.length === depth)) return scalarsIn(type);
  let used = 0;
  for (let index = 0; index < type.count; index++) {
    used += scalarsUsed(
      type.part(index),
      parts.filter(({ indices }) => indices[depth] === index),
      depth + 1,
    );
  }
  return used;
}

/** Whether the part ends where the whole does. */
function isLast(type: Type, [index, ...rest]: readonly number[]): boolean {
  if (index === undefined) return true;
  const offsets = type.members.map((field) => decorationNumber(field, 'Offset') ?? 0);
  const last = type.kind === 'struct' ? offsets.indexOf(Math.max(...offsets)) : type.count - 1;
  return index === last && isLast(type.part(index), rest);
}

function merge(builder: Builder, parts: readonly Part[], depth: number): void {
  const first = parts[0].load;
  const whole = builder.replacing(first).load(pathAlong(builder, first.operands[0], depth));
  whole.flags &= ~Flag.Relaxed;
  for (const { load, indices } of parts) {
    const part = builder.replacing(load).extract(whole, indices);
    part.name = load.name;
    load.replaceUsesWith(part);
    removeLoad(load);
  }
}
