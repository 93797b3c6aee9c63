/**
 * A stage's inputs and outputs as a driver reaches them: by slot instead of by variable.
 *
 * The literals are the location and the component. An `offset` operand moves on from there by
 * components, of which a location has four; where it is not a constant, a third literal says how
 * many locations it can reach. With a `BuiltIn` decoration the location is 0, and components are
 * the built-in's scalars. `Patch` and `Index` decorations mean what they do on a variable.
 */
import { F32, I32, vectorOf } from '../types.ts';
import { defineOp, Effect, type OpInfo } from './op.ts';
import { always, type Constraint, exactly, floats, int, nothing, stated, typed } from './signatures.ts';

const { Reads, Writes, Convergent, MayFault } = Effect;

export interface SlotAccess {
  readonly mode: 'in' | 'out';
  /** Whether the first operand chooses a vertex or primitive. */
  readonly isArrayed: boolean;
  /** The position of the offset among the operands. A store's value follows it. */
  readonly offset: number;
}

const accesses = new Map<OpInfo, SlotAccess>();

/** Undefined for an op that reaches no slot. */
export function slotAccess(op: OpInfo): SlotAccess | undefined {
  return accesses.get(op);
}

const WEIGHTS = vectorOf(F32, 2);
const index = exactly(I32);
const contents: Constraint = (type, { literals }) =>
  type.isScalarOrVector && (literals.length === 2 || literals.length === 3);

function slotOp(name: string, mode: SlotAccess['mode'], effects: number, first?: Constraint): OpInfo {
  const place = first === undefined ? [index] : [first, index];
  const signature = effects & Writes ? typed([...place, contents], nothing) : stated(place, contents);
  const op = defineOp(name, signature, { effects: effects | MayFault });
  accesses.set(op, { mode, isArrayed: first === index, offset: place.length - 1 });
  return op;
}

export const LoadInput = slotOp('load_input', 'in', 0);
export const LoadPerVertexInput = slotOp('load_per_vertex_input', 'in', 0, index);
/** Its first operand is the result of one of the barycentric ops. */
export const LoadInterpolatedInput = slotOp('load_interpolated_input', 'in', 0, exactly(WEIGHTS));
export const LoadSystemValue = slotOp('load_system_value', 'in', 0);
/** For a built-in that a demote or a ray call can change. */
export const LoadCurrentSystemValue = slotOp('load_current_system_value', 'in', Reads);
export const LoadOutput = slotOp('load_output', 'out', Reads);
export const LoadPerVertexOutput = slotOp('load_per_vertex_output', 'out', Reads, index);
export const StoreOutput = slotOp('store_output', 'out', Writes);
export const StorePerVertexOutput = slotOp('store_per_vertex_output', 'out', Writes, index);

function barycentricAt(name: string, operands: readonly Constraint[]): OpInfo {
  return defineOp(`barycentric_at_${name}`, typed(operands, always(WEIGHTS)), { effects: Convergent });
}

/** Where an input with the same decorations (`Centroid`, `Sample`, `NoPerspective`) is interpolated. */
export const Barycentric = defineOp('barycentric', typed([], always(WEIGHTS)));
export const BarycentricAtCentroid = barycentricAt('centroid', []);
export const BarycentricAtSample = barycentricAt('sample', [int]);
export const BarycentricAtOffset = barycentricAt('offset', [floats]);
