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

export interface Slot {
  readonly vertex: number;
  /** The built-in, or undefined for a location. */
  readonly name: string | undefined;
  /** Counts the scalars of a built-in, or the components of all locations. */
  readonly component: number;
}

/** Numbers the names as they come. Two modules agree on addresses if they share one of these. */
export class StageSlots {
  private readonly names: string[] = [];

  namedAddress(name: string): number {
    if (!this.names.includes(name)) this.names.push(name);
    return NAMED_BASE + this.names.indexOf(name) * NAMED_STRIDE;
  }

  /** Of a variable or member that has a location or is a built-in. */
  addressOf(holder: Decorated): number | undefined {
    const builtIn = builtInOf(holder);
    if (builtIn !== undefined) return this.namedAddress(builtIn);
    const location = decorationNumber(holder, 'Location');
    if (location === undefined) return undefined;
    return locationAddress(location, decorationNumber(holder, 'Index')) + (decorationNumber(holder, 'Component') ?? 0);
  }

  at(address: number): Slot {
    const vertex = Math.floor(address / VERTEX_STRIDE);
    const rest = address % VERTEX_STRIDE;
    if (rest < NAMED_BASE) return { vertex, name: undefined, component: rest };
    return { vertex, name: this.names[Math.floor((rest - NAMED_BASE) / NAMED_STRIDE)], component: rest % NAMED_STRIDE };
  }

  /** A memory holds a stage's inputs or outputs if this is what describes it. */
  readonly describe = (address: number): string => {
    const { vertex, name, component } = this.at(address);
    const source = component >= INDEX_STRIDE ? ' index 1' : '';
    const place =
      name === undefined
        ? `location ${(component % INDEX_STRIDE) >> 2}${source} component ${component & 3}`
        : `${name}[${component}]`;
    return vertex === 0 ? ` ${place}` : ` ${place} of element ${vertex}`;
  };
}

export function locationAddress(location: number, blendSource = 0): number {
  return blendSource * INDEX_STRIDE + location * 4;
}
