/**
 * Reads memory where it is, instead of from a function variable that is a copy of it.
 *
 *     %all = load %ubo.lights
 *     store %t, %all
 *     %x = load %t[%i]                %x = load %ubo.lights[%i]
 *
 * The copy may have been taken apart and put together again on the way, as compilers do to change
 * its layout, or to make one array of structs from several arrays of inputs. It must be all that
 * is written to the variable, and come before every read. Until the last read, nothing may
 * write to the original, nor to any storage buffer if that is in one.
 */

import { Builder } from '../../ir/builder.ts';
import { type ConstantPool, constantIndex } from '../../ir/constants.ts';
import { NONE } from '../../ir/decorations.ts';
import { Wake } from '../../ir/edit.ts';
import type { Instruction } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import { accessesOf, stepsOf } from '../../ir/pointers.ts';
import type { Region } from '../../ir/region.ts';
import type { Type } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import { modulePass } from '../pass.ts';
import { type Filling, type Origin, Tracer } from './origins.ts';
import { Timeline } from './timeline.ts';
import { reads, removeWithPaths } from './variables.ts';

export const readInPlace = modulePass(
  {
    name: 'read-in-place',
    summary: 'Reads memory where it is, instead of from a function variable that is a copy of it.',
    wakesOn: Wake.Locals,
  },
  ({ module }) => {
    const builder = new Builder(module);
    let progress = false;
    for (const [body, locals] of module.editor.localsByBody())
      while (bypassCopies(builder, body, locals)) progress = true;
    return progress;
  },
);

/** Of a chain of copies, one call removes about every other. */
function bypassCopies(builder: Builder, body: Region, locals: readonly Instruction[]): boolean {
  const copies = locals.flatMap((variable) => copyHeldBy(builder.constants, variable) ?? []);
  if (copies.length === 0) return false;
  const timeline = new Timeline(body);
  const safe = copies.filter((copy) => isCurrentWhenRead(copy, timeline));
  const newlyRead = new Set<Instruction>();
  for (const { variable, uses } of safe) {
    const sources = uses.flatMap(({ changeable }) => [...changeable.values()]);
    if (newlyRead.has(variable) || sources.some((source) => source.isRemoved)) continue;
    for (const source of sources) newlyRead.add(source);
    for (const { load, origin } of uses) replaceLoad(builder, load, origin);
    removeWithPaths(variable);
  }
  return safe.length > 0;
}

interface Copy {
  readonly variable: Instruction;
  /** All in one region. */
  readonly writes: readonly Instruction[];
  readonly uses: readonly { load: Instruction; origin: Origin; changeable: Tracer['changeable'] }[];
}

function copyHeldBy(pool: ConstantPool, variable: Instruction): Copy | undefined {
  const accesses = accessesOf(variable)?.filter(({ op }) => op !== Op.Access) ?? [];
  const writes = accesses.filter(({ op }) => op !== Op.Load);
  const filling = fillingOf(variable, writes);
  if (filling === undefined) return undefined;
  const uses = [];
  const tracer = new Tracer(pool);
  for (const load of accesses) {
    if (load.op !== Op.Load) continue;
    const origin = tracer.originOf(filling, stepsOf(load.operands[0]), load.type);
    if (origin === undefined) return undefined;
    uses.push({ load, origin, changeable: tracer.changeable });
  }
  return { variable, writes, uses };
}

function fillingOf(variable: Instruction, writes: readonly Instruction[]): Filling | undefined {
  const isWhole = writes.length === 1 && writes[0].operands[0] === variable;
  if (writes.length === 0 || (!isWhole && writes.length !== variable.type.element.count)) return undefined;
  const byPart: Instruction[] = [];
  for (const write of writes) {
    if (reads(write, variable) || write.literals.length > 0 || write.region !== writes[0].region) return undefined;
    if (isWhole) return write;
    const steps = stepsOf(write.operands[0]);
    const index = steps.length === 1 ? constantIndex(steps[0]) : undefined;
    if (index === undefined || index >= writes.length || index in byPart) return undefined;
    byPart[index] = write;
  }
  return byPart;
}

function isCurrentWhenRead({ writes, uses }: Copy, timeline: Timeline): boolean {
  const filled = writes.reduce((last, write) => (timeline.isBefore(last, write) ? write : last));
  return uses.every(
    ({ load, changeable }) =>
      timeline.isBefore(filled, load) &&
      filled.region?.contains(load.region) &&
      [...changeable].every(([read, source]) => timeline.staysSame(source, read, load)),
  );
}

function replaceLoad(builder: Builder, load: Instruction, origin: Origin): void {
  builder.replacing(load);
  // The original need not be aligned as the copy was.
  load.decorations = NONE;
  // A load may be an index of another origin, so it is kept unless it is of a struct.
  if (Array.isArray(origin)) load.replaceWith(read(builder, origin, load.type));
  else load.setOperand(0, builder.access(origin.root, origin.steps));
}

function read(builder: Builder, origin: Origin, type: Type): Value {
  if (!Array.isArray(origin)) return builder.load(builder.access(origin.root, origin.steps));
  return builder.construct(
    type,
    origin.map((member, index) => read(builder, member, type.part(index))),
  );
}
