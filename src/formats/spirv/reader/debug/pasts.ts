/**
 * Gives each instruction's location its past.
 *
 * A store to a variable's memory is a `write` of the stored value. Where control flow merges, each variable that
 * changed on the way gets a `write` of an unknown value, and the first load of it after that supplies one. The
 * optimizer will replace that load with a param, if it makes one, and so the weak reference finds it.
 */

import { constantIndex } from '../../../../ir/constants.ts';
import { History } from '../../../../ir/debug/history.ts';
import { type DebugEvent, type Place, type SourceVariable, WeakValue } from '../../../../ir/debug/info.ts';
import { NONE } from '../../../../ir/decorations.ts';
import { addToGroup } from '../../../../ir/groups.ts';
import type { Instruction, SourceLocation } from '../../../../ir/instruction.ts';
import type { Join } from '../../../../ir/join.ts';
import type { Func } from '../../../../ir/module.ts';
import * as Op from '../../../../ir/ops/index.ts';
import { isVisibleAt } from '../../../../ir/order.ts';
import { rootOf, stepsOf } from '../../../../ir/pointers.ts';
import type { Region } from '../../../../ir/region.ts';
import { isMergeable } from '../../../../ir/types.ts';
import type { Value } from '../../../../ir/value.ts';
import { walk } from '../../../../ir/walk.ts';

/** A `DebugDeclare` or a `DebugValue`. */
export interface Statement {
  readonly variable: SourceVariable;
  /** Whether the value is its memory. */
  readonly declares: boolean;
  readonly path: readonly Value[];
  readonly value: Value | undefined;
}

export interface Notes {
  /** By the placeholder that stands for it in the code. */
  readonly statements: Map<Instruction, Statement>;
  /** The variables that each piece of memory holds. */
  readonly residents: Map<Value, SourceVariable[]>;
  /** For each function, the place of code that has no scope. */
  readonly functions: Map<Func, Place>;
}

/** Takes the placeholders out. Each function must come after its callees. */
export function tracePasts(functions: readonly Func[], notes: Notes): void {
  const globalsWritten = new Map<Func, readonly SourceVariable[]>();
  for (const func of functions) {
    const nowhere = notes.functions.get(func) as Place;
    const tracer = new Tracer(notes, globalsWritten, nowhere);
    globalsWritten.set(
      func,
      [...tracer.writtenIn([func.body])].filter(({ frame }) => frame === undefined),
    );
    func.debug = { frame: nowhere.frame, ...tracer.trace(func) };
  }
}

class Tracer {
  private readonly notes: Notes;
  private readonly globalsWritten: ReadonlyMap<Func, readonly SourceVariable[]>;
  private readonly nowhere: SourceLocation;
  private readonly history = new History();
  /** The pasts of the jumps to each join, and under `undefined` those of the returns. */
  private readonly arrivals = new Map<Join | undefined, DebugEvent[]>();
  /** The last location that was given a past, and what was made of it. */
  private bare: SourceLocation | undefined = undefined;
  private located: SourceLocation | undefined = undefined;

  constructor(notes: Notes, globalsWritten: ReadonlyMap<Func, readonly SourceVariable[]>, nowhere: Place) {
    this.notes = notes;
    this.globalsWritten = globalsWritten;
    this.nowhere = { file: '', line: 0, column: 0, place: nowhere };
  }

  trace({ body }: Func): { start: DebugEvent; end: DebugEvent } {
    const start = this.add('mark', undefined);
    this.region(body);
    this.merge(undefined, start);
    return { start, end: this.history.latest };
  }

  /** The variables that may change there, but for those that also begin there. */
  writtenIn(regions: readonly Region[]): Set<SourceVariable> {
    const written = new Set<SourceVariable>();
    const begun: SourceVariable[] = [];
    for (const region of regions) {
      walk(region, (inst) => {
        const statement = inst.op === Op.Opaque ? this.notes.statements.get(inst) : undefined;
        if (statement?.declares) begun.push(statement.variable);
        else if (statement !== undefined) written.add(statement.variable);
        for (const pointer of pointersWrittenBy(inst)) this.visitResidents(pointer, (it) => written.add(it));
        if (inst.op === Op.Call) for (const global of this.globalsWritten.get(inst.callee) ?? NONE) written.add(global);
      });
    }
    for (const variable of begun) if (this.history.of(variable).length === 0) written.delete(variable);
    return written;
  }

  private region(region: Region): void {
    for (let inst = region.first; inst !== undefined; inst = inst.next) {
      const statement = inst.op === Op.Opaque ? this.notes.statements.get(inst) : undefined;
      if (statement !== undefined) {
        this.state(statement, inst);
        inst.remove();
        continue;
      }
      inst.location = this.withPast(inst.location ?? this.nowhere);
      const past = this.history.latest;
      if (inst.op === Op.Return || inst.op.isJump) addToGroup(this.arrivals, inst.join, past);
      for (const edge of inst.edges) addToGroup(this.arrivals, edge.join, past);
      if (inst.op.isConstruct) this.construct(inst);
      else if (inst.op === Op.Load) this.load(inst);
      else if (inst.op === Op.Call) this.call(inst);
      else for (const pointer of pointersWrittenBy(inst)) this.write(pointer, inst);
    }
  }

