/** The body of one function. */
import { SIGNED } from '../../../analysis/signs.ts';
import { constantIndex, isConstant } from '../../../ir/constants.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import type { Join } from '../../../ir/join.ts';
import type { Func } from '../../../ir/module.ts';
import * as Op from '../../../ir/ops/index.ts';
import type { Region } from '../../../ir/region.ts';
import { type Type, VOID } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import { someInstruction } from '../../../ir/walk.ts';
import { Semantics, unsupported } from '../../../ir/wgsl.ts';
import { BARRIERS } from '../functions.ts';
import { Bindings, fallsOut } from './bindings.ts';
import { type Context, Expressions } from './expressions.ts';
import { commutes, operation } from './operations.ts';
import type { ParamVariable } from './param-variables.ts';
import { assignment, type Block, dropFinal, headed, ifStatement, not, primary, type Statement } from './syntax.ts';
import { isWrapper } from './types.ts';

export class BodyWriter {
  private readonly cx: Context;
  private readonly func: Func;
  private readonly bindings: Bindings;
  private readonly from: Expressions;
  private readonly variableNames = new Map<ParamVariable, string>();
  /** For each declaration of a variable, the position of its last use. */
  private readonly lifetimes = new Map<Statement | undefined, number>();
  private openLoops = 0;

  constructor(cx: Context, func: Func) {
    this.cx = cx;
    this.func = func;
    this.bindings = new Bindings(func, cx.effects, cx.names.minify ? cx.host : undefined);
    this.from = new Expressions(cx, this.bindings);
  }

  write(): Statement[] {
    const { body, returnType } = this.func;
    const statements = this.region(body);
    if (returnType === VOID) dropFinal('return', statements);
    else if (!returns(statements)) statements.push(`return ${this.result(this.cx.constants.undef(returnType))}`);
    return statements;
  }

  private add(statement: Statement): void {
    this.from.statements.push(statement);
  }

  private region(region: Region): Statement[] {
    const outer = this.from.statements;
    const statements: Statement[] = [];
    this.from.statements = statements;
    this.arrive(region.owner && region.join);
    for (let inst = region.first; inst !== undefined; inst = inst.next) {
      if (this.bindings.isNeeded(inst) && !this.bindings.isNested(inst)) this.instruction(inst);
    }
    this.from.statements = outer;
    return statements;
  }

  private instruction(inst: Instruction): void {
    const { op, operands } = inst;
    this.assignParams(inst);
    if (op === Op.If) this.if(inst);
    else if (op === Op.Switch) this.switch(inst);
    else if (op === Op.Loop) this.loop(inst);
    else if (op === Op.Break || op === Op.Leave) this.add('break');
    else if (op === Op.Continue) this.add('continue');
    else if (op === Op.RepeatIf) this.add(`break if ${not(this.from.of(operands[0])).text}`);
    else if (op === Op.Return) this.add(operands.length === 0 ? 'return' : `return ${this.result(operands[0])}`);
    else if (op === Op.Demote) this.add('discard');
    else if (op === Op.ControlBarrier) this.barrier(constantIndex(operands[2]) ?? 0);
    else if (op === Op.Variable) this.variable(inst);
    else if (op === Op.Store) this.store(inst);
    else if (!op.isJump && op !== Op.Unreachable) this.value(inst);
    if (op.isConstruct) this.arrive(inst.target);
  }

  private value(inst: Instruction): void {
    const { text } = operation(inst, this.from);
    const isCall = inst.type === VOID || inst.op === Op.Call || Op.ATOMICS.has(inst.op);
    if (this.bindings.isUsed(inst)) this.add(`let ${this.declare(inst)} = ${text}`);
    else this.add(isCall && inst.op !== Op.AtomicLoad ? text : `_ = ${text}`);
  }

  private declare(value: Value): string {
    const name = this.cx.names.declare('local', value.name ?? 'v');
    this.cx.symbols.set(value, name);
    return name;
  }

