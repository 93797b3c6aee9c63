import type { DebugEvent, Place } from './debug/info.ts';
import { type Decoration, NONE } from './decorations.ts';
import { UNLOGGED } from './instruction-lists.ts';
import { isParam, type Join, type Param } from './join.ts';
import type { Func } from './module.ts';
import * as Op from './ops/leaves.ts';
import type { OpInfo } from './ops/op.ts';
import type { Region } from './region.ts';
import type { Type } from './types.ts';
import { Use, Value } from './value.ts';

export interface SourceLocation {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  /** The rest is for debuggers, and only in a module that has `debug`. */
  readonly place?: Place;
  readonly past?: DebugEvent;
  /** For a call: the event that the code after it goes on from. */
  readonly returned?: DebugEvent;
}

/** One operand of an unmodelled SPIR-V instruction. */
export type OpaqueArgument =
  | { readonly kind: 'literal'; readonly word: number }
  /** The instruction's next operand, which must be written with this declared type. */
  | { readonly kind: 'operand'; readonly type: Type }
  | { readonly kind: 'type'; readonly type: Type }
  | { readonly kind: 'string'; readonly text: string }
  | { readonly kind: 'function'; readonly func: Func };

/** What it takes to write an unmodelled SPIR-V instruction again. */
export interface OpaqueInfo {
  /** The opcode's name, such as `OpTraceRayKHR`, or the name of an extended instruction set. */
  readonly name: string;
  /** The result type with its sign. Undefined if there is no result id. */
  readonly type: Type | undefined;
  /** After the result id. An extended instruction starts with its number in the set. */
  readonly args: readonly OpaqueArgument[];
}

/**
 * Every operation, variable, construct and jump. It is also its own result, except that a
 * construct's results are the params of its `join`.
 *
 * | op | operands | regions | edges |
 * |---|---|---|---|
 * | `if` | condition | then, else | |
 * | `switch` | selector | cases, in fall-through order; one is the default | an `enter` for each case that has a join |
 * | `loop` | | body, continuing | `enter`, with the first values of the body's params |
 * | `repeat_if` | condition | | `repeat`, `break` |
 *
 * An *edge* is a jump that sits in no region: it is taken as part of its `host`. With edges, every
 * source of every phi is operand `i` of some jump in `join.jumps`, whatever the construct.
 */
export class Instruction extends Value {
  // What every walk reads comes first, next to the op, so that it takes few lines of the processor's cache.
  /** Undefined for an edge, and once removed. */
  region: Region | undefined = undefined;
  next: Instruction | undefined = undefined;
  operands: readonly Value[] = NONE;
  regions: readonly Region[] = NONE;
  /** Immediate numbers: indices, a swizzle, a mask. Shared between instructions, so never mutated. */
  literals: readonly number[];
  previous: Instruction | undefined = undefined;
  /** A region's landmarks form a list of their own, so that a walk over the structure steps over nothing else. */
  previousLandmark: Instruction | undefined = undefined;
  nextLandmark: Instruction | undefined = undefined;
  edges: readonly Instruction[] = NONE;
  /** The end of a construct, or the target of a jump. */
  join: Join | undefined = undefined;
  /** Read through `callee`, `opaque` or `host`. */
  payload: Func | OpaqueInfo | Instruction | undefined = undefined;
  decorations: readonly Decoration[] = NONE;
  location: SourceLocation | undefined = undefined;
  /** Never decreases along a region, though neighbours may share one: see `isBefore`. */
  position = 0;
  /** The editor's own: where this instruction stands in each of its logs. */
  editIndex = UNLOGGED;
  releaseIndex = UNLOGGED;
  private ownUses: Use | undefined = undefined;

  constructor(op: OpInfo, type: Type, operands: readonly Value[], literals: readonly number[] = NONE) {
    super(op, type);
    this.literals = literals;
    this.adopt(operands);
  }

  get callee(): Func {
    return this.payload as Func;
  }

  get opaque(): OpaqueInfo {
    return this.payload as OpaqueInfo;
  }

  /** The instruction in a region at which this one reads its operands: itself, unless it is an edge. */
  get host(): Instruction {
    return this.op.isJump && this.payload !== undefined ? (this.payload as Instruction) : this;
  }

  get isRemoved(): boolean {
    return this.host.region === undefined;
  }

  /** Where a jump goes. */
  get target(): Join {
    return this.join as Join;
  }

  /** A construct's results. */
  get results(): readonly Param[] {
    return this.target.params;
  }

  /** The jumps that leave a construct for the code after it. */
  get exits(): readonly Instruction[] {
    return this.target.jumps;
  }

