/**
 * Loads just the parts of a composite that are used.
 *
 *     %p = access %ubo, 2
 *     %v = load %p                    %p = access %ubo, 2, 1
 *     %y = extract<1> %v              %y = load %p
 *
 * Each part takes a path and a load, so this is done when it makes the code shorter, and for a
 * large aggregate of which little is used, which a driver might otherwise copy.
 */

import { Builder } from '../../ir/builder.ts';
import type { Instruction } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import { opFlags } from '../../ir/ops/op.ts';
import { isPlainAccess, stepsOf } from '../../ir/pointers.ts';
import type { Type } from '../../ir/types.ts';
import { ARITHMETIC_FLAGS, Flag } from '../../ir/value.ts';
import type { Visitor } from '../engine.ts';
import { pathAlong, removeLoad, SMALL_AGGREGATE, scalarsIn } from '../memory-rewrites.ts';

/** Without `lanes`, vectors and matrices stay whole, as `widen-loads` wants them. */
export function loadNarrowing(lanes: boolean): Visitor {
  return {
    ops: opFlags([Op.Load]),
    reach: 0,
    start({ module }) {
      const builder = new Builder(module);
      return (load) => (isOnlyTakenApart(load, lanes) && narrow(builder, load, lanes) ? load : undefined);
    },
  };
}

interface Part {
  readonly indices: readonly number[];
  readonly type: Type;
  readonly extracts: Instruction[];
}

function narrow(builder: Builder, load: Instruction, lanes: boolean): boolean {
  const [pointer] = load.operands;
  if (pointer.type.mode === 'global' || pointer.type.mode === 'handle' || !isPlainAccess(load)) return false;
  const parts = partsUsed(load, lanes);
  if (!pays(load, parts)) return false;

  const { length } = stepsOf(pointer);
  for (const { indices, extracts } of parts) {
    const further = indices.map((index) => builder.constants.i32(index));
    const part = builder.replacing(load).load(pathAlong(builder, pointer, length, further));
    part.flags |= extracts[0].flags & ARITHMETIC_FLAGS & ~Flag.Relaxed;
    part.decorations = load.decorations.filter(({ kind }) => kind !== 'Aligned');
    for (const extract of extracts) {
      if (extract.literals.length === indices.length) extract.replaceWith(part);
      else {
        extract.literals = extract.literals.slice(indices.length);
        extract.setOperand(0, part);
      }
    }
  }
  removeLoad(load);
  return true;
}

function isOnlyTakenApart(load: Instruction, lanes: boolean): boolean {
  if (!(lanes ? load.type.isComposite : load.type.isAggregate)) return false;
  for (let use = load.firstUse; use !== undefined; use = use.next) {
    if (use.user.op !== Op.Extract || use.user.has(Flag.Pinned)) return false;
  }
  return load.hasUses();
}

/** The parts that the extracts take, except that those within one vector or matrix share it. */
function partsUsed(load: Instruction, lanes: boolean): Part[] {
  const parts = new Map<string, Part>();
  for (const extract of load.users().reverse()) {
    const { literals } = extract;
    let type = load.type;
    let depth = 0;
    while (depth < literals.length && (type.isAggregate || (lanes && load.hasOneUse())))
      type = type.part(literals[depth++]);
    const indices = literals.slice(0, depth);
    const part = parts.get(indices.join()) ?? { indices, type, extracts: [] };
    part.extracts.push(extract);
    parts.set(indices.join(), part);
  }
  return [...parts.values()];
}

function pays(load: Instruction, parts: readonly Part[]): boolean {
  if (parts[0].indices.length === 0) return false;
  const [pointer] = load.operands;
  let saved = pointer.op === Op.Access && pointer.hasOneUse() ? 2 : 1;
  let used = 0;
  for (const { indices, type, extracts } of parts) {
    saved += extracts.filter(({ literals }) => literals.length === indices.length).length - 2;
    used += scalarsIn(type);
  }
  if (!load.type.isAggregate) return saved > 0;
  const size = scalarsIn(load.type);
  return saved >= 0 || (size > SMALL_AGGREGATE && used * 2 <= size);
}