  private withPast(bare: SourceLocation): SourceLocation {
    const past = this.history.latest;
    if (bare !== this.bare || this.located?.past !== past) {
      const { file, line, column, place = this.nowhere.place } = bare;
      this.bare = bare;
      this.located = { file, line, column, place, past, returned: undefined };
    }
    return this.located;
  }

  private construct(construct: Instruction): void {
    const isLoop = construct.op === Op.Loop;
    if (isLoop) for (const variable of this.writtenIn(construct.regions)) this.add('write', variable);
    const entry = this.history.latest;
    for (const region of construct.regions) {
      if (region.join === undefined || (isLoop && region === construct.regions[0])) this.history.moveTo(entry);
      else this.merge(region.join, entry);
      this.region(region);
    }
    this.merge(construct.target, entry);
  }

  /** Goes to what all ways to a join have in common, and forgets each variable that one of them changed since. */
  private merge(join: Join | undefined, otherwise: DebugEvent): void {
    const { history } = this;
    const [first = otherwise, ...others] = this.arrivals.get(join) ?? NONE;
    const since = new Set<DebugEvent>();
    history.moveTo(first);
    for (const arrival of others) {
      let event = arrival;
      for (; !history.has(event) && !since.has(event); event = event.previous as DebugEvent) since.add(event);
      if (history.has(event)) history.moveTo(event, { undone: (undone) => since.add(undone), done() {} });
    }
    const changed = new Set<SourceVariable>();
    for (const { kind, variable } of since) if (kind === 'write') changed.add(variable as SourceVariable);
    for (const { kind, variable } of since)
      if (kind === 'declare' && history.of(variable as SourceVariable).length === 0)
        changed.delete(variable as SourceVariable);
    for (const variable of changed) this.add('write', variable);
  }

  private state({ variable, declares, path, value }: Statement, at: Instruction): void {
    if (declares) this.add('declare', variable);
    else this.add('write', variable, path, value && carriedTo(at, value));
    // A parameter's memory has been filled by the caller.
    if (declares && value?.op === Op.Param) this.add('write', variable);
  }

  private write(pointer: Value, writer?: Instruction): void {
    const value = writer?.op === Op.Store ? writer.operands[1] : undefined;
    this.visitResidents(pointer, (variable, path) => this.add('write', variable, path, value));
  }

  private load(load: Instruction): void {
    if (!isMergeable(load.type)) return;
    this.visitResidents(load.operands[0], (variable, path) => {
      const last = this.history.of(variable).findLast(({ kind }) => kind !== 'declare');
      const isWhole = last?.path.length === 0;
      const known = isWhole ? last.value?.get() : undefined;
      if (isWhole && known === undefined && path.length === 0) {
        last.value = new WeakValue(load);
        last.type = load.type;
      }
      if (known !== undefined && isVisibleAt(known, load)) return;
      if (path.every((step) => constantIndex(step) !== undefined)) this.add('read', variable, path, load);
    });
  }

  /** Inlining puts the callee's events in place of those that forget the globals. */
  private call(call: Instruction): void {
    for (const global of this.globalsWritten.get(call.callee) ?? NONE) this.add('write', global);
    call.location = { ...(call.location as SourceLocation), returned: this.add('mark', undefined) };
    for (const pointer of pointersWrittenBy(call)) this.write(pointer);
  }

  /** With the path from each variable's memory to the pointer. */
  private visitResidents(pointer: Value, visit: (variable: SourceVariable, path: readonly Value[]) => void): void {
    for (const variable of this.notes.residents.get(rootOf(pointer)) ?? NONE) visit(variable, stepsOf(pointer));
  }

  private add(
    kind: DebugEvent['kind'],
    variable: SourceVariable | undefined,
    steps: readonly Value[] = NONE,
    value?: Value,
  ): DebugEvent {
    const path = steps.length === 0 ? NONE : steps.map((step) => new WeakValue(step));
    const previous = this.history.latest;
    const event = { previous, kind, variable, path, value: value && new WeakValue(value), type: value?.type };
    this.history.push(event);
    return event;
  }
}

/** If the code uses a value after its construct, the reader has made it a result of that. */
function carriedTo(at: Instruction, value: Value): Value {
  if (isVisibleAt(value, at)) return value;
  for (let use = value.firstUse; use !== undefined; use = use.next) {
    const { user, index } = use;
    if (!user.op.isJump || user.target.jumps.some(({ operands }) => operands[index] !== value)) continue;
    const param = user.target.params[index];
    const carried = param.id > value.id ? carriedTo(at, param) : param;
    if (isVisibleAt(carried, at)) return carried;
  }
  return value;
}

function pointersWrittenBy({ op, operands }: Instruction): readonly Value[] {
  if (op === Op.Store || op === Op.Copy) return operands.slice(0, 1);
  return op === Op.Call || op.isOpaque ? operands.filter(({ type }) => type.kind === 'pointer') : NONE;
}
