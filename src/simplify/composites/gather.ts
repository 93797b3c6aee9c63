/** The cheapest way to put given lanes side by side: nothing, a constant, or constructs, inserts and shuffles. */
import type { Constant, ConstantPool } from '../../ir/constants.ts';
import * as Op from '../../ir/ops/index.ts';
import type { OpInfo } from '../../ir/ops/op.ts';
import { vectorOf } from '../../ir/types.ts';
import { Draft, type Plan } from '../draft.ts';
import { isSameLane, isSameSource, isUndefined, type PlannedLane, scalarLane, sourceType, WHOLE } from './lanes.ts';

/** Using an `extract` that is already there is not quite free: it might have died otherwise. */
const REUSE = 0.6;

interface Offer {
  readonly plan: Plan;
  readonly cost: number;
}

/** One lane gives a scalar. An undefined lane may get any value. */
export function gather(lanes: readonly PlannedLane[], constants: ConstantPool): Plan {
  return cheapest(lanes, constants).plan;
}

function cheapest(lanes: readonly PlannedLane[], constants: ConstantPool): Offer {
  if (lanes.length === 1) return asScalar(lanes[0]);
  const first = lanes.find(isInVector);
  if (first === undefined) {
    return lanes.every(isKnown) ? { plan: knownLanes(lanes, constants), cost: 0 } : asConstruct(lanes, constants);
  }
  const misplaced = sourceType(first).lanes === lanes.length ? countMisplaced(lanes, first) : lanes.length;
  if (misplaced === 0) return asSource(first);
  if (isConcatenation(lanes)) return asConstruct(lanes, constants);
  const scalarAt = lanes.findLastIndex(isComputedScalar);
  if (misplaced === 1) {
    const at = lanes.findIndex((lane, index) => isMisplaced(lane, index, first));
    if (!isInVector(lanes[at])) return asInsert(lanes, at, constants);
  }
  const shuffle = asShuffle(lanes, first, constants);
  if (shuffle !== undefined && shuffle.cost <= 1) return shuffle;
  let best = asConstruct(lanes, constants);
  if (scalarAt >= 0 && best.cost > 2) best = cheaper(best, asInsert(lanes, scalarAt, constants));
  return shuffle === undefined ? best : cheaper(best, shuffle);
}

function cheaper(a: Offer, b: Offer): Offer {
  return b.cost < a.cost ? b : a;
}

function isMisplaced(lane: PlannedLane, index: number, member: PlannedLane): boolean {
  return !isUndefined(lane) && (lane.index !== index || !isSameSource(lane, member));
}

function countMisplaced(lanes: readonly PlannedLane[], member: PlannedLane): number {
  let count = 0;
  for (let i = 0; i < lanes.length; i++) if (isMisplaced(lanes[i], i, member)) count++;
  return count;
}

/** Whether the lanes are scalars and whole vectors, end to end. */
function isConcatenation(lanes: readonly PlannedLane[]): boolean {
  for (let at = 0; at < lanes.length; at += sourceType(lanes[at]).lanes) {
    if (isInVector(lanes[at]) && !isInPlace(lanes, at, lanes[at])) return false;
  }
  return true;
}

const isKnown = (lane: PlannedLane): boolean => lane.source.op.isConstant;
const isInVector = (lane: PlannedLane): boolean => lane.index !== WHOLE;
const isComputedScalar = (lane: PlannedLane): boolean => !isInVector(lane) && !isKnown(lane);

function knownLanes(lanes: readonly PlannedLane[], constants: ConstantPool): Constant {
  const parts = lanes.map((lane) => lane.source as Constant);
  return constants.composite(vectorOf(parts[0].type, parts.length), parts);
}

/** Whether the whole vector that `member` is a lane of lies in order at `start`. */
function isInPlace(lanes: readonly PlannedLane[], start: number, member: PlannedLane): boolean {
  const count = sourceType(member).lanes;
  if (start + count > lanes.length) return false;
  for (let i = 0; i < count; i++) if (isMisplaced(lanes[start + i], i, member)) return false;
  return true;
}

