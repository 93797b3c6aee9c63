/** Which locations and components the inputs and outputs between two stages take up. */
import { type Decorated, decorationNumber, hasDecoration } from '../ir/decorations.ts';
import type { Instruction } from '../ir/instruction.ts';
import { isDeclared } from '../ir/pointers.ts';
import { isMeshStage, type ShaderStage } from '../ir/stages.ts';
import type { Type } from '../ir/types.ts';

/** For each location, a mask of its four 32-bit components. */
export type ComponentMasks = Map<number, number>;

/** Whether the variable's outermost array runs over vertices or primitives, and so takes no locations. */
export function isPerVertexArray(variable: Instruction, stage: ShaderStage | undefined): boolean {
  if (variable.type.element.kind !== 'array' || isDeclared(variable, 'Patch')) return false;
  if (stage === 'TessellationControl') return true;
  if (variable.type.mode === 'out') return isMeshStage(stage);
  return stage === 'TessellationEvaluation' || stage === 'Geometry' || hasDecoration(variable, 'PerVertexKHR');
}

/** Undefined for a built-in, which has no location, and where an array's length is not known yet. */
export function componentsOf(variable: Instruction, stage: ShaderStage): ComponentMasks | undefined {
  const { element } = variable.type;
  const masks: ComponentMasks = new Map();
  const end = occupyAs(variable, isPerVertexArray(variable, stage) ? element.element : element, Number.NaN, masks);
  return Number.isNaN(end) || masks.has(Number.NaN) ? undefined : masks;
}

function occupyAs(holder: Decorated, type: Type, next: number, masks: ComponentMasks): number {
  return occupy(type, decorationNumber(holder, 'Location') ?? next, decorationNumber(holder, 'Component') ?? 0, masks);
}

/** Returns the location after those that it took, which is NaN if that cannot be told. */
function occupy(type: Type, location: number, component: number, masks: ComponentMasks): number {
  if (type.kind === 'struct')
    return type.members.reduce((next, field) => occupyAs(field, field.type, next, masks), location);
  let next = location;
  if (type.isScalarOrVector) {
    const components = type.lanes * (type.width === 64 ? 2 : 1);
    for (let bits = ((1 << components) - 1) << component; bits !== 0; bits >>= 4, next++) {
      masks.set(next, (masks.get(next) ?? 0) | (bits & 0xf));
    }
    return next;
  }
  if (type.count === 0) masks.set(Number.NaN, 0);
  for (let i = 0; i < type.count; i++) next = occupy(type.element, next, component, masks);
  return next;
}
