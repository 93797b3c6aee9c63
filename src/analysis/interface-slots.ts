/** Which locations and built-ins a pointer into a stage's interface reaches. */

import { constantIndex } from '../ir/constants.ts';
import { builtInOf, type Decorated, decorationNumber, hasDecoration } from '../ir/decorations.ts';
import { partsOf } from '../ir/extent.ts';
import type { Instruction } from '../ir/instruction.ts';
import * as Op from '../ir/ops/index.ts';
import { isMeshStage, type ShaderStage } from '../ir/stages.ts';
import type { Type } from '../ir/types.ts';
import type { Value } from '../ir/value.ts';

export interface Slots {
  readonly locations: Set<number>;
  /** The locations of what is declared `Patch`. */
  readonly patchLocations: Set<number>;
  readonly builtIns: Set<string>;
}

export function noSlots(): Slots {
  return { locations: new Set(), patchLocations: new Set(), builtIns: new Set() };
}

/** Adds what a pointer into `variable` may reach. A run-time index reaches its whole array. */
export function addSlots(slots: Slots, variable: Instruction, pointer: Value, stage: ShaderStage): void {
  const path: (number | undefined)[] = [];
  for (let step = pointer; step.op === Op.Access; step = (step as Instruction).operands[0]) {
    path.unshift(...(step as Instruction).operands.slice(1).map(constantIndex));
  }
  const visit = (holder: Decorated, type: Type, first: number, depth: number, inPatch: boolean): void => {
    const builtIn = builtInOf(holder);
    if (builtIn !== undefined) {
      slots.builtIns.add(builtIn);
      return;
    }
    const isPatch = inPatch || hasDecoration(holder, 'Patch');
    let location = decorationNumber(holder, 'Location') ?? first;
    if (type.isScalarOrVector) {
      for (let i = 0; i < locationsOf(type); i++) (isPatch ? slots.patchLocations : slots.locations).add(location + i);
      return;
    }
    for (let index = 0; index < partsOf(type); index++) {
      const part = type.kind === 'struct' ? type.members[index] : type;
      location = decorationNumber(part, 'Location') ?? location;
      if ((path[depth] ?? index) === index) visit(part, type.part(index), location, depth + 1, isPatch);
      location += locationsOf(type.part(index));
    }
  };
  const { element } = variable.type;
  if (isArrayed(variable, stage)) visit(variable, element.element, 0, 1, false);
  else visit(variable, element, 0, 0, false);
}

/** Adds what a load or store by slot may reach. */
export function addLoweredSlots(slots: Slots, access: Instruction): void {
  const builtIn = builtInOf(access);
  if (builtIn !== undefined) {
    slots.builtIns.add(builtIn);
    return;
  }
  const [first, , count = locationsOf(Op.typeMoved(access))] = access.literals;
  const locations = hasDecoration(access, 'Patch') ? slots.patchLocations : slots.locations;
  for (let i = 0; i < count; i++) locations.add(first + i);
}

/** Whether the outermost array counts vertices or primitives, and so takes no locations. */
function isArrayed(variable: Instruction, stage: ShaderStage): boolean {
  const { mode, element } = variable.type;
  if (element.kind !== 'array' || [variable, ...element.element.members].some((it) => hasDecoration(it, 'Patch')))
    return false;
  if (stage === 'TessellationControl' || hasDecoration(variable, 'PerVertexKHR')) return true;
  return mode === 'in' ? stage === 'TessellationEvaluation' || stage === 'Geometry' : isMeshStage(stage);
}

export function locationsOf(type: Type): number {
  if (type.kind === 'struct') return type.members.reduce((sum, field) => sum + locationsOf(field.type), 0);
  if (type.kind === 'array' || type.kind === 'matrix') return partsOf(type) * locationsOf(type.element);
  return type.width === 64 && type.lanes > 2 ? 2 : 1;
}