function asSource(lane: PlannedLane): Offer {
  if (lane.path.length === 0) return { plan: lane.source, cost: 0 };
  return { plan: new Draft(Op.Extract, sourceType(lane), [lane.source], lane.path), cost: 1 };
}

function asScalar(lane: PlannedLane): Offer {
  if (!isInVector(lane)) return asSource(lane);
  if (lane.extract !== undefined && !lane.extract.isRemoved) return { plan: lane.extract, cost: REUSE };
  return { plan: new Draft(Op.Extract, sourceType(lane).scalar, [lane.source], [...lane.path, lane.index]), cost: 1 };
}

function combine(op: OpInfo, lanes: readonly PlannedLane[], offers: readonly Offer[], literals?: number[]): Offer {
  const operands: Plan[] = [];
  let cost = 1;
  for (const offer of offers) {
    if (!operands.includes(offer.plan)) cost += offer.cost;
    operands.push(offer.plan);
  }
  return { plan: new Draft(op, vectorOf(operands[0].type.scalar, lanes.length), operands, literals), cost };
}

function asConstruct(lanes: readonly PlannedLane[], constants: ConstantPool): Offer {
  const parts: Offer[] = [];
  const scalars: Offer[] = [];
  for (let at = 0; at < lanes.length; at += parts[parts.length - 1].plan.type.lanes) {
    const lane = lanes[at];
    const part = isInVector(lane) ? asRun(lanes, at, constants) : undefined;
    if (part === undefined)
      scalars[at] = scalars[lanes.findIndex((other) => isSameLane(other, lane))] ?? asScalar(lane);
    parts.push(part ?? scalars[at]);
  }
  return combine(Op.Construct, lanes, parts);
}

/** The lanes from `start` on as one operand of a construct, where that beats listing them. */
function asRun(lanes: readonly PlannedLane[], start: number, constants: ConstantPool): Offer | undefined {
  if (isInPlace(lanes, start, lanes[start])) return asSource(lanes[start]);
  let end = start + 1;
  while (end < lanes.length && isInVector(lanes[end]) && !isInPlace(lanes, end, lanes[end])) end++;
  const run = lanes.slice(start, end);
  if (run.length === 1 || run.length === lanes.length || run.every((lane) => isSameLane(lane, run[0])))
    return undefined;
  const offer = cheapest(run, constants);
  return offer.cost < run.length * REUSE ? offer : undefined;
}

/** The rest, with one scalar put in. */
function asInsert(lanes: readonly PlannedLane[], at: number, constants: ConstantPool): Offer {
  const scalar = asScalar(lanes[at]);
  const rest = lanes.with(at, scalarLane(constants.undef(scalar.plan.type)));
  return combine(Op.Insert, lanes, [cheapest(rest, constants), scalar], [at]);
}

/** The vector that `first` is a lane of, shuffled with one that holds all the rest. */
function asShuffle(lanes: readonly PlannedLane[], first: PlannedLane, constants: ConstantPool): Offer | undefined {
  const left = asSource(first);
  const rest = lanes.filter((lane) => !isUndefined(lane) && !isSameSource(lane, first));
  const isOneSource = rest.every((lane) => isInVector(lane) && isSameSource(lane, rest[0]));
  if (!isOneSource && rest.length === 1) {
    if (!isKnown(rest[0])) return undefined;
    rest.push(rest[0]);
  }
  const right = rest.length === 0 ? left : isOneSource ? asSource(rest[0]) : cheapest(rest, constants);
  const indices = lanes.map((lane) => {
    if (isUndefined(lane)) return Op.UNDEFINED_LANE;
    if (isSameSource(lane, first)) return lane.index;
    return left.plan.type.lanes + (isOneSource ? lane.index : rest.indexOf(lane));
  });
  return combine(Op.Shuffle, lanes, [left, right], indices);
}
