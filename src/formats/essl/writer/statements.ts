/** The params and the body of one function. */
import { beyondEssl, hasWebgl1Limits } from '../../../ir/essl.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import type { Join } from '../../../ir/join.ts';
import type { Func } from '../../../ir/module.ts';
import * as Op from '../../../ir/ops/index.ts';
import { Effect } from '../../../ir/ops/op.ts';
import { BOOL, type Type, VOID } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import { someInstruction } from '../../../ir/walk.ts';
import { Bindings } from '../../structured/bindings.ts';
import { BodyBuilder, Cursor, type Initializer } from '../../structured/body.ts';
import { call, type Expression, literal, type Name } from '../../structured/expression.ts';
import type { Lengths } from '../../structured/nesting.ts';
import type { ParamVariable } from '../../structured/param-variables.ts';
import {
  type Assignment,
  blocksOf,
  dropFinal,
  type Local,
  type Parameter,
  returns,
  type Statement,
} from '../../structured/statement.ts';
import { keepUnconditional } from './conditionals.ts';
import type { Context } from './context.ts';
import { swizzle } from './expressions.ts';
import { lanesIn } from './idioms.ts';
import { Glsl } from './language.ts';
import { NO_PRECISION } from './levels.ts';
import { counterOf, demandsOf } from './limits.ts';
import { loopStatements } from './loops.ts';
import { Precisions } from './precision.ts';
import { shareVariables } from './sharing.ts';
import { BINARY_OPERATORS } from './spellings.ts';
import { Tidier } from './tidy.ts';
import { levelOfType } from './types.ts';

/** ANGLE takes a tree 256 deep, in which a statement and its block count as two, and an expression may take 60. */
const MAX_DEPTH = 96;

export class Body extends BodyBuilder {
  private readonly func: Func;
  private readonly cx: Context;
  private readonly glsl: Glsl;
  /** The variables that share with no other: those that something other than a plain assignment writes. */
  private readonly unshared = new Set<Expression>();

  constructor(func: Func, cx: Context) {
    const demands = demandsOf(func, cx);
    const bindings = new Bindings(func, cx.effects, cx.names.minify ? lengthsIn(cx) : undefined, demands);
    for (const inst of bindings.variables.order) if (inst.op === Op.Modf) bindings.bind(inst);
    keepUnconditional(bindings, cx.effects, cx.guards, demands.nested);
    const cursor = new Cursor(cx.names);
    const precisions = new Precisions(func, cx.levels, cx.signs, bindings, demands.nested);
    const glsl = new Glsl(cx, func, precisions, cursor, demands.nested);
    super(glsl, bindings, cursor, cx.symbols);
    this.func = func;
    this.cx = cx;
    this.glsl = glsl;
  }

  build(): { params: Parameter[]; body: Statement[] } {
    const { func, cx, glsl } = this;
    const params = func.params.map((param) => this.parameter(param));
    const statements = this.region(func.body);
    const body = [...glsl.prologue, ...statements];
    if (func.returnType === VOID) dropFinal('return', body);
    else if (!returns(body))
      body.push({ kind: 'return', value: glsl.result(cx.module.constants.undef(func.returnType)) });
    for (const inst of this.bindings.variables.order)
      if (inst.op === Op.Variable) this.unshared.add(this.symbols.get(inst) as Expression);
    if (depthOf(body) > MAX_DEPTH) beyondEssl(`statements that nest more than ${MAX_DEPTH} deep`);
    const shared = cx.names.minify ? shareVariables(params, body, this.unshared) : new Map();
    return { params, body: new Tidier(shared, glsl.arithmetic, glsl.places).block(body) };
  }

  protected override bind(value: Value, expression: Expression): void {
    const { glsl } = this;
    this.symbols.set(
      value,
      glsl.declare(value.name ?? 'v', value.type, glsl.isSigned(value), glsl.levelOf(value), expression),
    );
  }

  protected override value(inst: Instruction): void {
    if (inst.op === Op.Modf) this.modf(inst);
    else if (!this.symbols.has(inst)) super.value(inst);
  }

  protected override assign(place: Expression, value: Value, signed: boolean): void {
    this.glsl.assign(place, value.type, this.glsl.of(value, signed));
  }

  protected override store(store: Instruction): void {
    const [pointer, value] = store.operands;
    if (pointer.op === Op.Variable && !this.symbols.has(pointer)) {
      super.store(store);
      return;
    }
    const whole = this.glsl.of(pointer);
    const place = store.literals.length === 0 ? whole : swizzle(whole, lanesIn(store.literals[0]));
    this.glsl.places.set(place, this.cx.levels.ofPlace(pointer));
    this.assign(place, value, pointer.type.element.signed);
  }

