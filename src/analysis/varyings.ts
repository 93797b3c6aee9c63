/** The inputs and outputs that have locations, as trees whose leaves are scalars and vectors. */
import {
  type Decorated,
  type Decoration,
  type DecorationKind,
  decorationNumber,
  hasDecoration,
} from '../ir/decorations.ts';
import type { Instruction } from '../ir/instruction.ts';
import type { EntryPoint, Module } from '../ir/module.ts';
import { isDeclared } from '../ir/pointers.ts';
import type { Type } from '../ir/types.ts';
import { isPerVertexArray } from './locations.ts';

/** A scalar of an interface: four times its location, plus its component. Those of a patch have a range of their own. */
export type Cell = number;

const PATCH_CELLS = 2 ** 24;
const PLACEMENT = new Set<DecorationKind>(['Location', 'Component']);
const INTERPOLATION = new Set<DecorationKind>([
  'Flat',
  'NoPerspective',
  'Centroid',
  'Sample',
  'Patch',
  'PerPrimitiveEXT',
  'PerVertexKHR',
  'ExplicitInterpAMD',
]);

/** A varying, or a member, element or column of one. Its decorations are its own and those it inherits, bar its place. */
export interface Part extends Decorated {
  readonly type: Type;
  readonly name: string | undefined;
  readonly cells: readonly Cell[];
  /** Empty for a scalar or vector. */
  readonly parts: readonly Part[];
}

export interface Varying {
  readonly variable: Instruction;
  /** Whether the variable is an array with one `root` for each vertex or primitive. */
  readonly isArrayed: boolean;
  readonly root: Part;
}

/** Those that `entry` declares, or all of a module with one entry point. An array whose length can be specialized has no cells. */
export function varyingsOf(module: Module, mode: 'in' | 'out', entry?: EntryPoint): Varying[] {
  const { stage } = entry ?? module.entryPoints[0];
  return (entry?.interface ?? module.variables())
    .filter((variable) => variable.type.mode === mode && isDeclared(variable, 'Location'))
    .map((variable) => {
      const isArrayed = isPerVertexArray(variable, stage);
      const { element } = variable.type;
      const root = place(isArrayed ? element.element : element, variable, variable.name, [], { location: 0 }, 0);
      return { variable, isArrayed, root };
    });
}

function place(
  type: Type,
  holder: Decorated | undefined,
  name: string | undefined,
  inherited: readonly Decoration[],
  next: { location: number },
  outerComponent: number,
): Part {
  const own = holder?.decorations.filter(({ kind }) => !PLACEMENT.has(kind)) ?? [];
  const decorations = [...inherited.filter(({ kind }) => !own.some((other) => other.kind === kind)), ...own];
  const component = (holder && decorationNumber(holder, 'Component')) ?? outerComponent;
  next.location = (holder && decorationNumber(holder, 'Location')) ?? next.location;
  if (!type.isComposite || type.kind === 'vector') {
    const step = type.width === 64 ? 2 : 1;
    const first = (hasDecoration({ decorations }, 'Patch') ? PATCH_CELLS : 0) + 4 * next.location + component;
    next.location += Math.ceil((step * type.lanes) / 4);
    const cells = Array.from({ length: type.lanes }, (_, lane) => first + step * lane);
    return { type, name, decorations, cells, parts: [] };
  }
  const parts = Array.from({ length: type.count }, (_, index) => {
    const field = type.kind === 'struct' ? type.members[index] : undefined;
    const partName = name ? `${name}_${field?.name ?? index}` : field?.name;
    return place(type.part(index), field, partName, decorations, next, component);
  });
  return { type, name, decorations, cells: parts.flatMap(({ cells }) => cells), parts };
}

function leavesOf(part: Part): Part[] {
  return part.type.isComposite && part.type.kind !== 'vector' ? part.parts.flatMap(leavesOf) : [part];
}

/** The scalar or vector that holds each cell. */
export function leavesByCell(varyings: readonly Varying[]): Map<Cell, Part> {
  const leaves = varyings.flatMap(({ root }) => leavesOf(root));
  return new Map(leaves.flatMap((leaf) => leaf.cells.map((cell) => [cell, leaf] as const)));
}

export function locationOf(cell: Cell): number {
  return (cell % PATCH_CELLS) >> 2;
}

export function componentOf(cell: Cell): number {
  return cell & 3;
}

/** Equal for inputs that get equal values from equal outputs. */
export function interpolationOf({ decorations }: Part): DecorationKind[] {
  const kinds = decorations.map(({ kind }) => kind).filter((kind) => INTERPOLATION.has(kind));
  return kinds.sort();
}

/** Whether transform feedback records this part of an output. */
export function isCaptured(part: Part): boolean {
  return hasDecoration(part, 'Offset');
}
