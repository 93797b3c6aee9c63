import { addToGroup } from '../ir/groups.ts';
import type { Instruction } from '../ir/instruction.ts';
import { isParam, type Join, type Param } from '../ir/join.ts';
import type { Func, Module } from '../ir/module.ts';
import * as Op from '../ir/ops/index.ts';
import { Effect } from '../ir/ops/op.ts';
import { isReadOnly, rootOf } from '../ir/pointers.ts';
import type { Value } from '../ir/value.ts';
import { walk } from '../ir/walk.ts';
import { floatWidthsOf } from './float-freedom.ts';

/** A walk backward from some values, through operands, phis, memory and calls. */
export class Spread {
  private readonly flag: number;
  /** Invariance depends on every value and branch; NaNs and signed zeros travel only in floats. */
  private readonly followsAll: boolean;
  private readonly reached = new Set<Value>();
  /** Those of `reached` that an edit may have given new sources. */
  private readonly stale = new Set<Value>();
  private readonly calls: Instruction[] = [];
  /** The callees whose returns have been reached since the last edits. */
  private readonly entered = new Set<Func>();
  private readonly pending: Value[] = [];
  private changed = false;

  constructor(flag: number, followsAll: boolean) {
    this.flag = flag;
    this.followsAll = followsAll;
  }

  get hasBegun(): boolean {
    return this.reached.size > 0;
  }

  reach(value: Value): void {
    if (value.op.isConstant || this.reached.has(value)) return;
    this.reached.add(value);
    this.pending.push(value);
    if (value.op === Op.Call) this.calls.push(value as Instruction);
  }

  /** After an edit of it. */
  revisit(inst: Instruction): void {
    if (!this.hasBegun) return;
    const { op, operands, edges } = inst;
    this.renew(inst);
    if (op.isJump) inst.target.params.forEach(this.renew, this);
    else if (op === Op.Call) inst.callee.params.forEach(this.renew, this);
    else if (op === Op.Access && this.leadsToReached(inst)) this.follow(inst);
    else if (op === Op.Return) for (const call of this.calls) if (!call.isRemoved) this.renew(call);
    for (let i = 0; i < edges.length; i++) this.revisit(edges[i]);
    if (op !== Op.Load)
      for (let i = 0; i < operands.length; i++) if (operands[i].type.kind === 'pointer') this.renew(operands[i]);
  }

  /** Whether something reached reads through it. Such a reader is not told when the access gets another base. */
  private leadsToReached(access: Instruction): boolean {
    for (let use = access.firstUse; use !== undefined; use = use.next) if (this.isReader(use.user)) return true;
    return false;
  }

  private isReader(user: Instruction): boolean {
    if (user.op === Op.Access) return this.leadsToReached(user);
    const [destination] = user.operands;
    return user.op === Op.Copy
      ? this.reached.has(destination) || this.reached.has(rootOf(destination))
      : this.reached.has(user);
  }

  private renew(value: Value): void {
    if (this.reached.has(value)) this.stale.add(value);
  }

  /** Says whether it set a flag. */
  finish(calls: Calls): boolean {
    if (this.pending.length === 0 && this.stale.size === 0) return false;
    this.changed = false;
    for (const value of this.stale) this.pending.push(value);
    this.stale.clear();
    this.entered.clear();
    for (let value = this.pending.pop(); value !== undefined; value = this.pending.pop()) {
      if (value.type.kind === 'pointer') this.reachWriters(value);
      if (isParam(value)) this.reachSources(value, calls);
      else this.visit(value as Instruction, calls);
    }
    return this.changed;
  }

  private visit(inst: Instruction, calls: Calls): void {
    const { op } = inst;
    if ((op.evaluator !== undefined || op.lanewise) && floatWidthsOf(inst) !== 0 && !inst.has(this.flag)) {
      inst.flags |= this.flag;
      this.changed = true;
    }
    this.reachControl(inst);
    // A jump's operands are reached one by one, from the params that they feed.
    if (op.isJump) return;
    if (op === Op.Call) this.reachReturns(inst.callee, calls);
    else if (op === Op.Access) for (let i = 1; i < inst.operands.length; i++) this.follow(inst.operands[i]);
    else for (const operand of inst.operands) this.follow(operand);
  }

  private reachReturns(callee: Func, calls: Calls): void {
    if (this.entered.has(callee)) return;
    this.entered.add(callee);
    for (const exit of calls.returnsOf(callee)) this.reach(exit);
  }

  private reachSources({ join, index }: Param, calls: Calls): void {
    for (const source of calls.sourcesOf(join)) {
      this.follow(source.operands[index]);
      this.reachControl(source);
    }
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
    if (this.followsAll || (kind !== 'int' && kind !== 'bool' && !isReadOnlyPointer(value))) this.reach(rootOf(value));
  }
}

function isReadOnlyPointer(value: Value): boolean {
  return value.type.kind === 'pointer' && isReadOnly(value);
}

/** What the use lists cannot tell, gathered in one walk if it is asked for. */
export class Calls {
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
        if (inst.op === Op.Call) addToGroup(this.callsByEntry, inst.callee.entry, inst);
        else if (inst.op === Op.Return) addToGroup(this.returns, func, inst);
      });
    }
    return this;
  }
}
