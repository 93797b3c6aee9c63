/** Every subgroup op takes its scope as its first operand. */
import { BOOL, I32, vectorOf } from '../types.ts';
import { defineOp, Effect, type OpInfo, type Signature } from './op.ts';
import {
  always,
  bool,
  bools,
  type Constraint,
  exactly,
  floats,
  int,
  ints,
  scalarOrVector,
  second,
  typed,
} from './signatures.ts';

/** The literal of a reduction, and of `subgroup_ballot_count`. `Clustered` takes the cluster size as one more operand. */
export const GroupOperation = { Reduce: 0, InclusiveScan: 1, ExclusiveScan: 2, Clustered: 3 } as const;

const BALLOT = vectorOf(I32, 4);
const ballot = exactly(BALLOT);

function subgroup(
  name: string,
  operands: readonly Constraint[],
  result: Signature['infer'],
  rest?: Constraint,
): OpInfo {
  return defineOp(`subgroup_${name}`, typed([int, ...operands], result, rest), {
    effects: Effect.Convergent | Effect.SeesLanes,
  });
}

const exchange = (name: string): OpInfo => subgroup(name, [scalarOrVector, int], second);
const reduction = (name: string, kind: Constraint): OpInfo => subgroup(name, [kind], second, ints);

export const SubgroupElect = subgroup('elect', [], always(BOOL));
export const SubgroupAll = subgroup('all', [bool], always(BOOL));
export const SubgroupAny = subgroup('any', [bool], always(BOOL));
export const SubgroupAllEqual = subgroup('all_equal', [scalarOrVector], always(BOOL));
export const SubgroupBallot = subgroup('ballot', [bool], always(BALLOT));
export const SubgroupInverseBallot = subgroup('inverse_ballot', [ballot], always(BOOL));
export const SubgroupBallotBit = subgroup('ballot_bit', [ballot, int], always(BOOL));
export const SubgroupBallotCount = subgroup('ballot_count', [ballot], always(I32));
export const SubgroupBallotLsb = subgroup('ballot_lsb', [ballot], always(I32));
export const SubgroupBallotMsb = subgroup('ballot_msb', [ballot], always(I32));

export const SubgroupBroadcastFirst = subgroup('broadcast_first', [scalarOrVector], second);
export const SubgroupBroadcast = exchange('broadcast');
export const SubgroupShuffle = exchange('shuffle');
export const SubgroupShuffleXor = exchange('shuffle_xor');
export const SubgroupShuffleUp = exchange('shuffle_up');
export const SubgroupShuffleDown = exchange('shuffle_down');
export const SubgroupQuadBroadcast = exchange('quad_broadcast');
export const SubgroupQuadSwap = exchange('quad_swap');

export const SubgroupIAdd = reduction('iadd', ints);
export const SubgroupIMul = reduction('imul', ints);
export const SubgroupSMin = reduction('smin', ints);
export const SubgroupUMin = reduction('umin', ints);
export const SubgroupSMax = reduction('smax', ints);
export const SubgroupUMax = reduction('umax', ints);
export const SubgroupIAnd = reduction('iand', ints);
export const SubgroupIOr = reduction('ior', ints);
export const SubgroupIXor = reduction('ixor', ints);
export const SubgroupFAdd = reduction('fadd', floats);
export const SubgroupFMul = reduction('fmul', floats);
export const SubgroupFMin = reduction('fmin', floats);
export const SubgroupFMax = reduction('fmax', floats);
export const SubgroupAnd = reduction('and', bools);
export const SubgroupOr = reduction('or', bools);
export const SubgroupXor = reduction('xor', bools);
