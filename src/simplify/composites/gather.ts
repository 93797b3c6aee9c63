/** The cheapest way to put given lanes side by side: nothing, a constant, or constructs, inserts and shuffles. */
import type { Constant, ConstantPool } from '../../ir/constants.ts';
import { NONE } from '../../ir/decorations.ts';
import * as Op from '../../ir/ops/index.ts';
import type { OpInfo } from '../../ir/ops/op.ts';
import { vectorOf } from '../../ir/types.ts';
import { Draft, type Plan } from '../draft.ts';
import {
  isOneLane,
  isSameLane,
  isSameSource,
  isUndefined,
  type PlannedLane,
  scalarLane,
  sourceType,
  WHOLE,
} from './lanes.ts';

/** The cost of one instruction. */
const UNIT = 5;
/** Using an `extract` that is already there is not quite free: it might have died otherwise. */
const REUSE = 3;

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
  if (misplaced === 1) {
    let at = 0;
    while (!isMisplaced(lanes[at], at, first)) at++;
    if (!isInVector(lanes[at])) return asInsert(lanes, at, constants);
  }
  const shuffle = asShuffle(lanes, first, constants);
  if (shuffle !== undefined && shuffle.cost <= UNIT) return shuffle;
  let best = asConstruct(lanes, constants);
  const scalarAt = lanes.findLastIndex(isComputedScalar);
  if (scalarAt >= 0 && best.cost > 2 * UNIT) best = cheaper(best, asInsert(lanes, scalarAt, constants));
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
  return { plan: new Draft(Op.Extract, sourceType(lane), [lane.source], lane.path), cost: UNIT };
}

function asScalar(lane: PlannedLane): Offer {
  if (!isInVector(lane)) return asSource(lane);
  if (lane.extract !== undefined && !lane.extract.isRemoved) return { plan: lane.extract, cost: REUSE };
  const path = lane.path.length === 0 ? [lane.index] : [...lane.path, lane.index];
  return { plan: new Draft(Op.Extract, sourceType(lane).scalar, [lane.source], path), cost: UNIT };
}

const planOf = ({ plan }: Offer): Plan => plan;

function combine(op: OpInfo, lanes: readonly PlannedLane[], offers: readonly Offer[], literals?: number[]): Offer {
  const operands = offers.map(planOf);
  let cost = UNIT;
  for (let i = 0; i < offers.length; i++) if (operands.indexOf(operands[i]) === i) cost += offers[i].cost;
  return { plan: new Draft(op, vectorOf(operands[0].type.scalar, lanes.length), operands, literals), cost };
}

function asConstruct(lanes: readonly PlannedLane[], constants: ConstantPool): Offer {
  const parts = new Array<Offer>(lanes.length);
  let count = 0;
  for (let at = 0; at < lanes.length; at += parts[count++].plan.type.lanes) {
    const run = isInVector(lanes[at]) ? asRun(lanes, at, constants) : undefined;
    parts[count] = run ?? earlierScalar(lanes, at, parts) ?? asScalar(lanes[at]);
  }
  return combine(Op.Construct, lanes, count === parts.length ? parts : parts.slice(0, count));
}

/** Among the parts that make up the lanes before `at`, one that is the lane at `at`. */
function earlierScalar(lanes: readonly PlannedLane[], at: number, parts: readonly Offer[]): Offer | undefined {
  for (let start = 0, i = 0; start < at; start += parts[i++].plan.type.lanes) {
    if (parts[i].plan.type.isScalar && isSameLane(lanes[start], lanes[at])) return parts[i];
  }
  return undefined;
}

/** The lanes from `start` on as one operand of a construct, where that beats listing them. */
function asRun(lanes: readonly PlannedLane[], start: number, constants: ConstantPool): Offer | undefined {
  if (isInPlace(lanes, start, lanes[start])) return asSource(lanes[start]);
  let end = start + 1;
  while (end < lanes.length && isInVector(lanes[end]) && !isInPlace(lanes, end, lanes[end])) end++;
  if (end - start === 1 || end - start === lanes.length) return undefined;
  const run = lanes.slice(start, end);
  if (isOneLane(run)) return undefined;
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
  const others = lanesOutside(lanes, first);
  const isOneSource = others.every(isInVector) && countOutside(others, others[0]) === 0;
  if (!isOneSource && others.length === 1 && !isKnown(others[0])) return undefined;
  const left = asSource(first);
  let right = left;
  if (!isOneSource) right = cheapest(others.length === 1 ? [others[0], others[0]] : others, constants);
  else if (others.length > 0) right = asSource(others[0]);
  const indices = new Array<number>(lanes.length);
  for (let i = 0; i < lanes.length; i++) {
    const lane = lanes[i];
    if (isUndefined(lane)) indices[i] = Op.UNDEFINED_LANE;
    else if (isSameSource(lane, first)) indices[i] = lane.index;
    else indices[i] = left.plan.type.lanes + (isOneSource ? lane.index : others.indexOf(lane));
  }
  return combine(Op.Shuffle, lanes, [left, right], indices);
}

function isOutside(lane: PlannedLane, member: PlannedLane): boolean {
  return !isUndefined(lane) && !isSameSource(lane, member);
}

function countOutside(lanes: readonly PlannedLane[], member: PlannedLane): number {
  let count = 0;
  for (let i = 0; i < lanes.length; i++) if (isOutside(lanes[i], member)) count++;
  return count;
}

/** The defined lanes that are not of the vector that `member` is a lane of. */
function lanesOutside(lanes: readonly PlannedLane[], member: PlannedLane): readonly PlannedLane[] {
  const outside = countOutside(lanes, member);
  if (outside === 0) return NONE;
  const others = new Array<PlannedLane>(outside);
  for (let i = 0, count = 0; count < others.length; i++) if (isOutside(lanes[i], member)) others[count++] = lanes[i];
  return others;
}
