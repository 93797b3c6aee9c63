/**
 * Gives each element of an array or matrix input or output a variable of its own.
 *
 *     %m = var in mat<f32x4, 2> @Location(3)       %m_0 = var in f32x4 @Location(3)
 *                                                  %m_1 = var in f32x4 @Location(4)
 *
 * An array over vertices stays around each element. A variable stays whole if a run-time index
 * chooses its element, if it holds a struct, or if transform feedback captures it.
 *
 * Run this before `io`.
 */
import { isLowered } from '../../analysis/driver-state.ts';
import { locationsOf } from '../../analysis/interface-slots.ts';
import { isPerVertexArray } from '../../analysis/locations.ts';
import { Builder } from '../../ir/builder.ts';
import { constantIndex } from '../../ir/constants.ts';
import { decoration, decorationNumber, hasDecoration } from '../../ir/decorations.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import { constantPrefix, rootOf, stepsOf } from '../../ir/pointers.ts';
import { arrayOf, type Type } from '../../ir/types.ts';
import { Flag, type Value } from '../../ir/value.ts';
import { walkModule } from '../../ir/walk.ts';
import { modulePass } from '../../passes/pass.ts';
import { removeWithPaths } from '../../passes/variables/variables.ts';
import { AccessLowering, BARYCENTRICS, isSplittable, likeOrigin, type Origin, type Place } from '../access/places.ts';
import { stagesOf } from './stages.ts';

export const ioToElements = modulePass(
  {
    name: 'io-to-elements',
    summary: 'Gives each element of an array or matrix input or output a variable of its own.',
    defaults: { modes: ['in', 'out'] as readonly string[] },
    choices: { modes: ['in', 'out'] },
  },
  ({ module }, { modes }) => {
    const lowering = new ElementLowering(new Builder(module));
    const split = module.variables().filter((it) => modes.includes(it.type.mode) && lowering.trySplit(module, it));
    if (split.length === 0) return false;
    walkModule(module, (inst) => lowering.lowerAccess(inst));
    split.forEach(removeWithPaths);
    return true;
  },
);

/** A variable for a scalar or vector, and a list for anything larger. */
type Elements = Instruction | readonly Elements[];

class ElementLowering extends AccessLowering<ElementPlace> {
  private readonly roots = new Map<Value, ElementPlace>();

  trySplit(module: Module, variable: Instruction): boolean {
    const whole = variable.type.element;
    const isArrayed = isPerVertexArray(variable, stagesOf(module, variable).at(0));
    const type = isArrayed ? whole.element : whole;
    const depth = depthOf(type);
    let location = decorationNumber(variable, 'Location') ?? Number.NaN;
    if (!(depth > 0 && location >= 0) || variable.operands.length > 0 || variable.has(Flag.Pinned)) return false;
    if (isLowered(variable) || hasDecoration(variable, 'Offset')) return false;
    if (!hasFixedElements(variable, type, Number(isArrayed), depth)) return false;

    const created: Instruction[] = [];
    const declare = (part: Type, name: string | undefined): Elements => {
      if (!part.isScalarOrVector)
        return Array.from({ length: part.count }, (_, index) => declare(part.element, name && `${name}_${index}`));
      const held = isArrayed ? arrayOf(part, whole.specLength ?? whole.count) : part;
      const element = this.builder.before(variable).variable(variable.type.mode, held, name);
      element.flags = variable.flags;
      element.decorations = variable.decorations.map((it) =>
        it.kind === 'Location' ? decoration(it.kind, location) : it,
      );
      location += locationsOf(part);
      created.push(element);
      return element;
    };
    this.roots.set(variable, new ElementPlace(this.builder, whole, declare(type, variable.name), [], isArrayed));
    for (const entry of module.entryPoints)
      entry.interface = entry.interface.flatMap((it) => (it === variable ? created : it));
    return true;
  }

  protected covers(pointer: Value): boolean {
    return this.roots.has(rootOf(pointer));
  }

  protected placeOfRoot(root: Value): ElementPlace {
    return this.roots.get(root) as ElementPlace;
  }
}

/** The steps down to a scalar or vector. NaN if a struct or an unknown length is in the way. */
function depthOf(type: Type): number {
  if (type.isScalarOrVector) return 0;
  return type.kind === 'struct' || type.count === 0 ? Number.NaN : 1 + depthOf(type.element);
}

function hasFixedElements(pointer: Value, type: Type, skipped: number, depth: number): boolean {
  const steps = stepsOf(pointer).slice(skipped, skipped + depth);
  if (constantPrefix(type, steps).length < steps.length) return false;
  return pointer.users().every((user) => {
    if (user.op === Op.Access) return hasFixedElements(user, type, skipped, depth);
    const isAccess = user.op === Op.Load || user.op === Op.Store || user.op === Op.Copy || BARYCENTRICS.has(user.op);
    return isAccess && !user.has(Flag.Pinned) && isSplittable(pointer.type.element);
  });
}

class ElementPlace implements Place {
  readonly type: Type;
  private readonly builder: Builder;
  private readonly elements: Elements;
  /** Into an element's variable: the vertex and the lane. */
  private readonly steps: readonly Value[];
  private readonly awaitsVertex: boolean;

  constructor(builder: Builder, type: Type, elements: Elements, steps: readonly Value[], awaitsVertex = false) {
    this.builder = builder;
    this.type = type;
    this.elements = elements;
    this.steps = steps;
    this.awaitsVertex = awaitsVertex;
  }

  get isLeaf(): boolean {
    return this.type.isScalarOrVector;
  }

  part(index: Value): ElementPlace {
    const { builder, type, elements, steps } = this;
    if (this.awaitsVertex || this.isLeaf) return new ElementPlace(builder, type.element, elements, [...steps, index]);
    return new ElementPlace(builder, type.element, (elements as Elements[])[constantIndex(index) as number], steps);
  }

  load(origin: Origin): Value {
    const { builder } = this;
    const pointer = builder.access(this.elements as Instruction, this.steps);
    const isInterpolation = BARYCENTRICS.has(origin.op);
    return likeOrigin(
      isInterpolation ? builder.emit(origin.op, [pointer, ...origin.operands.slice(1)]) : builder.load(pointer),
      origin,
    );
  }

  store(value: Value, origin: Origin): void {
    const { builder, steps } = this;
    const put = (path: readonly Value[], part: Value): Instruction =>
      likeOrigin(builder.store(builder.access(this.elements as Instruction, path), part), origin);
    if (value.type.lanes === this.type.lanes) put(steps, value);
    else {
      const first = constantIndex(steps[steps.length - 1]) as number;
      for (let lane = 0; lane < value.type.lanes; lane++)
        put(steps.with(-1, builder.constants.i32(first + lane)), builder.extract(value, [lane]));
    }
  }
}
