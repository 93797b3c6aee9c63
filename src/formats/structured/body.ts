/** Turns one function's regions, params and jumps into variables, ifs, switches and loops. */
import type { Instruction } from '../../ir/instruction.ts';
import type { Join, Param } from '../../ir/join.ts';
import * as Op from '../../ir/ops/index.ts';
import type { OpInfo } from '../../ir/ops/op.ts';
import type { Region } from '../../ir/region.ts';
import type { Type } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import { someInstruction } from '../../ir/walk.ts';
import { type Bindings, fallsOut } from './bindings.ts';
import { type Expression, literal, type Name, not } from './expression.ts';
import type { Names } from './names.ts';
import type { ParamVariable } from './param-variables.ts';
import { assignment, type Case, dropFinal, ifStatement, type Local, type Statement, type Update } from './statement.ts';
import { contains } from './walker.ts';

/** What is particular to a language. Any of these may first add statements to the body. */
export interface Language {
  /** A value as an operand. A pointer gives the place that it points to. */
  of(value: Value, signed?: boolean): Expression;
  isSigned(value: Value): boolean;
  /** What an instruction computes. */
  operation(inst: Instruction): Expression;
  /** An instruction that is there only for its effect. */
  effect(inst: Instruction): Statement[];
  /** A value as the function's result. */
  result(value: Value): Expression;
  /** How `holder`, a variable or a param, is declared. With no value, its contents do not matter. */
  initializer(type: Type, signed: boolean, value: Value | undefined, isInLoop: boolean, holder: Value): Initializer;
}

export type Initializer = Pick<Local, 'type' | 'value'>;

/** Where the statement in hand will go. */
export class Cursor {
  statements: Statement[] = [];
  readonly names: Names;

  constructor(names: Names) {
    this.names = names;
  }

  /** Adds a `let`. */
  bind(hint: string, value: Expression): Name {
    const name = this.names.declare('local', hint);
    this.statements.push({ kind: 'let', name, type: undefined, value });
    return name;
  }
}

/** A language with other statements than WGSL's overrides what is protected. */
export class BodyBuilder {
  private readonly language: Language;
  protected readonly bindings: Bindings;
  protected readonly cursor: Cursor;
  protected readonly symbols: Map<Value, Expression>;
  protected readonly variableNames = new Map<ParamVariable, Name>();
  /** For each declaration of a variable, the position of its last use. */
  protected readonly lifetimes = new Map<Statement | undefined, number>();
  private openLoops = 0;

  /** `symbols` gets the name of each value that is declared. */
  constructor(language: Language, bindings: Bindings, cursor: Cursor, symbols: Map<Value, Expression>) {
    this.language = language;
    this.bindings = bindings;
    this.cursor = cursor;
    this.symbols = symbols;
  }

  /** No case in it may fall through. */
  region(region: Region): Statement[] {
    const outer = this.cursor.statements;
    const statements: Statement[] = [];
    this.cursor.statements = statements;
    if (region.owner !== undefined && region.join !== undefined) this.arrive(region.join);
    for (let inst = region.first; inst !== undefined; inst = inst.next) {
      if (!this.bindings.isNested(inst) && this.bindings.isNeeded(inst)) this.instruction(inst);
    }
    this.cursor.statements = outer;
    return statements;
  }

  protected add(statement: Statement): void {
    this.cursor.statements.push(statement);
  }

  private instruction(inst: Instruction): void {
    const { language } = this;
    const { op, operands } = inst;
    if (op.isJump || op.isConstruct || op === Op.RepeatIf) this.assignParams(inst);
    if (op === Op.If) this.if(inst);
    else if (op === Op.Switch) this.switch(inst);
    else if (op === Op.Loop) this.loop(inst);
    else if (op === Op.Break || op === Op.Leave) this.add({ kind: 'break' });
    else if (op === Op.Continue) this.add({ kind: 'continue' });
    else if (op === Op.RepeatIf) this.add({ kind: 'break if', value: not(language.of(operands[0])) });
    else if (op === Op.Return) this.add({ kind: 'return', value: operands[0] && language.result(operands[0]) });
    else if (op === Op.Demote || op === Op.Discard) this.add({ kind: 'discard' });
    else if (op === Op.Variable) this.variable(inst);
    else if (op === Op.Store) this.store(inst);
    else if (!op.isJump && op !== Op.Unreachable) this.value(inst);
    if (op.isConstruct) this.arrive(inst.target);
  }

  protected value(inst: Instruction): void {
    if (this.bindings.isUsed(inst)) this.bind(inst, this.language.operation(inst));
    else for (const statement of this.language.effect(inst)) this.add(statement);
  }

  protected bind(value: Value, expression: Expression): void {
    this.symbols.set(value, this.cursor.bind(value.name ?? 'v', expression));
  }

  /** One whose first use is a store of all of it, in its own region, is declared there. */
  private variable(variable: Instruction): void {
    const { variables } = this.bindings;
    const first = variable.users().reduce((a, b) => (variables.positionOf(a) < variables.positionOf(b) ? a : b));
    const isWhole = first.op === Op.Store && first.literals.length === 0;
    if (!isWhole || first.region !== variable.region) this.declareLocal(variable, undefined);
  }

  protected store(store: Instruction): void {
    const [pointer, value] = store.operands;
    if (pointer.op === Op.Variable && !this.symbols.has(pointer)) this.declareLocal(pointer, value);
    else this.assign(this.language.of(pointer), value, pointer.type.element.signed);
  }

