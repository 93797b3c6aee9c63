/**
 * The memory accesses that a walk has passed, for passes that relate each access to those near it.
 * The walk may go forward or backward. Accesses that could overlap share a history, and a search
 * gives up after a fixed number of entries, which keeps those passes linear.
 */
import { type Alias, spaceOf } from '../../analysis/alias.ts';
import type { Instruction } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import { accessesOf, allLanes, laneOf, rootOf, writeMask } from '../../ir/pointers.ts';
import type { Region } from '../../ir/region.ts';
import type { Mode } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';

export const SEARCH_WINDOW = 48;

/** Writable memory that behaves as memory does. What may have rules of its own, as a tile's has, is left alone. */
const NAMED_MEMORY = new Set<Mode>([
  'RayPayloadKHR',
  'IncomingRayPayloadKHR',
  'CallableDataKHR',
  'IncomingCallableDataKHR',
  'HitAttributeKHR',
  'TaskPayloadWorkgroupEXT',
]);

export function isOrdinaryMemory(mode: Mode): boolean {
  if (mode === 'in' || mode === 'ubo' || mode === 'handle' || mode === 'push') return false;
  if (mode === 'function' || mode === 'out' || mode === 'ssbo' || mode === 'global') return true;
  return mode === 'private' || mode === 'shared' || NAMED_MEMORY.has(mode);
}

interface Visit {
  readonly parent: Visit | undefined;
  isOpen: boolean;
  /** While the walk is in the other arm of the same `if`, this one did not run. */
  isExcluded: boolean;
}

export interface Entry {
  /** Undefined if it concerns all the memory of its history. */
  readonly pointer: Value | undefined;
  /** The load, store or copy, if a pass may draw conclusions from it. */
  readonly access: Instruction | undefined;
  readonly isWrite: boolean;
  readonly time: number;
  readonly visit: Visit;
  /** The outermost region around it that the walk is known to have left. */
  outermost: Visit;
}

export interface History {
  /** Undefined for a function variable whose address does not escape, which nothing reaches but its own accesses. */
  readonly space: Mode | undefined;
  readonly entries: Entry[];
}

export class AccessLog {
  /** Goes up with each entry. */
  time = 1;
  private visit: Visit = { parent: undefined, isOpen: true, isExcluded: false };
  private readonly byRoot = new Map<Value, History>();
  private readonly bySpace = new Map<Mode, History>();

  /** Undefined for memory that is not logged. */
  historyOf(pointer: Value): History | undefined {
    const { mode } = pointer.type;
    if (mode !== 'function') return isOrdinaryMemory(mode) ? this.historyOfSpace(spaceOf(mode)) : undefined;
    const root = rootOf(pointer);
    let history = this.byRoot.get(root);
    if (history === undefined) {
      const isOwn = root.op === Op.Variable && accessesOf(root) !== undefined;
      history = isOwn ? { space: undefined, entries: [] } : this.historyOfSpace(mode);
      this.byRoot.set(root, history);
    }
    return history;
  }

  add(history: History, pointer: Value | undefined, access: Instruction | undefined, isWrite: boolean): void {
    history.entries.push({ pointer, access, isWrite, time: this.time++, visit: this.visit, outermost: this.visit });
  }

  /** Logs an access to all of each space that the instruction reaches. */
  addFence(inst: Instruction, reaches: (inst: Instruction, space: Mode) => boolean, isWrite: boolean): void {
    for (const [space, history] of this.bySpace)
      if (reaches(inst, space)) this.add(history, undefined, undefined, isWrite);
  }

  /** Has the walker visit each region of a construct. */
  visitRegions(construct: Instruction, walker: { visitRegion(region: Region): void }): void {
    const parent = this.visit;
    let first: Visit | undefined;
    for (const region of construct.regions) {
      const visit = { parent, isOpen: true, isExcluded: construct.op === Op.If && first === undefined };
      first ??= visit;
      this.visit = visit;
      walker.visitRegion(region);
      visit.isOpen = false;
    }
    if (first !== undefined) first.isExcluded = false;
    this.visit = parent;
  }

  private historyOfSpace(space: Mode): History {
    let history = this.bySpace.get(space);
    if (history === undefined) {
      history = { space, entries: [] };
      this.bySpace.set(space, history);
    }
    return history;
  }
}

/** Whether the entry lies in a region that the walk is still in, and so on every way through the current position. */
export function isCertain(entry: Entry): boolean {
  return entry.visit.isOpen;
}

/** Whether the entry lies in the other arm of an `if` that the walk is in. */
export function isExcluded(entry: Entry): boolean {
  if (entry.visit.isOpen) return false;
  while (entry.outermost.parent?.isOpen === false) entry.outermost = entry.outermost.parent;
  return entry.outermost.isExcluded;
}

/** The lanes of `pointer` that an entry in this relation to it covers, if that can be told. */
export function lanesCovered({ pointer: covered, access }: Entry, relation: Alias, pointer: Value): number | undefined {
  if (relation === 'no') return 0;
  if (relation === 'may') return undefined;
  const type = pointer.type.element;
  if (relation === 'within') {
    const lane = type.kind === 'vector' ? laneOf(covered as Value) : undefined;
    return lane === undefined ? undefined : 1 << lane;
  }
  if (access?.op !== Op.Store || access.literals.length === 0) return allLanes(type);
  if (relation === 'must') return writeMask(access);
  const lane = laneOf(pointer);
  return lane === undefined ? undefined : (writeMask(access) >> lane) & 1;
}
