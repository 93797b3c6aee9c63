/** Traces a part of what is written to a variable back to the memory that it was loaded from. */

import { type ConstantPool, constantIndex } from '../../ir/constants.ts';
import { type Instruction, isInstruction } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import {
  acceptsSteps,
  isDescriptorArray,
  isPlainAccess,
  isReadOnly,
  picksRowMajorColumn,
  rootOf,
  stepsOf,
  typeAt,
} from '../../ir/pointers.ts';
import type { Type } from '../../ir/types.ts';
import { Flag, type Value } from '../../ir/value.ts';

/** The values that may be looked at for each load of a variable. */
const VISITS_PER_LOAD = 1024;
/** And for all of them together: enough for twenty loads from the 4,096 vectors of a uniform block. */
const VISITS_PER_VARIABLE = 250_000;

interface Place {
  readonly root: Value;
  readonly steps: readonly Value[];
}

/** A place in read-only memory, a storage buffer or a function variable, or the origins of a struct's members. */
export type Origin = Place | Origin[];

/** The one write that fills a variable, or one for each of its parts. */
export type Filling = Instruction | readonly Instruction[];

/** For the loads of one variable. */
export class Tracer {
  /** The loads and copies passed on the way to the last origin, if their memory can change, with the variable that each reads. */
  changeable = new Map<Instruction, Instruction>();
  private readonly pool: ConstantPool;
  private visitsLeft = VISITS_PER_VARIABLE;

  constructor(pool: ConstantPool) {
    this.pool = pool;
  }

  /** Where to find the part, of this type, that `steps` pick from what is written. */
  originOf(filling: Filling, steps: readonly Value[], type: Type): Origin | undefined {
    this.changeable = new Map();
    this.visitsLeft += VISITS_PER_LOAD;
    return this.originOfPart(filling, steps, type);
  }

  private originOfPart(filling: Filling, steps: readonly Value[], type: Type): Origin | undefined {
    const place =
      'op' in filling
        ? this.placeWritten(filling, steps)
        : placeAmong(filling, steps, (write, rest) => this.placeWritten(write, rest));
    if (place !== undefined && (!acceptsSteps(place.root, steps) || picksRowMajorColumn(place.root, place.steps)))
      return undefined;
    if (place !== undefined && typeAt(place.root.type.element, place.steps).signless === type.signless) return place;
    if (type.kind !== 'struct') return undefined;
    const members = type.members.map((field, index) =>
      this.originOfPart(filling, [...steps, this.pool.i32(index)], field.type),
    );
    return members.every((origin) => origin !== undefined) ? members : undefined;
  }

  private placeWritten(write: Instruction, steps: readonly Value[]): Place | undefined {
    const source = write.operands[1];
    if (this.visitsLeft-- <= 0) return undefined;
    return write.op === Op.Copy ? this.placeRead(write, source, steps) : this.placeOf(source, steps);
  }

  private placeOf(value: Value, steps: readonly Value[]): Place | undefined {
    if (!isInstruction(value) || value.has(Flag.Pinned) || this.visitsLeft-- <= 0) return undefined;
    const { op, operands, literals, type } = value;
    if (op === Op.Load) return this.placeRead(value, operands[0], steps);
    if (op === Op.CopyLogical) return this.placeOf(operands[0], steps);
    if (op === Op.Extract)
      return this.placeOf(operands[0], [...literals.map((index) => this.pool.i32(index)), ...steps]);
    if (op !== Op.Construct || operands.length !== type.count) return undefined;
    return placeAmong(operands, steps, (part, rest) => this.placeOf(part, rest));
  }

  private placeRead(read: Instruction, pointer: Value, steps: readonly Value[]): Place | undefined {
    const root = rootOf(pointer);
    // A run-time index must not end up choosing a descriptor, for which it would have to be uniform.
    if (root.op !== Op.Variable || isDescriptorArray(root) || !isPlainAccess(read)) return undefined;
    if (root.type.mode === 'ssbo' || root.type.mode === 'function') this.changeable.set(read, root as Instruction);
    else if (!isReadOnly(pointer)) return undefined;
    return { root, steps: [...stepsOf(pointer), ...steps] };
  }
}

/** Follows the first step into one of a composite's parts, or into all if it is not a constant. */
function placeAmong<Part>(
  parts: readonly Part[],
  [step, ...rest]: readonly Value[],
  placeOf: (part: Part, steps: readonly Value[]) => Place | undefined,
): Place | undefined {
  if (step === undefined) return undefined;
  const index = constantIndex(step);
  if (index !== undefined) return index < parts.length ? placeOf(parts[index], rest) : undefined;
  const places: Place[] = [];
  for (const part of parts) {
    const place = placeOf(part, rest);
    if (place === undefined) return undefined;
    places.push(place);
  }
  return indexedBy(places, step);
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
