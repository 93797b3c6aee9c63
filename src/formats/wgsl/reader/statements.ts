/** Checks the statements of one function and emits them. Locals are variables, which the passes turn into values. */
import type { Bits } from '../../../ir/bits.ts';
import { addCase, type Builder, joinAt } from '../../../ir/builder.ts';
import type { Constant } from '../../../ir/constants.ts';
import { NONE } from '../../../ir/decorations.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import type { Join } from '../../../ir/join.ts';
import * as Op from '../../../ir/ops/index.ts';
import { Region } from '../../../ir/region.ts';
import type { Value } from '../../../ir/value.ts';
import { fail } from '../../source/fault.ts';
import { BREAK, CONTINUE, NEXT, RETURN } from './behaviours.ts';
import { call } from './calls.ts';
import type { Callable, Context, OpenLoop } from './context.ts';
import { carryIntoContinuing } from './continuing.ts';
import { checkAssertion, evaluate, evaluateAs, expression } from './expressions.ts';
import { Operand, Phase } from './operand.ts';
import { binary } from './operators.ts';
import { load, store } from './parts.ts';
import type { Assignment, Block, Declaration, Expression, If, Loop, Statement, Switch } from './syntax.ts';
import { checkStorable, memoryOf } from './type-names.ts';
import { BOOL, commonType, concrete, VOID, viewOf } from './types.ts';
import { constantValue, typeAndValue } from './values.ts';

export class BodyReader {
  private readonly cx: Context;
  private readonly builder: Builder;
  private readonly callable: Callable;
  private readonly emitReturn: (value: Value | undefined) => void;
  private loop: OpenLoop | undefined = undefined;
  /** What a `break` leaves. */
  private breakable: Instruction | undefined = undefined;
  private inContinuing = false;
  /** Code that cannot be reached is checked like any other, in regions that are then thrown away. */
  private readonly unreachable: Region[] = [];

  constructor(cx: Context, callable: Callable, emitReturn: (value: Value | undefined) => void) {
    this.cx = cx;
    this.builder = cx.emitter.builder;
    this.callable = callable;
    this.emitReturn = emitReturn;
  }

  read(body: Block, at: number): void {
    const { func, result } = this.callable;
    if (this.statements(body.statements) & NEXT && result !== VOID)
      fail(at, `'${func.name}' can reach its end without returning a value`);
    if (result === VOID) this.emitReturn(undefined);
    else this.builder.emit(Op.Unreachable, NONE);
    for (const region of this.unreachable) region.removeFrom(region.first);
  }

  private statements(list: readonly Statement[]): number {
    let ends = NEXT;
    for (let i = 0; i < list.length; i++) {
      const own = this.statement(list[i]);
      if (ends & NEXT) ends = (ends & ~NEXT) | own;
    }
    return ends;
  }

  private statement(node: Statement): number {
    const { cx, builder } = this;
    cx.emitter.locate(node.at);
    switch (node.kind) {
      case 'block':
        return this.statements(node.statements);
      case 'if':
        return this.if(node);
      case 'switch':
        return this.switch(node);
      case 'loop':
        return this.loopStatement(node);
      case 'return':
        return this.return(node.value, node.at);
      case 'break':
        if (this.breakable === undefined) fail(node.at, 'there is no loop body or switch here to break from');
        this.exit(this.breakable.target);
        return BREAK;
      case 'continue':
        if (this.loop === undefined || this.loop.inContinuing) fail(node.at, 'there is no loop body here to continue');
        this.loop.continues++;
        this.exit(joinAt(this.loop.construct.regions[1]));
        return CONTINUE;
      case 'discard':
        cx.restrictTo(['fragment'], node.at, 'discard');
        builder.emit(Op.Demote, NONE);
        break;
      case 'assignment':
        this.assignment(node);
        break;
      case 'call':
        call(cx, node, false);
        break;
      case 'const_assert':
        checkAssertion(cx, node.condition);
        break;
      default:
        cx.locals.set(node, { operand: this.local(node), skippedIn: this.loopContinued });
    }
    return NEXT;
  }

  /** The loop whose body this is, if a `continue` has been met there. */
  private get loopContinued(): OpenLoop | undefined {
    return this.loop?.continues && !this.loop.inContinuing ? this.loop : undefined;
  }

  private local(node: Declaration): Operand {
    const { cx, builder } = this;
    const { kind, name, at, template } = node;
    if (kind === 'const') return constantValue(cx, node);
    const { type, initial } = typeAndValue(cx, node, Phase.Runtime);
    if (kind === 'let') return new Operand(type, (initial as Operand).value);
    if (template.length > 0 && memoryOf(cx, template[0], template[1])[0] !== 'function')
      fail(at, 'a variable in a function is in the function address space');
    checkStorable(type, 'function', 'read_write', at);
    const variable = builder.variable('function', type.ir, name);
    builder.store(variable, initial?.value ?? builder.constants.zero(type.ir));
    return new Operand(viewOf('reference', 'function', type, 'read_write'), variable);
  }

  private assignment(node: Assignment): void {
    const { at, target, operator, value } = node;
    const { cx } = this;
    const { emitter } = cx;
    if (target === undefined) {
      evaluate(cx, value as Expression);
      return;
    }
    const place = expression(cx, target);
    const { kind, access, element: type } = place.type;
    if (kind !== 'reference') fail(target.at, `a value of type ${place.type} cannot be assigned to`);
    if (access === 'read') fail(target.at, `this ${place.type.space} memory is read-only`);
    if (!type.isConstructible) fail(target.at, `${type} cannot be assigned as a whole`);
    if (value === undefined && !type.isInteger) fail(at, `'${operator}${operator}' does not apply to ${type}`);
    if (place.swizzle?.length === place.value.type.element.lanes) cx.wholeSwizzles.add(node);
    const old = operator === '' ? undefined : load(cx, place, at);
    const given = value ? evaluate(cx, value) : new Operand(type, emitter.constants.i32(1), Phase.Const);
    const result = old === undefined ? given : binary(emitter, operator, old, given, at);
    store(cx, place, emitter.convert(result, type, value?.at ?? at).value, at);
  }

