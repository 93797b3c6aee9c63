/**
 * Reads inputs and buffers where they are, instead of from a function variable that is a copy.
 *
 *     %all = load %ubo.lights
 *     store %t, %all
 *     %x = load %t[%i]                %x = load %ubo.lights[%i]
 *
 * The copy may have been taken apart and put together again on the way, as compilers do to change
 * its layout, or to make one array of structs from several arrays of inputs. It must be all that
 * is written to the variable, and come before every read. If it is of a storage buffer, nothing
 * may write to any such buffer until the last read.
 */
import { mayChange, spaceOf } from '../../analysis/alias.ts';
import { accessesOf, stepsOf } from '../../analysis/pointers.ts';
import { Builder } from '../../ir/builder.ts';
import { type ConstantPool, constantIndex } from '../../ir/constants.ts';
import type { Instruction } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import type { Region } from '../../ir/region.ts';
import type { Type } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import { walk } from '../../ir/walk.ts';
import { functionPass } from '../pass.ts';
import { type Filling, type Origin, Tracer } from './origins.ts';
import { reads, removeWithPaths, variablesIn } from './variables.ts';

export const readInPlace = functionPass(
  { name: 'read-in-place', summary: 'Reads inputs and buffers where they are, instead of from a local copy.' },
  (func, { module }) => {
    const copies = variablesIn(func.body).flatMap((variable) => copyHeldBy(module.constants, variable) ?? []);
    if (copies.length === 0) return false;
    const timeline = new Timeline(func.body);
    const safe = copies.filter((copy) => isCurrentWhenRead(copy, timeline));
    const builder = new Builder(module);
    for (const { variable, uses } of safe) {
      for (const { load, origin } of uses) replaceLoad(builder, load, origin);
      removeWithPaths(variable);
    }
    return safe.length > 0;
  },
);

interface Copy {
  readonly variable: Instruction;
  /** All in one region. */
  readonly writes: readonly Instruction[];
  readonly uses: readonly { load: Instruction; origin: Origin; bufferReads: ReadonlySet<Instruction> }[];
}

function copyHeldBy(pool: ConstantPool, variable: Instruction): Copy | undefined {
  const accesses = accessesOf(variable)?.filter(({ op }) => op !== Op.Access) ?? [];
  const writes = accesses.filter(({ op }) => op !== Op.Load);
  const filling = fillingOf(variable, writes);
  if (filling === undefined) return undefined;
  const uses = [];
  for (const load of accesses) {
    if (load.op !== Op.Load) continue;
    const tracer = new Tracer(pool);
    const origin = tracer.originOf(filling, stepsOf(load.operands[0]), load.type);
    if (origin === undefined) return undefined;
    uses.push({ load, origin, bufferReads: tracer.bufferReads });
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
    ({ load, bufferReads }) =>
      timeline.isBefore(filled, load) &&
      filled.region?.contains(load.region) &&
      [...bufferReads].every((read) => timeline.areBuffersSame(read, load)),
  );
}

class Timeline {
  /** Of each instruction: its number in program order, and how many before it may change a storage buffer. */
  private readonly moments = new Map<Instruction, { readonly position: number; readonly changes: number }>();

  constructor(body: Region) {
    let changes = 0;
    walk(body, (inst) => {
      this.moments.set(inst, { position: this.moments.size, changes });
      const isWrite = inst.op === Op.Store || inst.op === Op.Copy;
      if (isWrite ? spaceOf(inst.operands[0].type.mode) === 'ssbo' : mayChange(inst, 'ssbo')) changes++;
    });
  }

  isBefore(a: Instruction, b: Instruction): boolean {
    return (this.moments.get(a)?.position ?? 0) < (this.moments.get(b)?.position ?? 0);
  }

  /** `from` dominates `to`. All of a loop that starts between them can run between them. */
  areBuffersSame(from: Instruction, to: Instruction): boolean {
    let end = to;
    for (let region = to.region as Region; region !== from.region; region = region.parent as Region) {
      if (region.owner?.op === Op.Loop) end = region.owner.next as Instruction;
    }
    return this.moments.get(from)?.changes === this.moments.get(end)?.changes;
  }
}

function replaceLoad(builder: Builder, load: Instruction, origin: Origin): void {
  builder.replacing(load);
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
