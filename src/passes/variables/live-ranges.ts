/**
 * Finds the joins at which a variable needs a param: those of the constructs that store to it, as
 * far as they lie in its live range.
 *
 * Instructions are numbered in program order. A load sees nothing older than the last store that
 * dominates it, so the range runs from the earliest such store to the last load, and on to the end
 * of any loop that can bring control back to that load. Front ends declare every temporary at the
 * top of the function; without ranges, each would get a param at every construct around it.
 */

import { NONE } from '../../ir/decorations.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Join } from '../../ir/join.ts';
import * as Op from '../../ir/ops/index.ts';
import { dominates, isBefore } from '../../ir/order.ts';
import { allLanes, laneOf, rootOf, writeMask } from '../../ir/pointers.ts';
import type { Region } from '../../ir/region.ts';
import type { Value } from '../../ir/value.ts';

/** The joins that each variable needs a param at, if it may need any. The variables are only loaded and stored. */
export function joinsNeeded(body: Region, variables: readonly Instruction[]): Map<Value, readonly Join[]> {
  const needed = new Map<Value, readonly Join[]>();
  const finder = new RangeFinder(variables.filter((variable) => !isStraight(variable)));
  if (finder.ranges.size > 0) finder.visitRegion(body, undefined);
  for (const [variable, range] of finder.ranges) needed.set(variable, joinsIn(range));
  return needed;
}

/** Most variables are stored in one region only, and first as a whole before all else. That takes no range to see. */
function isStraight(variable: Instruction): boolean {
  let first: Instruction | undefined;
  for (let use = variable.firstUse; use !== undefined; use = use.next) {
    const { user } = use;
    if (user.op === Op.Load) continue;
    if (user.op === Op.Access ? !isOnlyLoaded(user) : user.region !== (first ?? user).region) return false;
    if (user.op === Op.Store && (first === undefined || isBefore(user, first))) first = user;
  }
  if (first === undefined || first.region === variable.region) return true;
  for (let use = variable.firstUse; use !== undefined; use = use.next)
    if (use.user !== first && !dominates(first, use.user)) return false;
  return first.literals.length === 0;
}

function isOnlyLoaded(path: Instruction): boolean {
  for (let use = path.firstUse; use !== undefined; use = use.next) if (use.user.op !== Op.Load) return false;
  return true;
}

/** After every position. */
const NEVER = 2 ** 30;

interface Scope {
  readonly construct: Instruction;
  readonly parent: Scope | undefined;
  readonly start: number;
  end: number;
  /** Its joins, by position. */
  readonly joins: { readonly join: Join; readonly position: number }[];
  readonly trailStart: number;
  /** The lanes that have been stored since `start` at each exit seen so far. */
  assigned: Lane[] | undefined;
  lastVisitor: Range | undefined;
}

/** A lane of a vector, or the whole of anything else. */
interface Lane {
  /** Where the store that dominates the current position is. */
  storedAt: number;
}

interface Range {
  readonly lanes: Lane[];
  start: number;
  lastLoad: number;
  lastLoadScope: Scope | undefined;
  storeScopes: Scope[];
}

function joinsIn(range: Range): readonly Join[] {
  if (range.storeScopes.length === 0) return NONE;
  let end = range.lastLoad;
  for (let scope = range.lastLoadScope; scope !== undefined && scope.start >= range.start; scope = scope.parent) {
    if (scope.construct.op === Op.Loop) end = scope.end;
  }
  const joins: Join[] = [];
  for (const innermost of range.storeScopes) {
    let scope: Scope | undefined = innermost;
    for (; scope !== undefined && scope.start >= range.start && scope.lastVisitor !== range; scope = scope.parent) {
      scope.lastVisitor = range;
      for (const { join, position } of scope.joins) if (position <= end) joins.push(join);
    }
  }
  return joins;
}

