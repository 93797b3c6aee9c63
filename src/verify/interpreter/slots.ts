/**
 * The addresses of a stage's inputs and outputs. They follow from locations and built-in names
 * alone, so two modules agree on them however they group their variables.
 */
import { builtInOf, type Decorated, decorationNumber } from '../../ir/decorations.ts';

/** The element of an arrayed input or output, such as one vertex of a patch, is a multiple of this further on. */
export const VERTEX_STRIDE = 2 ** 21;
const NAMED_BASE = 2 ** 13;
const NAMED_STRIDE = 2 ** 10;
/** Where the second source of a blend starts. */
const INDEX_STRIDE = 2 ** 12;

const names: string[] = [];

export interface Slot {
  readonly vertex: number;
  /** The built-in, or undefined for a location. */
  readonly name: string | undefined;
  /** Counts the scalars of a built-in, or the components of all locations. */
  readonly component: number;
}

export function namedAddress(name: string): number {
  if (!names.includes(name)) names.push(name);
  return NAMED_BASE + names.indexOf(name) * NAMED_STRIDE;
}

/** Of a variable or member that has a location or is a built-in. */
export function slotAddress(holder: Decorated): number | undefined {
  const builtIn = builtInOf(holder);
  if (builtIn !== undefined) return namedAddress(builtIn);
  const location = decorationNumber(holder, 'Location');
  if (location === undefined) return undefined;
  return locationAddress(location, decorationNumber(holder, 'Index')) + (decorationNumber(holder, 'Component') ?? 0);
}

export function locationAddress(location: number, blendSource = 0): number {
  return blendSource * INDEX_STRIDE + location * 4;
}

export function slotAt(address: number): Slot {
  const vertex = Math.floor(address / VERTEX_STRIDE);
  const rest = address % VERTEX_STRIDE;
  if (rest < NAMED_BASE) return { vertex, name: undefined, component: rest };
  return { vertex, name: names[Math.floor((rest - NAMED_BASE) / NAMED_STRIDE)], component: rest % NAMED_STRIDE };
}

export function describeSlot(address: number): string {
  const { vertex, name, component } = slotAt(address);
  const source = component >= INDEX_STRIDE ? ' index 1' : '';
  const place =
    name === undefined
      ? `location ${(component % INDEX_STRIDE) >> 2}${source} component ${component & 3}`
      : `${name}[${component}]`;
  return vertex === 0 ? ` ${place}` : ` ${place} of element ${vertex}`;
}
