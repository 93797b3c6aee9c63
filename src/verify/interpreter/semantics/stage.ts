/** The ops of the fragment and geometry stages. */
import { type Bits, type Data, floatFormat } from '../../../ir/bits.ts';
import { isDefined, partOf } from '../../../ir/ops/evaluators.ts';
import * as Op from '../../../ir/ops/index.ts';
import type { OpInfo } from '../../../ir/ops/op.ts';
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

/** Where an input is taken, from the operand that says so and its width. */
export type Position = (operand: Data, width: number) => number;

export const POSITIONS = new Map<OpInfo, Position>([
  [Op.InterpolateAtCentroid, () => -1 / 4],
  [Op.InterpolateAtSample, (sample) => ((Number(sample) % 16) + 1) / 32],
  [Op.InterpolateAtOffset, offsetPosition],
]);

/** An input, scaled by a factor that depends on where it is taken. */
export function interpolated(data: Data, width: number, position: number): Data {
  if (data === undefined || position === 0) return data;
  if (typeof data === 'object') return data.map((part) => interpolated(part, width, position));
  const { decode, encode } = floatFormat(width);
  return encode(decode(data) * (1 + Math.fround(position) / 16));
}

function interpolation(position: Position): Meaning {
  return single(({ type, operands }) => (args, invocation) => {
    if (!isDefined(args.slice(1))) return undefined;
    const input = loadFrom(pointerFrom(args[0], operands[0].type, invocation), invocation);
    return interpolated(input, type.width, position(args[1], operands[1]?.type.width));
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

function record(invocation: Invocation, { name }: OpInfo, stream: number, contents: CellMemory): void {
  invocation.run.record(invocation, stream === 0 ? name : `${name} to stream ${stream}`, contents);
}

/** Vertices past the declared number are dropped. */
export function emitVertex(invocation: Invocation, stream: number): void {
  const { emitted, run } = invocation;
  const outputs = run.storage.outputsOf(invocation);
  const count = emitted[stream] ?? 0;
  if (count < (run.launch.mode('OutputVertices') ?? Infinity)) {
    emitted[stream] = count + 1;
    record(invocation, Op.EmitVertex, stream, snapshotOf(outputs));
  }
  outputs.reset();
}

/** Each point is a primitive of its own already. */
export function endPrimitive(invocation: Invocation, stream: number): void {
  if (!invocation.run.launch.declares('OutputPoints'))
    record(invocation, Op.EndPrimitive, stream, new CellMemory(describeCell));
}

function onStream(act: (invocation: Invocation, stream: number) => void): Meaning {
  return single(() => ([stream = 0], invocation) => {
    act(invocation, Number(stream));
    return undefined;
  });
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
  ...[...POSITIONS].map(([op, position]) => [op, interpolation(position)] as const),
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
  [Op.EmitVertex, onStream(emitVertex)],
  [Op.EndPrimitive, onStream(endPrimitive)],
];
