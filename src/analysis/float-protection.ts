/**
 * Flags the float arithmetic whose details a shader can observe, so that inexact rewrites leave it alone.
 *
 * - `Exact` goes to all that feeds an `Invariant` output, indices and branch conditions included, and to
 *   the floats that feed a `NoContraction` op.
 * - `KeepSpecials` goes to the floats that feed a test for NaN or infinity, a comparison of a value
 *   with itself, a cast to bits, or an op with a rule for NaN. Front ends mark only the arithmetic of a
 *   `precise` value, so in a shader that has any, every comparison counts as such a test.
 *
 * The flags are sticky: they stay when a later rewrite hides the reason for them.
 */

import { constantIndex } from '../ir/constants.ts';
import { hasDecoration } from '../ir/decorations.ts';
import { type Instruction, isInstruction } from '../ir/instruction.ts';
import { isParam, type Join, type Param } from '../ir/join.ts';
import type { Func, Module } from '../ir/module.ts';
import * as Op from '../ir/ops/index.ts';
import { Effect, opFlags, opsWhere } from '../ir/ops/op.ts';
import { isDeclared, rootOf } from '../ir/pointers.ts';
import { Flag, freshMark, type Value } from '../ir/value.ts';
import { walk } from '../ir/walk.ts';
import { type Interest, Worklist } from '../ir/worklist.ts';
import { floatWidthsOf } from './float-freedom.ts';

/** Says whether it set a flag. Under the runner it never has to. */
export function protectFloats(module: Module): boolean {
  module.editor.attach();
  return new FloatProtection(module).update();
}

const INSPECTORS = [Op.IsNan, Op.IsInf, Op.NMin, Op.NMax, Op.NClamp, Op.Bitcast, Op.UnpackDouble2x32];
const COMPARISONS = [Op.FEq, Op.FNe, Op.FLt, Op.FLe, Op.FEqU, Op.FNeU, Op.FLtU, Op.FLeU];
const OBSERVERS: Interest = { ops: opFlags([...INSPECTORS, ...COMPARISONS]), reach: 0 };
const ARITHMETIC: Interest = { ops: opsWhere((op) => op.evaluator !== undefined), reach: 0 };

/** The runner updates it after every change, so a pass always finds the flags complete. Uses `Value.mark`. */
export class FloatProtection {
  private readonly module: Module;
  private readonly worklist: Worklist;
  private readonly observers = new Set<Instruction>();
  private readonly precise = new Set<Instruction>();

  private isFirst = true;
  private readonly note = (inst: Instruction): void => {
    if (inst.flags & Flag.NoContraction) this.precise.add(inst);
    if (OBSERVERS.ops[inst.op.code] && observesSpecials(inst)) this.observers.add(inst);
  };

  constructor(module: Module) {
    this.module = module;
    this.worklist = new Worklist(module);
  }

  update(): boolean {
    const { module, observers, precise } = this;
    // Precise instructions come only of others.
    const interest = this.isFirst || precise.size > 0 ? ARITHMETIC : OBSERVERS;
    this.isFirst = false;
    this.worklist.advance().forEach(interest, this.note);
    const writers = invariantOutputs(module).flatMap(invariantWriters);
    if (observers.size + precise.size + writers.length === 0) return false;
    for (const found of [observers, precise]) for (const inst of found) if (inst.isRemoved) found.delete(inst);
    const calls = new Calls(module);
    return [
      new Spread(Flag.KeepSpecials, calls).from(precise.size > 0 ? [...observers, ...decisionsOf(module)] : observers),
      new Spread(Flag.Exact, calls).from(precise),
      writers.length > 0 && new Spread(Flag.Exact, calls, true).from([...writers, ...earlyExits(module)]),
    ].includes(true);
  }
}

/** What the use lists cannot tell, gathered in one walk if it is asked for. */
class Calls {
  private readonly module: Module;
  private readonly callsByEntry = new Map<Join, Instruction[]>();
  private readonly returns = new Map<Func, Instruction[]>();
  private isSurveyed = false;

  constructor(module: Module) {
    this.module = module;
  }

  /** The jumps or calls that feed its params. */
  sourcesOf(join: Join): readonly Instruction[] {
    return join.owner === undefined ? (this.surveyed().callsByEntry.get(join) ?? []) : join.jumps;
  }

  returnsOf(func: Func): readonly Instruction[] {
    return this.surveyed().returns.get(func) ?? [];
  }

  private surveyed(): this {
    if (this.isSurveyed) return this;
    this.isSurveyed = true;
    for (const func of this.module.functions) {
      walk(func.body, (inst) => {
        if (inst.op === Op.Call) append(this.callsByEntry, inst.callee.entry, inst);
        else if (inst.op === Op.Return) append(this.returns, func, inst);
      });
    }
    return this;
  }
}

/** The comparisons of floats, and their minima and the like. */
function decisionsOf({ functions }: Module): Instruction[] {
  const decisions: Instruction[] = [];
  for (const { body } of functions) {
    walk(body, (inst) => {
      const decides = inst.op.variesOnNaN || (inst.op.evaluator !== undefined && inst.type.width === 1);
      if (decides && inst.operands[0].type.scalar.kind === 'float') decisions.push(inst);
    });
  }
  return decisions;
}

function append<Key>(lists: Map<Key, Instruction[]>, key: Key, inst: Instruction): void {
  const list = lists.get(key);
  if (list === undefined) lists.set(key, [inst]);
  else list.push(inst);
}