  protected override declare(hint: string, { type, value }: Initializer, lastUse: number, valueType: Type): Name {
    const byParts = value !== undefined && this.glsl.goesByParts(valueType);
    const name = super.declare(hint, { type, value: byParts ? undefined : value }, lastUse, valueType);
    this.glsl.places.set(name, levelOfType(type as Expression));
    if (byParts) this.glsl.assign(name, valueType, value);
    return name;
  }

  protected override loop(loop: Instruction): void {
    const counter = counterOf(loop);
    const name = counter && this.variableNames.get(this.bindings.variables.of(counter) as ParamVariable);
    const [body, continuing] = loop.regions.map((region) => this.region(region));
    if (continuing.length > (counter === undefined ? 0 : 1) || (counter && this.symbols.get(counter) !== name))
      beyondEssl('the step of this loop');
    dropFinal('continue', body);
    const start = this.takeDeclaration(name, loop);
    const copyCount = (loop.regions[0].join as Join).params.filter((param) => this.bindings.isCopied(param)).length;
    const copies = body.slice(0, copyCount) as Local[];
    const needsNeighbours = someInstruction(
      loop.regions[0],
      (inst) => (this.cx.effects.of(inst) & Effect.Convergent) !== 0,
    );
    const flag = (hint: string): Expression => this.glsl.declare(hint, BOOL, false, NO_PRECISION, literal('true'));
    const parts = { start, copies, body, step: continuing[0] as Assignment | undefined, needsNeighbours };
    for (const statement of loopStatements(parts, hasWebgl1Limits(this.cx.module), flag)) this.add(statement);
    for (const copy of copies) this.unshared.add(copy.name);
    if (name !== undefined) this.unshared.add(name);
  }

  /** The declaration of a counter that only the loop needs, out of the statements before it. */
  private takeDeclaration(counter: Expression | undefined, loop: Instruction): Local | undefined {
    const { statements } = this.cursor;
    const at = statements.findLastIndex((statement) => statement.kind === 'var' && statement.name === counter);
    if (at < 0 || (this.lifetimes.get(statements[at]) as number) > this.bindings.variables.endOf(loop))
      return undefined;
    const canMove = at === statements.length - 1 || (statements[at] as Local).value?.isStatic;
    const isOwn = this.bindings.variables.of(counterOf(loop) as Value)?.params.length === 1;
    return canMove && isOwn ? (statements.splice(at, 1)[0] as Local) : undefined;
  }

  private parameter(param: Value): Parameter {
    const { names, types, levels } = this.cx;
    const { type } = param;
    const name = names.declare('local', param.name ?? 'p');
    this.symbols.set(param, name);
    if (type.kind !== 'pointer')
      return { attributes: [], name, type: types.at(this.glsl.levelOf(param), type, this.glsl.isSigned(param)) };
    this.unshared.add(name);
    const attributes = type.mode === 'handle' ? [] : [{ name: 'inout', args: [] }];
    return { attributes, name, type: types.at(levels.ofPlace(param), type.element) };
  }

  /** Its only users take its two parts. */
  private modf(inst: Instruction): void {
    const { glsl } = this;
    const [source] = inst.operands;
    const level = this.cx.levels.ceiling;
    const whole = glsl.declare('whole', source.type, false, level, undefined);
    const fraction = glsl.declare('fraction', source.type, false, level, call('modf', [glsl.of(source), whole]));
    this.unshared.add(whole);
    for (const user of inst.users()) this.symbols.set(user, user.literals[0] === 0 ? fraction : whole);
  }
}

function depthOf(statements: readonly Statement[]): number {
  let deepest = 0;
  for (const statement of statements)
    for (const block of blocksOf(statement)) deepest = Math.max(deepest, 1 + depthOf(block));
  return deepest;
}

function lengthsIn({ types, symbols }: Context): Lengths {
  return {
    ofLet: 'a=;'.length + 3,
    ofVariable(variable) {
      const symbol = symbols.get(variable);
      return symbol?.kind === 'name' && symbol.text !== '' ? symbol.text.length : 1;
    },
    ofMember: (struct, index) => 1 + (types.isExposed(struct) ? (struct.members[index].name as string).length : 1),
    isOperator: (op) => BINARY_OPERATORS.has(op) || op === Op.FNeg,
  };
}
