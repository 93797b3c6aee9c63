/**
 * Replaces each `copy` with a load and a store for every scalar or vector in it.
 *
 *     copy %to, %from     store (access %to, 0), (load (access %from, 0));  store (access %to, 1), …
 *
 * A long array, or one whose length can be specialized, is copied by a loop.
 */

import { joinAt } from '../../ir/builder.ts';
import { type Decoration, decoration, NONE } from '../../ir/decorations.ts';
import { scalarsOf } from '../../ir/extent.ts';
import type { Instruction } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import type { Type } from '../../ir/types.ts';
import { Flag, type Value } from '../../ir/value.ts';
import { walk } from '../../ir/walk.ts';
import { functionPass } from '../../passes/pass.ts';
import { Calculator } from '../calculator.ts';

export const varCopies = functionPass(
  { name: 'var-copies', summary: 'Replaces each copy of memory with a load and a store for every scalar or vector.' },
  (func, { module }) => {
    const builder = new Calculator(module);
    return walk(func.body, (copy) => {
      if (copy.op !== Op.Copy) return false;
      copyPart(builder.replacing(copy), copy, copy.operands[0].type.element, NONE);
      copy.remove();
      return true;
    });
  },
);

const MOST_UNROLLED = 64;
/** Short arrays can nest to any size. */
const MOST_UNROLLED_SCALARS = 1024;

function copyPart(builder: Calculator, copy: Instruction, type: Type, path: readonly Value[]): void {
  const count = type.specLength ?? builder.constants.i32(type.count);
  if (!type.isAggregate && type.kind !== 'matrix') copyLeaf(builder, copy, type, path);
  else if (type.kind === 'array' && isLong(type)) {
    repeat(builder, count, (index) => copyPart(builder, copy, type.element, [...path, index]));
  } else {
    for (let i = 0; i < type.count; i++) copyPart(builder, copy, type.part(i), [...path, builder.constants.i32(i)]);
  }
}

function isLong(array: Type): boolean {
  return array.specLength !== undefined || array.count > MOST_UNROLLED || scalarsOf(array) > MOST_UNROLLED_SCALARS;
}

function copyLeaf(builder: Calculator, copy: Instruction, type: Type, path: readonly Value[]): void {
  const [to, from] = copy.operands;
  const load = builder.load(builder.access(from, path));
  const store = builder.store(builder.access(to, path), load);
  load.flags = store.flags = copy.flags & (Flag.Volatile | Flag.Pinned);
  const operands = copy.decorations.map((entry) => (entry.kind === 'Aligned' ? alignedFor(type, entry) : entry));
  load.decorations = operands.filter(({ kind }) => kind !== 'MakePointerAvailable');
  store.decorations = operands.filter(({ kind }) => kind !== 'MakePointerVisible');
}

/** Under any layout, a part is aligned to its scalar. */
function alignedFor({ width }: Type, whole: Decoration): Decoration {
  return decoration('Aligned', Math.min(whole.args[0] as number, width / 8 || 8));
}

/** `count` is at least 1. Leaves the cursor after the loop. */
function repeat(builder: Calculator, count: Value, emitBody: (index: Value) => void): void {
  const loop = builder.loop([builder.constants.of(count.type, 0)]);
  const [body, continuing] = loop.regions;
  const [index] = joinAt(body).params;
  builder.atEnd(body);
  emitBody(index);
  builder.jump(joinAt(continuing));
  const next = builder.atEnd(continuing).apply(Op.IAdd, index, 1);
  builder.repeatIf(builder.apply(Op.ULt, next, count), loop, [next], NONE);
  builder.after(loop);
}
