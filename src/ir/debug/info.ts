/**
 * What a debugger needs to show the source: scopes, inlined calls, and the values of variables.
 *
 * None of it is code. It hangs from each instruction's location, which passes copy anyway, and it
 * names values weakly, so the optimizer does the same with it and without. A location has a *past*:
 * the assignments that the source had made when it came to that statement. Wherever the instruction
 * ends up, its past says what each variable holds, so no motion or deletion can leave a stale value.
 */

import { addToGroup } from '../groups.ts';
import type { Instruction, SourceLocation } from '../instruction.ts';
import * as Op from '../ops/index.ts';
import { rootOf } from '../pointers.ts';
import type { Type } from '../types.ts';
import { Flag, type Value } from '../value.ts';

/** Follows a value through its replacements, and keeps none alive. What it gives may have been removed. */
export class WeakValue {
  private value: Value;
  private copies: ReadonlyMap<Value, Value> | undefined;

  /** `copies` is for a value that may yet be copied: it is asked once, when the copying is over. */
  constructor(value: Value, copies?: ReadonlyMap<Value, Value>) {
    this.value = value;
    this.copies = copies;
  }

  get(): Value {
    let value = this.copies?.get(this.value) ?? this.value;
    while (value.successor !== undefined) value = value.successor;
    this.copies = undefined;
    this.value = value;
    return value;
  }
}

/** One instruction of `NonSemantic.Shader.DebugInfo` that describes the source: a file, a type, a scope, a variable. */
export class Description {
  readonly set: string;
  readonly instruction: number;
  operands: readonly DescriptionOperand[] = [];

  constructor(set: string, instruction: number) {
    this.set = set;
    this.instruction = instruction;
  }
}

/** A text stays in its words, since a long source may be cut in the middle of a character. */
export type DescriptionOperand = Description | Uint32Array | Type | { readonly value: Value; readonly type: Type };

export interface DebugInfo {
  /** In the input's order. They never change, so copies of a module share them. */
  readonly descriptions: readonly Description[];
  /** What has become of each global that they name. */
  readonly globals: ReadonlyMap<Value, WeakValue>;
  readonly remains: Remains;
}

/** What is left of values that have been deleted. */
export class Remains {
  /** The operands that a `construct` or an `insert` had. */
  readonly operands = new Map<Value, readonly WeakValue[]>();
  /** The variables that hold what one did, each the part at its path. */
  readonly heirs = new Map<Value, { readonly path: readonly number[]; readonly heir: WeakValue }[]>();
}

/** One function of the source: the body of a function of the IR, or one inlined call. */
export class Frame {
  caller: Place | undefined;
  /** That of the call. */
  line: number;
  /** For a function's own frame. */
  definition: Description | undefined = undefined;

  constructor(caller?: Place, line = 0) {
    this.caller = caller;
    this.line = line;
  }
}

export interface Place {
  /** Undefined in code that the source does not have. */
  readonly scope: Description | undefined;
  readonly frame: Frame;
  readonly span: Span | undefined;
}

export interface Span {
  readonly source: Description;
  /** The first and last line, then the first and last column. */
  readonly bounds: readonly number[];
}

export interface SourceVariable {
  readonly description: Description;
  /** Both undefined for a global. */
  readonly scope: Description | undefined;
  readonly frame: Frame | undefined;
  type: Type | undefined;
  /** The memory that the input kept it in. */
  home: WeakValue | undefined;
}

/** A link in a past. One with no variable only marks where a call starts or ends. */
export interface DebugEvent {
  previous: DebugEvent | undefined;
  /** A `read` changes nothing: it only knows another value that the variable equals. */
  readonly kind: 'declare' | 'write' | 'read' | 'mark';
  readonly variable: SourceVariable | undefined;
  /** The indices of the part that it concerns. */
  readonly path: readonly WeakValue[];
  /** Undefined if it is not known. */
  value: WeakValue | undefined;
  /** What the value had. One that a pass has narrowed or widened is another value. */
  type: Type | undefined;
}

export interface DebugFunction {
  readonly frame: Frame;
  /** Every past in the function goes back to `start`. `end` is what its returns have in common. */
  readonly start: DebugEvent;
  readonly end: DebugEvent;
}

/** For the editor, before it deletes an instruction or gives it another first operand. */
export function noteDropped({ remains }: DebugInfo, inst: Instruction): void {
  const { op, operands, region } = inst;
  if (op === Op.Construct || op === Op.Insert) {
    if (inst.successor === undefined)
      remains.operands.set(
        inst,
        operands.map((operand) => new WeakValue(operand)),
      );
  }
  // A write that goes with its construct never ran, or has been copied.
  else if ((op === Op.Store || op === Op.Copy) && !region?.owner?.isRemoved)
    rootOf(operands[0]).flags |= Flag.LostWrites;
}

/** For a pass that moves a variable's contents, before it moves any write. */
export function noteHeir(info: DebugInfo | undefined, variable: Value, heir: Value, path: readonly number[]): void {
  if (info === undefined || variable.has(Flag.LostWrites)) return;
  addToGroup(info.remains.heirs, variable, { path, heir: new WeakValue(heir) });
}

/** Puts the frame and the events of a body, which has taken the place of a call, between those before and after the call. */
export function noteInlined(callee: DebugFunction | undefined, call: SourceLocation | undefined): void {
  if (callee === undefined || call === undefined) return;
  callee.frame.caller = call.place;
  callee.frame.line = call.line;
  // DXC's entry point may be a wrapper that the source does not have.
  if (call.place !== undefined && call.place.scope === undefined)
    call.place.frame.definition ??= callee.frame.definition;
  callee.start.previous = call.past;
  if (call.returned !== undefined) call.returned.previous = callee.end;
}
