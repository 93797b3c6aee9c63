import type { Bits } from './bits.ts';
import { NONE } from './decorations.ts';
import type { Editor } from './edit.ts';
import type { Instruction } from './instruction.ts';
import type { Join } from './join.ts';

/**
 * A list of instructions that ends in one terminator (a module's globals have none). A value is
 * visible from its definition to the end of its region, nested regions included.
 */
export class Region {
  /** The construct, or undefined for a function's body and for the globals. */
  owner: Instruction | undefined;
  /** Present if jumps lead here. */
  join: Join | undefined = undefined;
  first: Instruction | undefined = undefined;
  last: Instruction | undefined = undefined;
  firstLandmark: Instruction | undefined = undefined;
  lastLandmark: Instruction | undefined = undefined;
  /** The selector values of a switch case. */
  labels: readonly Bits[] = NONE;
  isDefault = false;
  /** Told of every edit here, once passes have begun. Readers work without one. */
  editor: Editor | undefined;
  /** The editor's own: when anything within last changed, and the kinds of construct that have stood directly in it. */
  changedAt = 0;
  holds = 0;

  constructor(owner?: Instruction) {
    this.owner = owner;
    this.editor = owner?.region?.editor;
  }

  get parent(): Region | undefined {
    return this.owner?.region;
  }

  get terminator(): Instruction {
    return this.last as Instruction;
  }

  /** Whether it holds nothing but its terminator. */
  get isEmpty(): boolean {
    return this.first === this.last;
  }

  /** A snapshot, without the instructions of nested regions. */
  instructions(): Instruction[] {
    const list: Instruction[] = [];
    for (let inst = this.first; inst !== undefined; inst = inst.next) list.push(inst);
    return list;
  }

  /** Puts `inst` before `next`, or at the end, taking it from wherever it was. */
  insert(inst: Instruction, next?: Instruction): void {
    if (inst === next) return;
    inst.region?.unlink(inst);
    const previous = next === undefined ? this.last : next.previous;
    inst.position = previous === undefined ? (next?.position ?? 0) : previous.position + (next === undefined ? 1 : 0);
    inst.region = this;
    inst.previous = previous;
    inst.next = next;
    if (previous === undefined) this.first = inst;
    else previous.next = inst;
    if (next === undefined) this.last = inst;
    else next.previous = inst;
    if (inst.op.isLandmark) this.linkLandmark(inst);
    this.editor?.placed(inst, this);
  }

  /** Moves `from` and what follows it, up to but without `until`, to before `next` or to the end of this region. */
  insertRange(from: Instruction | undefined, until: Instruction | undefined, next?: Instruction): void {
    for (let inst = from; inst !== undefined && inst !== until; ) {
      const following: Instruction | undefined = inst.next;
      this.insert(inst, next);
      inst = following;
    }
  }

  /** Leaves `inst.next` as it is, so that a walk may step on from an instruction that it has just removed. */
  unlink(inst: Instruction): void {
    if (inst.previous === undefined) this.first = inst.next;
    else inst.previous.next = inst.next;
    if (inst.next === undefined) this.last = inst.previous;
    else inst.next.previous = inst.previous;
    if (inst.op.isLandmark) this.joinLandmarks(inst.previousLandmark, inst.nextLandmark);
    inst.region = undefined;
    this.editor?.removed(inst, this);
  }

  /** Removes `from` and everything after it. */
  removeFrom(from: Instruction | undefined): void {
    while (from?.region === this) this.terminator.remove();
  }

  /** Whether `other` is this region or lies inside it. */
  contains(other: Region | undefined): boolean {
    let region = other;
    while (region !== undefined && region !== this) region = region.parent;
    return region !== undefined;
  }

  /** Looks both ways at once, so the cost is the distance to the nearer neighbour. */
  private linkLandmark(inst: Instruction): void {
    let before = inst.previous;
    let after = inst.next;
    while (before?.op.isLandmark === false && after?.op.isLandmark === false) {
      before = before.previous;
      after = after.next;
    }
    if (before?.op.isLandmark === false) before = after === undefined ? this.lastLandmark : after.previousLandmark;
    else after = before === undefined ? this.firstLandmark : before.nextLandmark;
    this.joinLandmarks(before, inst);
    this.joinLandmarks(inst, after);
  }

  private joinLandmarks(before: Instruction | undefined, after: Instruction | undefined): void {
    if (before === undefined) this.firstLandmark = after;
    else before.nextLandmark = after;
    if (after === undefined) this.lastLandmark = before;
    else after.previousLandmark = before;
  }
}

/** The outermost region around an instruction: a function's body, or the globals. */
export function bodyOf(inst: Instruction): Region {
  let region = inst.host.region as Region;
  while (region.parent !== undefined) region = region.parent;
  return region;
}
