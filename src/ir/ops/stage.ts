/** Ops that belong to the fragment or the geometry stage. */
import { BOOL } from '../types.ts';
import { defineOp, Effect, type OpInfo } from './op.ts';
import { always, bool, firstPointee, floats, int, nothing, pointer, typed, uniform } from './signatures.ts';

const { Reads, Writes, Fence, Convergent, MayFault, Kills } = Effect;

const derivative = (name: string): OpInfo =>
  defineOp(name, uniform(floats, 1), { effects: Convergent, lanewise: true });

export const Ddx = derivative('ddx');
export const Ddy = derivative('ddy');
export const Fwidth = derivative('fwidth');
export const DdxFine = derivative('ddx_fine');
export const DdyFine = derivative('ddy_fine');
export const FwidthFine = derivative('fwidth_fine');
export const DdxCoarse = derivative('ddx_coarse');
export const DdyCoarse = derivative('ddy_coarse');
export const FwidthCoarse = derivative('fwidth_coarse');

/** Drivers compute these from derivatives of the barycentrics. */
const interpolation = { effects: Convergent | MayFault };

export const InterpolateAtCentroid = defineOp('interpolate_at_centroid', typed([pointer], firstPointee), interpolation);
export const InterpolateAtSample = defineOp(
  'interpolate_at_sample',
  typed([pointer, int], firstPointee),
  interpolation,
);
export const InterpolateAtOffset = defineOp(
  'interpolate_at_offset',
  typed([pointer, floats], firstPointee),
  interpolation,
);

const killing = { effects: Reads | Writes | Fence | Kills };

/** `OpKill`: a driver may treat it as either of the next two. */
export const Discard = defineOp('discard', typed([], nothing), { ...killing, role: 'terminator' });
export const Terminate = defineOp('terminate', typed([], nothing), { ...killing, role: 'terminator' });
/** Goes on as a helper invocation, whose writes to buffers and images have no effect. */
export const Demote = defineOp('demote', typed([], nothing), killing);
export const DiscardIf = defineOp('discard_if', typed([bool], nothing), killing);
export const TerminateIf = defineOp('terminate_if', typed([bool], nothing), killing);
export const DemoteIf = defineOp('demote_if', typed([bool], nothing), killing);
export const IsHelper = defineOp('is_helper', typed([], always(BOOL)), { effects: Reads });

const emitting = { effects: Reads | Writes | Fence };

/** Reads the outputs and leaves them undefined. An operand, if there is one, is the stream. */
export const EmitVertex = defineOp('emit_vertex', typed([], nothing, int), emitting);
export const EndPrimitive = defineOp('end_primitive', typed([], nothing, int), emitting);