  private result(value: Value): string {
    const { from, cx } = this;
    if (!isWrapper(value.type)) return from.of(value, cx.signs.ofResult(this.func) === SIGNED).text;
    return (isConstant(value) ? from.of(cx.constants.part(value, 0)) : from.operand(value as Instruction, 0)).text;
  }

  private barrier(semantics: number): void {
    const names = [...BARRIERS].filter(([, own]) => own & semantics & ~Semantics.AcquireRelease).map(([name]) => name);
    for (const name of names.length > 0 ? names : ['workgroupBarrier']) this.add(`${name}()`);
  }

  /** One whose first use is a store of all of it, in its own region, is declared there. */
  private variable(variable: Instruction): void {
    const { variables } = this.bindings;
    const first = variable.users().reduce((a, b) => (variables.positionOf(a) < variables.positionOf(b) ? a : b));
    if (first.op !== Op.Store || first.region !== variable.region) this.declareLocal(variable, undefined);
  }

  private declareLocal(variable: Value, initial: Value | undefined): void {
    const { element } = variable.type;
    const rest = this.initializer(element, element.signed, initial);
    const lastUse = this.bindings.variables.lastUse(variable, (user) => this.bindings.isNested(user));
    this.addDeclaration(`var ${this.declare(variable)}${rest}`, lastUse);
  }

  private addDeclaration(text: string, lastUse: number): void {
    this.add(text);
    this.lifetimes.set(text, lastUse);
  }

  /** In a loop there always is one: without it, Chromium leaves a variable as the last iteration did. */
  private initializer(type: Type, signed: boolean, value: Value | undefined): string {
    const zero = this.cx.constants.zero(type);
    const isImplied = value === undefined || (!type.isScalar && (value.op === Op.Undef || value === zero));
    if (isImplied && this.openLoops === 0) return `: ${this.cx.types.of(type, signed)}`;
    return ` = ${this.from.of(value ?? zero, signed, 'default').text}`;
  }

  private store(store: Instruction): void {
    const [pointer, value] = store.operands;
    if (pointer.op === Op.Variable && !this.cx.symbols.has(pointer)) this.declareLocal(pointer, value);
    else this.assign(this.from.of(pointer).text, value, pointer.type.element.signed);
  }

  private assign(place: string, value: Value, signed: boolean): void {
    this.add(assignment(place, this.from.of(value, signed), value.type.kind === 'int', commutes(value.op)));
  }

  private assignParams(inst: Instruction): void {
    const assignments = this.bindings.assignmentsBefore(inst);
    const declared = this.bindings.variables.declaredBefore(inst);
    if (declared.length > 0) {
      const assigned = new Set(assignments.map(({ variable }) => variable));
      for (const variable of declared) if (!assigned.has(variable)) this.declareShared(variable, undefined);
    }
    for (const { variable, param, value } of assignments) {
      const name = this.variableNames.get(variable);
      if (name === undefined) this.declareShared(variable, value);
      else this.assign(name, value, this.from.isSigned(param));
    }
  }

  private declareShared(variable: ParamVariable, initial: Value | undefined): void {
    const { params } = variable;
    const { variables } = this.bindings;
    const rest = this.initializer(params[0].type, this.from.isSigned(params[0]), initial);
    const name = this.cx.names.declare('local', params.find((param) => param.name)?.name ?? 'r');
    this.variableNames.set(variable, name);
    const outlives = ({ join }: (typeof params)[0]): number =>
      variables.endOf(join.owner as Instruction) + (join.region === undefined ? 1 : 0);
    this.addDeclaration(
      `var ${name}${rest}`,
      params.reduce((last, param) => Math.max(last, outlives(param)), 0),
    );
  }

  private arrive(join: Join | undefined): void {
    for (const param of join?.params ?? []) {
      const name = this.variableNames.get(this.bindings.variables.of(param) as ParamVariable) as string;
      if (this.bindings.isCopied(param)) this.add(`let ${this.declare(param)} = ${name}`);
      else this.cx.symbols.set(param, name);
    }
  }