  /** The caller matches the operands to it. */
  setOp(op: OpInfo): void {
    const { region, next } = this;
    region?.unlink(this);
    (this as { op: OpInfo }).op = op;
    region?.insert(this, next);
    for (let use = this.firstUse; use !== undefined; use = use.next) use.user.noteEdit();
  }

  setOperand(index: number, value: Value): void {
    if (index === 0) this.region?.editor?.dropping(this);
    let use = this.ownUses;
    while (use !== undefined && use.index !== index) use = use.sibling;
    if (use === undefined) use = this.ownUses = new Use(this, index, this.ownUses);
    this.redirect(use, value);
  }

  setOperands(operands: readonly Value[]): void {
    for (let use = this.ownUses; use !== undefined; use = use.sibling) unlink(use, this.operands[use.index]);
    this.ownUses = undefined;
    this.adopt(operands);
    this.noteEdit();
  }

  appendOperand(value: Value): void {
    this.noteEdit();
    if (this.operands.length === 0) this.operands = [value];
    else (this.operands as Value[]).push(value);
    this.track(this.operands.length - 1);
  }

  /** Points one of this instruction's uses at another value. */
  redirect(use: Use, value: Value): void {
    unlink(use, this.operands[use.index]);
    (this.operands as Value[])[use.index] = value;
    link(use, value);
    this.noteEdit();
  }

  /** Sends a jump to another join, or nowhere. The caller matches its op and operands to that. */
  setTarget(target: Join | undefined): void {
    this.join?.jumps.splice(this.join.jumps.lastIndexOf(this), 1);
    this.join = target;
    target?.jumps.push(this);
  }

  moveBefore(next: Instruction): void {
    next.host.region?.insert(this, next.host);
  }

  /** Deletes it with all it holds. Its users must be gone, or about to go. */
  remove(): void {
    this.region?.editor?.dropping(this);
    this.region?.unlink(this);
    this.setOperands(NONE);
    if (this.op.isJump) this.setTarget(undefined);
    for (let i = this.regions.length - 1; i >= 0; i--) this.regions[i].removeFrom(this.regions[i].first);
    for (let i = 0; i < this.edges.length; i++) this.edges[i].remove();
  }

  replaceWith(value: Value): void {
    this.replaceUsesWith(value);
    this.remove();
  }

  /** Whether `value` is defined inside this construct, and so is invisible after it. */
  encloses(value: Value): boolean {
    for (let region = regionOf(value); region !== undefined; region = region.parent) {
      if (region.owner === this) return true;
    }
    return false;
  }

  /** Has the passes look at it again. */
  noteEdit(): void {
    const { host } = this;
    host.region?.editor?.edited(host);
  }

  private adopt(operands: readonly Value[]): void {
    this.operands = compact(operands);
    for (let index = 0; index < operands.length; index++) this.track(index);
  }

  private track(index: number): void {
    const value = this.operands[index];
    if (value.op.isConstant) return;
    this.ownUses = new Use(this, index, this.ownUses);
    link(this.ownUses, value);
  }
}

export function isInstruction(value: Value): value is Instruction {
  return !value.op.isConstant && value.op !== Op.Param;
}

/** `value` as an instruction, if `op` made it. */
export function producedBy(value: Value, op: OpInfo): Instruction | undefined {
  return value.op === op ? (value as Instruction) : undefined;
}

/**
 * The region that defines a value; undefined for a constant. A loop's own params count as its
 * body's, though its continuing region sees them too.
 */
export function regionOf(value: Value): Region | undefined {
  if (isParam(value)) return value.join.region ?? value.join.owner?.region;
  return value.op.isConstant ? undefined : (value as Instruction).host.region;
}

/** An array that was grown or preallocated has room to spare, and a shape that slows down all code that meets it. */
function compact(operands: readonly Value[]): readonly Value[] {
  switch (operands.length) {
    case 0:
      return NONE;
    case 1:
      return [operands[0]];
    case 2:
      return [operands[0], operands[1]];
    case 3:
      return [operands[0], operands[1], operands[2]];
    default:
      return [...operands];
  }
}

function link(use: Use, value: Value): void {
  if (value.op.isConstant) return;
  use.previous = undefined;
  use.next = value.firstUse;
  if (use.next !== undefined) use.next.previous = use;
  value.firstUse = use;
}

function unlink(use: Use, value: Value): void {
  if (value.op.isConstant) return;
  if (use.previous === undefined) value.firstUse = use.next;
  else use.previous.next = use.next;
  if (use.next !== undefined) use.next.previous = use.previous;
  const holder = isParam(value) ? value.join.owner : (value as Instruction);
  holder?.region?.editor?.released(value, holder);
}