class RangeFinder {
  readonly ranges = new Map<Value, Range>();
  private readonly scopes = new Map<Join, Scope>();
  /** The lanes stored in the open regions, and where each had been stored before. */
  private readonly trail: Lane[] = [];
  private readonly trailPositions: number[] = [];
  private position = 0;

  constructor(variables: readonly Instruction[]) {
    for (const variable of variables) {
      const lanes = new Array<Lane>(variable.type.element.lanes);
      for (let i = 0; i < lanes.length; i++) lanes[i] = { storedAt: 0 };
      this.ranges.set(variable, { lanes, start: NEVER, lastLoad: 0, lastLoadScope: undefined, storeScopes: [] });
    }
  }

  visitRegion(region: Region, scope: Scope | undefined): void {
    const trailStart = this.trail.length;
    for (let inst = region.first; inst !== undefined; inst = inst.next) {
      this.position++;
      if (inst.op === Op.Load || inst.op === Op.Store) this.visitAccess(inst, scope);
      else if (inst.op === Op.Variable) this.visitDeclaration(inst);
      else if (inst.op.isConstruct) this.visitConstruct(inst, scope);
      else if (inst.op.isJump) this.visitJump(inst);
      else if (inst.op === Op.RepeatIf) for (const edge of inst.edges) this.visitJump(edge);
    }
    while (this.trail.length > trailStart) (this.trail.pop() as Lane).storedAt = this.trailPositions.pop() as number;
  }

  private visitDeclaration(variable: Instruction): void {
    const lanes = this.ranges.get(variable)?.lanes ?? NONE;
    for (let i = 0; i < lanes.length; i++) lanes[i].storedAt = this.position;
  }

  private visitAccess(access: Instruction, scope: Scope | undefined): void {
    const pointer = access.operands[0];
    const root = rootOf(pointer);
    const range = this.ranges.get(root);
    if (range === undefined) return;
    const { lanes } = range;
    const lane = lanes.length > 1 ? laneOf(pointer) : undefined;
    if (access.op === Op.Load) {
      const mask = lane === undefined ? allLanes(root.type.element) : 1 << lane;
      for (let i = 0; i < lanes.length; i++)
        if (mask & (1 << i)) range.start = Math.min(range.start, lanes[i].storedAt);
      range.lastLoad = this.position;
      range.lastLoadScope = scope;
    } else {
      const mask = pointer === root ? writeMask(access) : lane === undefined ? 0 : 1 << lane;
      for (let i = 0; i < lanes.length; i++) if (mask & (1 << i)) this.assign(lanes[i], this.position);
      if (scope === undefined || range.storeScopes.at(-1) === scope) return;
      if (range.storeScopes.length === 0) range.storeScopes = [scope];
      else range.storeScopes.push(scope);
    }
  }

  private visitConstruct(construct: Instruction, parent: Scope | undefined): void {
    const scope: Scope = {
      construct,
      parent,
      start: this.position,
      end: 0,
      joins: [],
      trailStart: this.trail.length,
      assigned: undefined,
      lastVisitor: undefined,
    };
    this.scopes.set(construct.target, scope);
    for (const region of construct.regions) {
      if (region.join !== undefined) scope.joins.push({ join: region.join, position: this.position });
      this.visitRegion(region, scope);
    }
    scope.end = this.position++;
    scope.joins.push({ join: construct.target, position: this.position });
    // A construct that stores on every way out acts as one store, at its start.
    const assigned = scope.assigned ?? NONE;
    for (let i = 0; i < assigned.length; i++) this.assign(assigned[i], scope.start);
  }

  private visitJump(jump: Instruction): void {
    const scope = this.scopes.get(jump.target);
    if (scope === undefined) return;
    if (scope.assigned === undefined) scope.assigned = [...new Set(this.trail.slice(scope.trailStart))];
    else if (scope.assigned.length > 0) scope.assigned = scope.assigned.filter((lane) => lane.storedAt > scope.start);
  }

  private assign(lane: Lane, position: number): void {
    this.trail.push(lane);
    this.trailPositions.push(lane.storedAt);
    lane.storedAt = position;
  }
}