  protected assign(place: Expression, value: Value, signed: boolean): void {
    this.add(assignment(place, this.language.of(value, signed), value.type.kind === 'int', commutes(value.op)));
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
      else this.assign(name, value, this.language.isSigned(param));
    }
  }

  private declareLocal(variable: Value, initial: Value | undefined): void {
    const { element } = variable.type;
    const initializer = this.language.initializer(element, element.signed, initial, this.openLoops > 0, variable);
    const lastUse = this.bindings.variables.lastUse(variable, (user) => this.bindings.isNested(user));
    this.symbols.set(variable, this.declare(variable.name ?? 'v', initializer, lastUse, element));
  }

  private declareShared(variable: ParamVariable, initial: Value | undefined): void {
    const { language } = this;
    const { params } = variable;
    const [first] = params;
    const initializer = language.initializer(first.type, language.isSigned(first), initial, this.openLoops > 0, first);
    const outlives = ({ join }: Param): number =>
      this.bindings.variables.endOf(join.owner as Instruction) + (join.region === undefined ? 1 : 0);
    const lastUse = params.reduce((last, param) => Math.max(last, outlives(param)), 0);
    this.variableNames.set(
      variable,
      this.declare(params.find((param) => param.name)?.name ?? 'r', initializer, lastUse, first.type),
    );
  }

  protected declare(hint: string, { type, value }: Initializer, lastUse: number, _valueType: Type): Name {
    const local: Local = { kind: 'var', name: this.cursor.names.declare('local', hint), type, value };
    this.add(local);
    this.lifetimes.set(local, lastUse);
    return local.name;
  }

  private arrive({ params }: Join): void {
    for (const param of params) {
      const name = this.variableNames.get(this.bindings.variables.of(param) as ParamVariable) as Name;
      if (this.bindings.isCopied(param)) this.bind(param, name);
      else this.symbols.set(param, name);
    }
  }

  /** What is in one arm follows the `if` instead, when the other arm jumps away. */
  private if({ operands, regions }: Instruction): void {
    const condition = this.language.of(operands[0]);
    const arms = regions.map((arm) => this.region(arm));
    const jumps = regions.map((arm) => !fallsOut(arm));
    const guard = jumps[1] && (!jumps[0] || arms[1].length < arms[0].length) ? 1 : jumps[0] ? 0 : undefined;
    if (guard === undefined) this.add(ifStatement(condition, arms[0], arms[1]));
    else {
      this.add(ifStatement(guard === 0 ? condition : not(condition), arms[guard]));
      for (const statement of arms[1 - guard]) this.add(statement);
    }
  }

  private switch({ operands, regions }: Instruction): void {
    const signed = this.language.isSigned(operands[0]);
    const selector = this.language.of(operands[0]);
    const cases = regions.map((region): Case => {
      if (region.join !== undefined) throw new Error('a case that falls through was not lowered');
      const body = this.region(region);
      dropFinal('break', body);
      return {
        labels: region.isDefault ? [] : region.labels.map((bits) => (signed ? Number(bits) | 0 : Number(bits))),
        body,
      };
    });
    this.add({ kind: 'switch', selector, signed, cases });
  }

  protected loop(loop: Instruction): void {
    const firstLocal = this.cursor.names.count;
    this.openLoops++;
    const [body, continuing] = loop.regions.map((region) => this.region(region));
    this.openLoops--;
    dropFinal('continue', body);
    // A compiler may refuse a loop with no way out.
    if (loop.exits.length === 0 && !someInstruction(loop.regions[0], ({ op }) => op === Op.Return))
      body.unshift(ifStatement(literal('false'), [{ kind: 'break' }]));

    const condition = conditionOf(body[0]);
    let step = asStep(continuing[0], firstLocal);
    if (condition === undefined || continuing.length > (step === undefined ? 0 : 1)) {
      this.add({ kind: 'loop', body, continuing });
      return;
    }
    body.shift();
    const { statements } = this.cursor;
    const isOwn = (this.lifetimes.get(statements.at(-1)) ?? Infinity) <= this.bindings.variables.endOf(loop);
    if (step === undefined && isOwn && continuesOnlyAtEnd(loop)) {
      step = asStep(body.at(-1), firstLocal);
      if (step !== undefined) body.pop();
    }
    const start = isOwn && step !== undefined ? (statements.pop() as Local) : undefined;
    this.add({ kind: 'for', start, condition, step, body });
  }
}

/** Whether the operands of its operator may change places. */
export function commutes(op: OpInfo): boolean {
  return op.commutative || op === Op.FScale || op === Op.MatScale;
}

/** What keeps a loop going, if its first statement does nothing but test that. */
export function conditionOf(first: Statement | undefined): Expression | undefined {
  const isTest = first?.kind === 'if' && first.body[0]?.kind === 'break' && first.otherwise.length === 0;
  return isTest ? not(first.condition) : undefined;
}

/** The statement, if it can stand in the header of a loop whose own locals start at that serial. */
function asStep(statement: Statement | undefined, firstLocal: number): Update | undefined {
  const isVisible = (part: Expression | undefined): boolean =>
    part === undefined ||
    !contains(part, (node) => node.kind === 'name' && node.role === 'local' && node.serial >= firstLocal);
  if (statement?.kind === 'assignment')
    return isVisible(statement.place) && isVisible(statement.value) ? statement : undefined;
  return statement?.kind === 'call' && statement.callee.kind === 'name' && isVisible(statement) ? statement : undefined;
}

function continuesOnlyAtEnd({ regions: [body, continuing] }: Instruction): boolean {
  const jumps = continuing.join?.jumps;
  return jumps?.length === 1 && jumps[0] === body.last;
}
