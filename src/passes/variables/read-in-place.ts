/**
 * Reads read-only memory where it is, instead of from a function variable that is a copy of it.
 *
 *     %all = load %ubo.lights
 *     store %t, %all
 *     %x = load %t[%i]                %x = load %ubo.lights[%i]
 *
 * The copy may have been taken apart and put together again on the way, as compilers do to change
 * its layout, or to make one array of structs from several arrays of inputs. It must be the
 * variable's only write, and come before every read.
 */
import {
  accessesOf,
  isDescriptorArray,
  isPlainAccess,
  isReadOnly,
  rootOf,
  stepsOf,
  typeAt,
} from '../../analysis/pointers.ts';
import { Builder } from '../../ir/builder.ts';
import { type ConstantPool, constantIndex } from '../../ir/constants.ts';
import { type Instruction, isInstruction } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import type { Region } from '../../ir/region.ts';
import type { Type } from '../../ir/types.ts';
import { Flag, type Value } from '../../ir/value.ts';
import { walk } from '../../ir/walk.ts';
import { functionPass } from '../pass.ts';
import { removeWithPaths, variablesIn, writes } from './variables.ts';

export const readInPlace = functionPass(
  { name: 'read-in-place', summary: 'Reads read-only memory where it is, instead of from a local copy of it.' },
  (func, { module }) => {
    const copies = variablesIn(func.body).flatMap((variable) => copyHeldBy(module.constants, variable) ?? []);
    if (copies.length === 0) return false;
    const builder = new Builder(module);
    const safe = madeBeforeRead(copies, func.body);
    for (const { variable, reads } of safe) {
      for (const [load, origin] of reads) load.replaceWith(read(builder.replacing(load), origin, load.type));
      removeWithPaths(variable);
    }
    return safe.length > 0;
  },
);

/** Bounds the values looked at for one load. */
const MAX_VISITS = 1024;

interface Place {
  readonly root: Value;
  readonly steps: readonly Value[];
}

/** A place in read-only memory, or the origins of a struct's members. */
type Origin = Place | Origin[];

interface Copy {
  readonly variable: Instruction;
  readonly write: Instruction;
  readonly reads: ReadonlyMap<Instruction, Origin>;
}

function madeBeforeRead(copies: readonly Copy[], body: Region): Copy[] {
  const order = new Map<Instruction, number>();
  walk(body, (inst) => order.set(inst, order.size));
  const dominates = (write: Instruction, load: Instruction): boolean =>
    (order.get(write) as number) < (order.get(load) as number) && write.region?.contains(load.region) === true;
  return copies.filter(({ write, reads }) => [...reads.keys()].every((load) => dominates(write, load)));
}

function read(builder: Builder, origin: Origin, type: Type): Value {
  if (!Array.isArray(origin)) return builder.load(builder.access(origin.root, origin.steps));
  return builder.construct(
    type,
    origin.map((member, index) => read(builder, member, type.part(index))),
  );
}

function copyHeldBy(pool: ConstantPool, variable: Instruction): Copy | undefined {
  const others = accessesOf(variable)?.filter(({ op }) => op !== Op.Access) ?? [];
  const loads = others.filter(({ op }) => op === Op.Load);
  const write = others.find((access) => writes(access, variable));
  if (write?.operands[0] !== variable || write.literals.length > 0 || loads.length !== others.length - 1)
    return undefined;
  const reads = new Map<Instruction, Origin>();
  for (const load of loads) {
    const origin = new Tracer(pool).originOf(write, stepsOf(load.operands[0]), load.type);
    if (origin === undefined) return undefined;
    reads.set(load, origin);
  }
  return { variable, write, reads };
}

class Tracer {
  private readonly pool: ConstantPool;
  private visits = 0;

  constructor(pool: ConstantPool) {
    this.pool = pool;
  }

  /** Where to find the part, of this type, that `steps` pick from what is written. */
  originOf(write: Instruction, steps: readonly Value[], type: Type): Origin | undefined {
    const source = write.operands[1];
    const place = write.op === Op.Copy ? placeRead(write, source, steps) : this.placeOf(source, steps);
    if (place !== undefined && typeAt(place.root.type.element, place.steps).signless === type.signless) return place;
    if (type.kind !== 'struct') return undefined;
    const members = type.members.map((field, index) =>
      this.originOf(write, [...steps, this.pool.i32(index)], field.type),
    );
    return members.every((origin) => origin !== undefined) ? members : undefined;
  }

  private placeOf(value: Value, steps: readonly Value[]): Place | undefined {
    if (!isInstruction(value) || value.has(Flag.Pinned) || ++this.visits > MAX_VISITS) return undefined;
    const { op, operands, literals, type } = value;
    if (op === Op.Load) return placeRead(value, operands[0], steps);
    if (op === Op.CopyLogical) return this.placeOf(operands[0], steps);
    if (op === Op.Extract)
      return this.placeOf(operands[0], [...literals.map((index) => this.pool.i32(index)), ...steps]);
    if (op !== Op.Construct || operands.length !== type.count || steps.length === 0) return undefined;

    const [step, ...rest] = steps;
    const index = constantIndex(step);
    if (index !== undefined) return index < operands.length ? this.placeOf(operands[index], rest) : undefined;
    const places = operands.map((element) => this.placeOf(element, rest));
    return places.every((place) => place !== undefined) ? indexedBy(places, step) : undefined;
  }
}

function placeRead(read: Instruction, pointer: Value, steps: readonly Value[]): Place | undefined {
  if (!isReadOnly(pointer) || !isPlainAccess(read)) return undefined;
  const root = rootOf(pointer);
  // A run-time index must not end up choosing a descriptor, for which it would have to be uniform.
  return isDescriptorArray(root) ? undefined : { root, steps: [...stepsOf(pointer), ...steps] };
}

/** The place that `index` picks from `places`, if they are elements 0, 1, … of something. */
function indexedBy(places: readonly Place[], index: Value): Place | undefined {
  if (places.length === 1) return places[0];
  const [{ root, steps }, second] = places;
  const level = steps.findIndex((step, i) => step !== second.steps[i]);
  if (level < 0 || typeAt(root.type.element, steps.slice(0, level)).kind === 'struct') return undefined;
  const isElement = (place: Place, element: number): boolean =>
    place.root === root &&
    place.steps.length === steps.length &&
    place.steps.every((step, i) => (i === level ? constantIndex(step) === element : step === steps[i]));
  return places.every(isElement) ? { root, steps: steps.with(level, index) } : undefined;
}
