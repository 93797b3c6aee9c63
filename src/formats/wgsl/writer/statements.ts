/** The body of one function: what `BodyBuilder` leaves to the language. */
import { SIGNED } from '../../../analysis/signs.ts';
import { constantIndex, isConstant } from '../../../ir/constants.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import type { Func } from '../../../ir/module.ts';
import * as Op from '../../../ir/ops/index.ts';
import { type Type, VOID } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import { Semantics, unsupported } from '../../../ir/wgsl.ts';
import { Bindings } from '../../structured/bindings.ts';
import { BodyBuilder, Cursor, type Initializer, type Language } from '../../structured/body.ts';
import { call, type Expression } from '../../structured/expression.ts';
import type { Lengths } from '../../structured/nesting.ts';
import { dropFinal, elseIf, returns, type Statement } from '../../structured/statement.ts';
import { BARRIERS } from '../functions.ts';
import type { Context } from './context.ts';
import { Expressions } from './expressions.ts';
import { operation } from './operations.ts';
import { SPELLINGS } from './spellings.ts';
import { isWrapper } from './types.ts';

/** The specification promises 127 levels of braces. Dawn counts a statement and its block as two. */
const MAX_DEPTH = 62;

export function bodyOf(cx: Context, func: Func): Statement[] {
  const bindings = new Bindings(func, cx.effects, cx.names.minify ? lengthsIn(cx) : undefined);
  const cursor = new Cursor(cx.names);
  const language = new Wgsl(cx, func, bindings, cursor);
  const body = new BodyBuilder(language, bindings, cursor, cx.symbols).region(func.body);
  if (func.returnType === VOID) dropFinal('return', body);
  else if (!returns(body)) body.push({ kind: 'return', value: language.result(cx.constants.undef(func.returnType)) });
  if (depthOf(body) > MAX_DEPTH) unsupported(`statements that nest more than ${MAX_DEPTH} deep`);
  return body;
}

class Wgsl extends Expressions implements Language {
  private readonly func: Func;

  constructor(cx: Context, func: Func, bindings: Bindings, cursor: Cursor) {
    super(cx, operation, bindings, cursor);
    this.func = func;
  }

  effect(inst: Instruction): Statement[] {
    const { op } = inst;
    if (op === Op.ControlBarrier) return barriers(constantIndex(inst.operands[2]) ?? 0);
    const value = this.operation(inst);
    const mayStandAlone = inst.type === VOID || op === Op.Call || (Op.ATOMICS.has(op) && op !== Op.AtomicLoad);
    return [mayStandAlone && value.kind === 'call' ? value : { kind: 'ignore', value }];
  }

  result(value: Value): Expression {
    const { signs, constants } = this.cx;
    if (!isWrapper(value.type)) return this.of(value, signs.ofResult(this.func) === SIGNED);
    if (isConstant(value)) return this.of(constants.part(value, 0), value.type.part(0).signed);
    return this.operand(value as Instruction, 0);
  }

  /** In a loop there always is a value: without it, Chromium leaves a variable as the last iteration did. */
  initializer(type: Type, signed: boolean, value: Value | undefined, isInLoop: boolean): Initializer {
    const zero = this.cx.constants.zero(type);
    const isImplied = value === undefined || (!type.isScalar && (value.op === Op.Undef || value === zero));
    if (isImplied && !isInLoop) return { type: this.cx.types.of(type, signed), value: undefined };
    return { type: undefined, value: this.of(value ?? zero, signed, 'default') };
  }
}

function barriers(semantics: number): Statement[] {
  const names = [...BARRIERS].filter(([, own]) => own & semantics & ~Semantics.AcquireRelease).map(([name]) => name);
  return (names.length > 0 ? names : ['workgroupBarrier']).map((name) => call(name, [], false));
}

function lengthsIn({ host }: Context): Lengths {
  return {
    ofLet: 'let a=;'.length,
    ofVariable: (variable) => host.lengthOf(variable),
    ofMember: (struct, index) => (isWrapper(struct) ? 0 : 1 + host.lengthOf(struct, index)),
    isOperator: (op) => SPELLINGS.get(op)?.form === 'unary' || SPELLINGS.get(op)?.form === 'binary',
  };
}

function depthOf(statements: readonly Statement[]): number {
  let deepest = 0;
  for (const statement of statements) deepest = Math.max(deepest, depthWithin(statement));
  return deepest;
}

function depthWithin(node: Statement): number {
  switch (node.kind) {
    case 'if':
      // An `else if` is one more statement, but no more blocks.
      return Math.max(1 + depthOf(node.body), depthOf(node.otherwise) + (elseIf(node) ? 0.5 : 1));
    case 'switch':
      return 2 + node.cases.reduce((deepest, { body }) => Math.max(deepest, depthOf(body)), 0);
    case 'loop':
      return 1 + Math.max(depthOf(node.body), node.continuing.length > 0 ? 1 + depthOf(node.continuing) : 0);
    case 'for':
      return 1 + depthOf(node.body);
    default:
      return 0;
  }
}
