/** Emits functions. Code that nothing reaches is left out. */
import { addCase, fallthroughJoin, joinAt } from '../../../../ir/builder.ts';
import { type Instruction, isInstruction, type SourceLocation } from '../../../../ir/instruction.ts';
import type { Join } from '../../../../ir/join.ts';
import { Func, type Module } from '../../../../ir/module.ts';
import * as Op from '../../../../ir/ops/index.ts';
import type { Region } from '../../../../ir/region.ts';
import { pointerTo, VOID } from '../../../../ir/types.ts';
import type { Value } from '../../../../ir/value.ts';
import {
  type Case,
  type Expression,
  type Loop,
  type Statement,
  Trait,
  type UserFunction,
  type Variable,
} from '../tree.ts';
import { ExpressionGenerator, flagsOf } from './expressions.ts';

/** Where `break` and `continue` go. */
interface Targets {
  readonly break?: Join;
  readonly continue?: Join;
}

export class FunctionGenerator extends ExpressionGenerator {
  /** Each that has been asked for. A walk over it sees those that are added on the way. */
  readonly funcs = new Map<UserFunction, Func>();
  private current: UserFunction | undefined = undefined;
  private readonly locations: ReadonlyMap<Statement, SourceLocation>;

  constructor(module: Module, locations: ReadonlyMap<Statement, SourceLocation>) {
    super(module);
    this.locations = locations;
  }

  bind(variable: Variable, pointer: Value): void {
    this.bound.set(variable, pointer);
  }

  funcOf(source: UserFunction): Func {
    let func = this.funcs.get(source);
    if (func !== undefined) return func;
    func = new Func(source.name, source.result);
    func.flags = flagsOf(source.precision);
    for (const { type, passing, precision, variable } of source.params) {
      const param = func.entry.addParam(passing === 'in' ? type : pointerTo(variable.mode, type));
      param.flags = flagsOf(precision);
      param.name = variable.name || undefined;
    }
    this.funcs.set(source, func);
    return func;
  }

  fill(source: UserFunction, body: readonly Statement[]): void {
    const func = this.funcOf(source);
    this.current = source;
    this.builder.location = undefined;
    this.enter(func.body);
    for (const [index, { passing, variable }] of source.params.entries()) {
      if (passing === 'in') this.declare(variable, func.params[index]);
      else this.bind(variable, func.params[index]);
    }
    // Browsers make a function that runs off its end return zero.
    if (this.block(body, {})) this.op(Op.Return, source.result === VOID ? [] : [this.constants.zero(source.result)]);
  }

  private declare(variable: Variable, value: Value): void {
    const { type, precision, name } = variable;
    if (!variable.needsMemory && isInstruction(value)) value.name ??= name;
    this.bind(variable, variable.needsMemory ? this.temporary(type, precision, value, name) : value);
  }

  /** Says whether control reaches the end, as do the next few. */
  private block(statements: readonly Statement[], targets: Targets): boolean {
    return statements.every((statement) => this.statement(statement, targets));
  }

  private statement(statement: Statement, targets: Targets): boolean {
    this.builder.location = this.locations.get(statement) ?? this.builder.location;
    switch (statement.kind) {
      case 'evaluate':
        if (statement.value.traits & Trait.Changes) this.value(statement.value);
        return true;
      case 'declare': {
        const { variable, value } = statement;
        this.declare(variable, value ? this.value(value, variable.precision) : this.constants.zero(variable.type));
        return true;
      }
      case 'if': {
        const { test, arms } = statement;
        if (test.kind === 'constant') return this.block(arms[1 - test.detail.number], targets);
        const branch = this.builder.if(this.value(test));
        for (const [index, arm] of arms.entries()) this.nested(branch.regions[index], arm, targets, branch.target);
        return this.leave(branch);
      }
      case 'switch':
        return this.switch(statement.selector, statement.cases, targets);
      case 'loop':
        return this.loop(statement);
      case 'return':
        this.op(Op.Return, statement.value ? [this.value(statement.value, this.current?.precision)] : []);
        return false;
      case 'discard':
        this.op(Op.Discard, []);
        return false;
      default:
        this.builder.jump(targets[statement.kind] as Join);
        return false;
    }
  }

  private nested(region: Region, body: readonly Statement[], targets: Targets, end: Join): void {
    this.enter(region);
    if (this.block(body, targets)) this.builder.jump(end);
  }

  private leave(construct: Instruction): boolean {
    this.enter(construct.region as Region);
    if (construct.exits.length === 0) this.op(Op.Unreachable, []);
    return construct.exits.length > 0;
  }

  private switch(selector: Expression, cases: readonly Case[], outer: Targets): boolean {
    const construct = this.builder.switch(this.value(selector));
    const targets = { ...outer, break: construct.target };
    const regions = cases.map(({ labels, isDefault }) => addCase(construct, isDefault ? [] : labels, isDefault));
    for (const [index, { body }] of cases.entries()) {
      this.enter(regions[index]);
      const next = regions[index + 1];
      if (this.block(body, targets)) this.builder.jump(next ? fallthroughJoin(next) : construct.target);
    }
    if (!cases.some(({ isDefault }) => isDefault))
      this.nested(addCase(construct, [], true), [], targets, construct.target);
    return this.leave(construct);
  }

  private loop({ testsFirst, test, step, body }: Loop): boolean {
    const { builder } = this;
    const loop = builder.loop([]);
    const [header, continuing] = loop.regions.map(joinAt);
    const exit: Statement[] = test && testsFirst ? [{ kind: 'if', test, arms: [[], [{ kind: 'break' }]] }] : [];
    this.nested(loop.regions[0], [...exit, ...body], { break: loop.target, continue: continuing }, continuing);
    this.enter(loop.regions[1]);
    builder.location = loop.location;
    if (step !== undefined) this.value(step);
    if (test === undefined || testsFirst) builder.jump(header);
    else builder.repeatIf(this.value(test), loop, [], []);
    return this.leave(loop);
  }
}