  private return(value: Expression | undefined, at: number): number {
    const { result, func } = this.callable;
    if (this.inContinuing) fail(at, 'a continuing block cannot return');
    if ((value === undefined) !== (result === VOID)) fail(at, `'${func.name}' returns ${result}`);
    this.emitReturn(value && evaluateAs(this.cx, value, result).value);
    this.enterUnreachable();
    return RETURN;
  }

  private if({ condition, arms }: If): number {
    const { emitter } = this.cx;
    const construct = this.builder.if(evaluateAs(this.cx, condition, BOOL).value);
    const { region } = emitter;
    let ends = 0;
    for (let index = 0; index < 2; index++) {
      const arm = arms[index];
      emitter.enter(construct.regions[index]);
      ends |= arm === undefined ? NEXT : this.statement(arm);
      this.close(construct.target);
    }
    emitter.enter(region);
    return ends;
  }

  private switch(node: Switch): number {
    const { emitter } = this.cx;
    const [selector, labels] = this.selectorAndLabels(node);
    const construct = this.builder.switch(selector);
    const { region } = emitter;
    const outer = this.breakable;
    this.breakable = construct;
    let ends = 0;
    for (const [index, { labels: written, body }] of node.cases.entries()) {
      emitter.enter(addCase(construct, labels[index], written.includes(undefined)));
      ends |= this.statements(body.statements);
      this.close(construct.target);
    }
    this.breakable = outer;
    emitter.enter(region);
    return ends & BREAK ? (ends & ~BREAK) | NEXT : ends;
  }

  private selectorAndLabels({ at, selector, cases }: Switch): [Value, Bits[][]] {
    const { cx } = this;
    const chosen = evaluate(cx, selector);
    let { type } = chosen;
    if (!type.isInteger) fail(selector.at, `a switch chooses by an integer, not by ${type}`);
    if (cases.flatMap(({ labels }) => labels).filter((label) => label === undefined).length !== 1)
      fail(at, 'a switch needs exactly one default');
    const values = cases.map(({ labels }) =>
      labels
        .filter((label) => label !== undefined)
        .map((label) => {
          const operand = evaluate(cx, label);
          if (operand.phase !== Phase.Const) fail(label.at, 'a case needs a const-expression');
          const common = operand.type.isInteger ? commonType(type, operand.type) : undefined;
          type = common ?? fail(label.at, `expected ${type}, found ${operand.type}`);
          return { operand, at: label.at };
        }),
    );
    const seen = new Set<Bits>();
    const bitsOf = (label: { operand: Operand; at: number }): Bits => {
      const { bits } = cx.emitter.convert(label.operand, concrete(type), label.at).value as Constant;
      if (seen.has(bits)) fail(label.at, 'this case appears twice');
      seen.add(bits);
      return bits;
    };
    return [cx.emitter.convert(chosen, concrete(type), selector.at).value, values.map((list) => list.map(bitsOf))];
  }

  private loopStatement(node: Loop): number {
    const { cx, builder, loop, breakable, inContinuing } = this;
    const { emitter } = cx;
    const { region } = emitter;
    const construct = builder.loop(NONE);
    const [body, continuing] = construct.regions;
    const open: OpenLoop = { construct, continues: 0, inContinuing: false };
    this.loop = open;
    this.breakable = construct;
    emitter.enter(body);
    if (node.condition !== undefined) {
      const test = builder.if(evaluateAs(cx, node.condition, BOOL).value);
      builder.atEnd(test.regions[0]).jump(test.target);
      builder.atEnd(test.regions[1]).jump(construct.target);
      emitter.enter(body);
    }
    let ends = this.statements(node.body);
    this.close(joinAt(continuing));

    open.inContinuing = this.inContinuing = true;
    this.breakable = undefined;
    this.continuing(node, construct);
    if (node.condition !== undefined || (node.breakIf !== undefined && ends & (NEXT | CONTINUE))) ends |= BREAK;
    if ((ends & (BREAK | RETURN)) === 0) fail(node.at, 'this loop never ends');
    this.loop = loop;
    this.breakable = breakable;
    this.inContinuing = inContinuing;
    emitter.enter(region);
    return (ends & RETURN) | (ends & BREAK ? NEXT : 0);
  }

  private continuing({ at, continuing: statements, breakIf }: Loop, loop: Instruction): void {
    const { cx, builder } = this;
    const [body, continuing] = loop.regions;
    const isReached = joinAt(continuing).jumps.some((jump) => body.contains(jump.region));
    if (isReached) cx.emitter.enter(continuing);
    else this.enterUnreachable();
    this.statements(statements);
    cx.emitter.locate(breakIf?.at ?? at);
    const done = breakIf && evaluateAs(cx, breakIf, BOOL).value;
    if (done !== undefined && isReached) builder.repeatIf(builder.emit(Op.Not, [done]), loop, NONE, NONE);
    else builder.atEnd(continuing).jump(joinAt(body));
    carryIntoContinuing(loop);
  }

  /** Ends the region with a jump, if it can be reached. */
  private close(target: Join): void {
    const { region } = this.cx.emitter;
    if (region.owner !== undefined) this.builder.jump(target);
  }

  private exit(target: Join): void {
    this.close(target);
    this.enterUnreachable();
  }

  private enterUnreachable(): void {
    const region = new Region();
    this.unreachable.push(region);
    this.cx.emitter.enter(region);
  }
}
