/** A subgroup has 32 lanes, so a ballot is its first word. Operand 0 of every op is the scope. */
import { type Data, floatFormat, wrap } from '../../../ir/bits.ts';
import { isDefined, partOf } from '../../../ir/ops/evaluators.ts';
import * as Op from '../../../ir/ops/index.ts';
import type { OpInfo } from '../../../ir/ops/op.ts';
import { BOOL, type Type, withScalar } from '../../../ir/types.ts';
import { QUAD_SIZE, SUBGROUP_SIZE } from '../launch.ts';
import { evaluatorOn } from './arithmetic.ts';
import { type ComputeTogether, type Meaning, type Participant, type Semantics, together } from './define.ts';

const { InclusiveScan, ExclusiveScan, Clustered } = Op.GroupOperation;

const subgroup = (compute: ComputeTogether): Meaning => together(SUBGROUP_SIZE, () => compute);

function valuesOf(peers: readonly (Participant | undefined)[]): Data[] {
  return peers.flatMap((peer) => (peer === undefined ? [] : [peer.args[1]]));
}

/** The lanes that a reduction or scan takes in, from the first up to but without the last. */
function laneRange(operation: number, lane: number, clusterSize: number): [number, number] {
  if (operation === Clustered) return [lane - (lane % clusterSize), lane - (lane % clusterSize) + clusterSize];
  return [0, operation === InclusiveScan ? lane + 1 : operation === ExclusiveScan ? lane : SUBGROUP_SIZE];
}

function reduction(op: OpInfo, identity: (width: number) => number | bigint): Meaning {
  return together(SUBGROUP_SIZE, ({ type, operands, literals }) => {
    const combine = evaluatorOn(op, operands[1], 2);
    const start = filled(type, identity(type.width));
    return ({ args }, peers, lane) => {
      const values = valuesOf(peers.slice(...laneRange(literals[0], lane, Number(args[2]))));
      return values.length === 0 ? start : values.reduce((total, value) => combine([total, value]));
    };
  });
}

function filled({ scalar, width, lanes }: Type, value: number | bigint): Data {
  const bits = scalar.kind === 'float' ? floatFormat(width).encode(Number(value)) : wrap(value, width);
  return lanes === 1 ? bits : new Array<Data>(lanes).fill(bits);
}

/** Takes the value of another lane, which is undefined if that lane is not there. */
function exchange(source: (lane: number, operand: number) => number): Meaning {
  return subgroup(({ args }, peers, lane) =>
    args[2] === undefined ? undefined : peers[source(lane, Number(args[2]))]?.args[1],
  );
}

const allEqual = together(SUBGROUP_SIZE, ({ operands: [, value] }) => {
  const op = value.type.scalar.kind === 'float' ? Op.FEq : Op.IEq;
  const equal = evaluatorOn(op, value, 2, withScalar(value.type, BOOL));
  return ({ args }, peers) => {
    const answers = valuesOf(peers).flatMap((other) => equal([args[1], other]));
    return isDefined(answers) ? Number(!answers.includes(0)) : undefined;
  };
});

const ballot = subgroup((_, peers) => {
  const word = peers.reduce((bits, peer, lane) => (peer?.args[1] ? bits + 2 ** lane : bits), 0);
  return [isDefined(valuesOf(peers)) ? word : undefined, 0, 0, 0];
});

/** A function of the lanes that are set in a ballot. */
function onBallot(compute: (lanes: number[], lane: number, operand: Data, operation: number) => Data): Meaning {
  const everyLane = Array.from({ length: SUBGROUP_SIZE }, (_, lane) => lane);
  return together(SUBGROUP_SIZE, ({ literals }) => ({ args }, _, lane) => {
    const word = partOf(args[1], 0) as number | undefined;
    if (word === undefined) return undefined;
    const lanes = everyLane.filter((bit) => (word >>> bit) & 1);
    return compute(lanes, lane, args[2], literals[0]);
  });
}

const ballotBit = onBallot((lanes, _, bit) =>
  Number(bit) < SUBGROUP_SIZE ? Number(lanes.includes(Number(bit))) : undefined,
);
const ballotCount = onBallot(
  (lanes, lane, _, operation) => lanes.filter((bit) => bit < laneRange(operation, lane, 0)[1]).length,
);

const signBit = (width: number): bigint => 1n << BigInt(width - 1);

export const SUBGROUP: Semantics = [
  [Op.SubgroupElect, subgroup((self, peers) => Number(self === peers.find(Boolean)))],
  [Op.SubgroupAll, reduction(Op.And, () => 1)],
  [Op.SubgroupAny, reduction(Op.Or, () => 0)],
  [Op.SubgroupAllEqual, allEqual],
  [Op.SubgroupBallot, ballot],
  [Op.SubgroupInverseBallot, onBallot((lanes, lane) => Number(lanes.includes(lane)))],
  [Op.SubgroupBallotBit, ballotBit],
  [Op.SubgroupBallotCount, ballotCount],
  [Op.SubgroupBallotLsb, onBallot((lanes) => lanes.at(0))],
  [Op.SubgroupBallotMsb, onBallot((lanes) => lanes.at(-1))],
  [Op.SubgroupBroadcastFirst, subgroup((_, peers) => valuesOf(peers)[0])],
  [Op.SubgroupBroadcast, exchange((_, source) => source)],
  [Op.SubgroupShuffle, exchange((_, source) => source)],
  [Op.SubgroupShuffleXor, exchange((lane, mask) => lane ^ mask)],
  [Op.SubgroupShuffleUp, exchange((lane, distance) => lane - distance)],
  [Op.SubgroupShuffleDown, exchange((lane, distance) => lane + distance)],
  [
    Op.SubgroupQuadBroadcast,
    exchange((lane, source) => (source < QUAD_SIZE ? lane - (lane % QUAD_SIZE) + source : -1)),
  ],
  [Op.SubgroupQuadSwap, exchange((lane, direction) => lane ^ (direction + 1))],
  [Op.SubgroupIAdd, reduction(Op.IAdd, () => 0)],
  [Op.SubgroupIMul, reduction(Op.IMul, () => 1)],
  [Op.SubgroupSMin, reduction(Op.SMin, (width) => signBit(width) - 1n)],
  [Op.SubgroupUMin, reduction(Op.UMin, () => -1)],
  [Op.SubgroupSMax, reduction(Op.SMax, signBit)],
  [Op.SubgroupUMax, reduction(Op.UMax, () => 0)],
  [Op.SubgroupIAnd, reduction(Op.IAnd, () => -1)],
  [Op.SubgroupIOr, reduction(Op.IOr, () => 0)],
  [Op.SubgroupIXor, reduction(Op.IXor, () => 0)],
  [Op.SubgroupFAdd, reduction(Op.FAdd, () => 0)],
  [Op.SubgroupFMul, reduction(Op.FMul, () => 1)],
  [Op.SubgroupFMin, reduction(Op.FMin, () => Infinity)],
  [Op.SubgroupFMax, reduction(Op.FMax, () => -Infinity)],
  [Op.SubgroupAnd, reduction(Op.And, () => 1)],
  [Op.SubgroupOr, reduction(Op.Or, () => 0)],
  [Op.SubgroupXor, reduction(Op.Xor, () => 0)],
];