function observesSpecials({ op, operands }: Instruction): boolean {
  if (operands[0].type.scalar.kind !== 'float') return false;
  return !COMPARISONS.includes(op) || looksSame(operands[0], operands[1], 4);
}

/** Whether two values are written alike, as `x != x` is until its two loads are merged. */
function looksSame(a: Value, b: Value, depth: number): boolean {
  if (a === b) return true;
  if (depth === 0 || a.op !== b.op || !isInstruction(a) || !isInstruction(b)) return false;
  if (a.op.evaluator === undefined && a.op !== Op.Load && a.op !== Op.Access) return false;
  return (
    a.operands.length === b.operands.length &&
    a.literals.every((literal, index) => literal === b.literals[index]) &&
    a.operands.every((operand, index) => looksSame(operand, b.operands[index], depth - 1))
  );
}

function invariantOutputs({ globals }: Module): Instruction[] {
  const outputs: Instruction[] = [];
  for (let inst = globals.first; inst !== undefined; inst = inst.next) {
    if (inst.type.mode === 'out' && inst.op === Op.Variable && isDeclared(inst, 'Invariant')) outputs.push(inst);
  }
  return outputs;
}

/** The variable, or the paths into it that can reach an `Invariant` member. */
function invariantWriters(variable: Instruction): Value[] {
  const block = variable.type.element;
  const paths = variable.users();
  if (hasDecoration(variable, 'Invariant') || block.kind !== 'struct') return [variable];
  if (paths.some((path) => path.op !== Op.Access || path.operands.length < 2)) return [variable];
  return paths.filter((path) => {
    const field = block.members[constantIndex(path.operands[1]) as number];
    return hasDecoration(field, 'Invariant') || field.type.isAggregate;
  });
}

/** The instructions that decide whether code outside their own constructs runs. */
function earlyExits(module: Module): Instruction[] {
  const exits: Instruction[] = [];
  for (const func of module.functions) {
    walk(func.body, (inst) => {
      if (inst.op === Op.Call || (inst.op.isTerminator && inst.op !== Op.Yield)) exits.push(inst);
    });
  }
  return exits;
}

/** A walk backward from some values, through operands, phis, memory and calls. */
class Spread {
  private readonly flag: number;
  private readonly calls: Calls;
  /** Invariance depends on every value and branch; NaNs and signed zeros travel only in floats. */
  private readonly followsAll: boolean;
  private readonly mark = freshMark();
  private readonly pending: Value[] = [];
  private readonly enteredCallees = new Set<Func>();
  private changed = false;

  constructor(flag: number, calls: Calls, followsAll = false) {
    this.flag = flag;
    this.calls = calls;
    this.followsAll = followsAll;
  }

  from(starts: Iterable<Value>): boolean {
    for (const start of starts) this.reach(start);
    for (let value = this.pending.pop(); value !== undefined; value = this.pending.pop()) {
      if (value.type.kind === 'pointer') this.reachWriters(value);
      if (isParam(value)) this.reachSources(value);
      else this.visit(value as Instruction);
    }
    return this.changed;
  }

  private visit(inst: Instruction): void {
    const { op } = inst;
    if ((op.evaluator !== undefined || op.lanewise) && floatWidthsOf(inst) !== 0 && !inst.has(this.flag)) {
      inst.flags |= this.flag;
      this.changed = true;
    }
    this.reachControl(inst);
    // A jump's operands are reached one by one, from the params that they feed.
    if (op.isJump) return;
    if (op === Op.Call) this.reachReturns(inst.callee);
    else if (op === Op.Access) for (let i = 1; i < inst.operands.length; i++) this.follow(inst.operands[i]);
    else for (const operand of inst.operands) this.follow(operand);
  }

  private reachSources({ join, index }: Param): void {
    for (const source of this.calls.sourcesOf(join)) {
      this.follow(source.operands[index]);
      this.reachControl(source);
    }
  }

  private reachReturns(callee: Func): void {
    if (this.enteredCallees.has(callee)) return;
    this.enteredCallees.add(callee);
    for (const exit of this.calls.returnsOf(callee)) this.reach(exit);
  }

  private reachWriters(pointer: Value): void {
    for (let use = pointer.firstUse; use !== undefined; use = use.next) {
      const { user, index } = use;
      if (user.op === Op.Call) this.reach(user.callee.params[index]);
      else if (user.op.isJump) this.reach(user.target.params[index]);
      else if (user.op === Op.Store || user.op === Op.Copy) this.reachStore(user, index);
      else if (user.type.kind === 'pointer' || user.op.has(Effect.Writes)) this.reach(user);
    }
  }

  private reachStore(store: Instruction, pointerIndex: number): void {
    if (pointerIndex !== 0) return;
    this.follow(store.operands[1]);
    this.reachControl(store);
  }

  private reachControl(inst: Instruction): void {
    const construct = inst.host.region?.owner;
    if (this.followsAll && construct !== undefined) this.reach(construct);
  }

  /** Reading through a pointer depends on every write to its variable. */
  private follow(value: Value): void {
    const { kind } = value.type.scalar;
    if (this.followsAll || (kind !== 'int' && kind !== 'bool')) this.reach(rootOf(value));
  }

  private reach(value: Value): void {
    if (value.mark === this.mark || value.op.isConstant) return;
    value.mark = this.mark;
    this.pending.push(value);
  }
}
