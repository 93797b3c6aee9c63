/** The ops of the fragment and geometry stages. */
import { type Bits, type Data, floatFormat } from '../../../ir/bits.ts';
import { isDefined, partOf } from '../../../ir/ops/evaluators.ts';
import * as Op from '../../../ir/ops/index.ts';
import type { Invocation } from '../invocation.ts';
import { QUAD_SIZE } from '../launch.ts';
import { CellMemory, describeCell, snapshotOf } from '../memory.ts';
import { evaluatorOn } from './arithmetic.ts';
import { undefinedBranch } from './control.ts';
import { type Meaning, type Participant, type Semantics, single, together } from './define.ts';
import { loadFrom, pointerFrom } from './memory.ts';

/** An axis of the quad, as the bit by which neighbours along it differ. */
export const X = 1;
export const Y = 2;

/**
 * The operand at the far and the near end of a lane's row or column, or of the first one for a
 * coarse derivative. Both are undefined unless the whole quad is there.
 */
export function acrossQuad(
  quad: readonly (Participant | undefined)[],
  lane: number,
  axis: number,
  operand: number,
): Data[] {
  const isWhole = quad[0] && quad[1] && quad[2] && quad[3];
  return isWhole ? [quad[lane | axis]?.args[operand], quad[lane & ~axis]?.args[operand]] : [undefined, undefined];
}

/** With both axes, the sum of the magnitudes. */
function derivative(axes: number, isFine: boolean): Meaning {
  return together(QUAD_SIZE, (inst) => {
    const [subtract, add] = [Op.FSub, Op.FAdd].map((op) => evaluatorOn(op, inst, 2));
    const magnitude = evaluatorOn(Op.FAbs, inst, 1);
    return (_, quad, lane) => {
      const along = (axis: number): Data => subtract(acrossQuad(quad, isFine ? lane : 0, axis, 0));
      return axes === (X | Y) ? add([magnitude([along(X)]), magnitude([along(Y)])]) : along(axes);
    };
  });
}

/** The input, scaled by a factor that depends on where it is taken. `position` gives that from the second operand. */
function interpolation(position: (operand: Data, width: number) => number): Meaning {
  return single(({ type, operands }) => {
    const { decode, encode } = floatFormat(type.width);
    return (args, invocation) => {
      if (!isDefined(args.slice(1))) return undefined;
      const factor = 1 + position(args[1], operands[1]?.type.width) / 16;
      const scaled = (data: Data): Data =>
        typeof data === 'object' ? data.map(scaled) : data === undefined ? undefined : encode(decode(data) * factor);
      return scaled(loadFrom(pointerFrom(args[0], operands[0].type, invocation), invocation));
    };
  });
}

function offsetPosition(offset: Data, width: number): number {
  const { decode } = floatFormat(width);
  return decode(partOf(offset, 0) as Bits) + decode(partOf(offset, 1) as Bits) / 3;
}

/** Acts always, or if its operand is true. */
function conditionally(act: (invocation: Invocation) => void): Meaning {
  return single(() => (args, invocation) => {
    if (args.length === 0 || args[0] === 1) act(invocation);
    else if (args[0] === undefined) undefinedBranch(invocation);
    return undefined;
  });
}

const terminate = conditionally((invocation) => invocation.kill());
const demote = conditionally((invocation) => {
  invocation.isHelper = true;
});

function emit(contents: (invocation: Invocation) => CellMemory): Meaning {
  return single(({ op }) => ([stream = 0], invocation) => {
    invocation.run.record(invocation, stream === 0 ? op.name : `${op.name} to stream ${stream}`, contents(invocation));
    return undefined;
  });
}

function takeOutputs(invocation: Invocation): CellMemory {
  const outputs = invocation.run.storage.outputsOf(invocation);
  const vertex = snapshotOf(outputs);
  outputs.reset();
  return vertex;
}

export const STAGE: Semantics = [
  [Op.Ddx, derivative(X, true)],
  [Op.Ddy, derivative(Y, true)],
  [Op.Fwidth, derivative(X | Y, true)],
  [Op.DdxFine, derivative(X, true)],
  [Op.DdyFine, derivative(Y, true)],
  [Op.FwidthFine, derivative(X | Y, true)],
  [Op.DdxCoarse, derivative(X, false)],
  [Op.DdyCoarse, derivative(Y, false)],
  [Op.FwidthCoarse, derivative(X | Y, false)],
  [Op.InterpolateAtCentroid, interpolation(() => -1 / 4)],
  [Op.InterpolateAtSample, interpolation((sample) => ((Number(sample) % 16) + 1) / 32)],
  [Op.InterpolateAtOffset, interpolation(offsetPosition)],
  [Op.Discard, terminate],
  [Op.Terminate, terminate],
  [Op.DiscardIf, terminate],
  [Op.TerminateIf, terminate],
  [Op.Demote, demote],
  [Op.DemoteIf, demote],
  [
    Op.IsHelper,
    single(
      () =>
        (_, { isHelper }) =>
          Number(isHelper),
    ),
  ],
  [Op.EmitVertex, emit(takeOutputs)],
  [Op.EndPrimitive, emit(() => new CellMemory(describeCell))],
];