  /** What is in one arm follows the `if` instead, when the other arm jumps away. */
  private if({ operands, regions }: Instruction): void {
    const condition = this.from.of(operands[0]);
    const arms = regions.map((arm) => this.region(arm));
    const jumps = regions.map((arm) => !fallsOut(arm));
    const guard = jumps[1] && (!jumps[0] || arms[1].length < arms[0].length) ? 1 : jumps[0] ? 0 : undefined;
    if (guard === undefined) this.add(ifStatement(condition, arms[0], arms[1]));
    else {
      this.add(ifStatement(guard === 0 ? condition : not(condition), arms[guard]));
      for (const statement of arms[1 - guard]) this.add(statement);
    }
  }

  private switch(inst: Instruction): void {
    const { operands, regions } = inst;
    const signed = this.from.isSigned(operands[0]);
    const head = headed('switch', this.from.of(operands[0]));
    const cases = regions.map((region): Block => {
      if (region.join !== undefined) unsupported('a case that falls through');
      const body = this.region(region);
      dropFinal('break', body);
      const labels = region.labels.map((bits) => (signed ? Number(bits) | 0 : bits));
      return { head: region.isDefault ? 'default' : `case ${labels.join(', ')}`, body };
    });
    this.add({ head, body: cases });
  }

  private loop(loop: Instruction): void {
    const { names } = this.cx;
    const firstLocal = names.count;
    this.openLoops++;
    const [body, continuing] = loop.regions.map((region) => this.region(region));
    this.openLoops--;
    dropFinal('continue', body);
    // WGSL refuses a loop with no way out.
    if (loop.exits.length === 0 && !someInstruction(loop.regions[0], ({ op }) => op === Op.Return))
      body.unshift(ifStatement(primary('false'), ['break']));

    const fitsHeader = (statement: Statement | undefined): statement is string =>
      typeof statement === 'string' && /^[$*(]/.test(statement) && !names.mentionsLocalSince(statement, firstLocal);
    const [first] = body;
    const isTest = typeof first === 'object' && first.body[0] === 'break' && first.otherwise?.length === 0;
    const test = isTest && first.condition !== undefined ? not(first.condition) : undefined;
    const [onlyContinue, ...others] = loop.regions[1].join?.jumps ?? [];
    const endsInStep = continuing.length === 0 && others.length === 0 && onlyContinue === loop.regions[0].last;
    if (test === undefined || continuing.length > 1 || (continuing.length === 1 && !fitsHeader(continuing[0]))) {
      if (continuing.length > 0) body.push({ head: 'continuing', body: continuing });
      this.add({ head: 'loop', body });
      return;
    }
    body.shift();
    const { statements } = this.from;
    const isOwn = (this.lifetimes.get(statements.at(-1)) ?? Infinity) <= this.bindings.variables.endOf(loop);
    const step = continuing[0] ?? (isOwn && endsInStep && fitsHeader(body.at(-1)) ? body.pop() : undefined);
    if (step === undefined) this.add({ head: headed('while', test), body });
    else this.add({ head: `for (${isOwn ? statements.pop() : ''}; ${test.text}; ${step})`, body });
  }
}

/** Whether WGSL sees that control cannot run past the statements. */
function returns(statements: readonly Statement[]): boolean {
  const last = statements.at(-1);
  if (typeof last !== 'object') return last?.startsWith('return') === true;
  if (last.condition !== undefined) return returns(last.body) && returns(last.otherwise ?? []);
  if (last.head === 'loop') return !breaks(last.body);
  return last.head.startsWith('switch') && (last.body as Block[]).every(({ body }) => returns(body) && !breaks(body));
}

function breaks(statements: readonly Statement[]): boolean {
  return statements.some((statement) =>
    typeof statement === 'string'
      ? statement.startsWith('break')
      : /^(if|continuing)/.test(statement.head) && (breaks(statement.body) || breaks(statement.otherwise ?? [])),
  );
}
