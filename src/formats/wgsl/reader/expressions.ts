/** Checks an expression and emits its instructions, operands from left to right. */
import type { Constant } from '../../../ir/constants.ts';
import * as Op from '../../../ir/ops/index.ts';
import { fail, undeclared } from '../../source/fault.ts';
import { call } from './calls.ts';
import type { Context } from './context.ts';
import { readLiteral } from './literals.ts';
import { Operand, Phase } from './operand.ts';
import { binary, unary } from './operators.ts';
import { checkExpressionDepth } from './parse-expressions.ts';
import { addressOf, dereference, element, load, member } from './parts.ts';
import type { Binary, Expression, Name } from './syntax.ts';
import { BOOL, F16, type Type, VOID } from './types.ts';

/** The value of an expression: a reference is loaded from. */
export function evaluate(cx: Context, node: Expression): Operand {
  const operand = expression(cx, node);
  return operand.type.kind === 'reference' ? load(cx, operand, node.at) : operand;
}

export function evaluateAs(cx: Context, node: Expression, type: Type): Operand {
  return cx.emitter.convert(evaluate(cx, node), type, node.at);
}

export function expression(cx: Context, node: Expression): Operand {
  checkExpressionDepth(node.at, ++cx.expressionDepth);
  let result: Operand;
  switch (node.kind) {
    case 'name':
      result = named(cx, node);
      break;
    case 'literal':
      result = cx.literals.get(node.text) ?? literal(cx, node.text, node.at);
      break;
    case 'call':
      result = call(cx, node, true);
      if (result.type === VOID) fail(node.at, `'${node.callee.name}' returns no value`);
      break;
    case 'member':
      result = member(cx, expression(cx, node.base), node.name, node.at);
      break;
    case 'index':
      result = element(cx, expression(cx, node.base), evaluate(cx, node.index), node.at);
      break;
    case 'unary':
      if (node.operator === '&') result = addressOf(expression(cx, node.operand), node.at);
      else if (node.operator === '*') result = dereference(evaluate(cx, node.operand), node.at);
      else result = unary(cx.emitter, node.operator, evaluate(cx, node.operand), node.at);
      break;
    case 'binary':
      result =
        node.operator === '&&' || node.operator === '||'
          ? shortCircuit(cx, node)
          : binary(cx.emitter, node.operator, evaluate(cx, node.left), evaluate(cx, node.right), node.at);
  }
  cx.expressionDepth--;
  return result;
}

function literal(cx: Context, text: string, at: number): Operand {
  const operand = readLiteral(text, at, cx.module.constants);
  if (operand.type === F16) cx.needExtension('f16', at, text);
  cx.literals.set(text, operand);
  return operand;
}

function named(cx: Context, node: Name): Operand {
  const { at, name } = node;
  const meaning = cx.lookUp(node) ?? undeclared(at, name);
  if (!(meaning instanceof Operand)) fail(at, `'${name}' is not a value`);
  const { type } = meaning;
  if (type.kind !== 'reference' || node.local !== undefined) return meaning;
  if (cx.callable === undefined) fail(at, `the variable '${name}' cannot be used outside a function`);
  if (type.space === 'workgroup') cx.restrictTo(['compute'], at, `the workgroup variable '${name}'`);
  else if (type.space === 'storage' ? type.access !== 'read' : type.element.access?.includes('write'))
    cx.restrictTo(['fragment', 'compute'], at, `the writable resource '${name}'`);
  const { builder, constants } = cx.emitter;
  if (type.element.isHandle) return new Operand(type.element, builder.load(meaning.value));
  const isWrapped = meaning.value.type !== type.ir;
  return isWrapped ? new Operand(type, builder.access(meaning.value, [constants.i32(0)])) : meaning;
}

function shortCircuit(cx: Context, { at, operator, left: first, right: second }: Binary): Operand {
  const { emitter } = cx;
  const { builder, constants } = emitter;
  const decisive = constants.bool(operator === '||');
  const left = evaluateAs(cx, first, BOOL);
  const { region, isEvaluated } = emitter;
  if (left.value === decisive && left.phase !== Phase.Runtime) emitter.isEvaluated = false;
  // Outside a function nothing has effects, and nothing can branch.
  const construct = cx.callable && builder.if(left.value);
  const [evaluating, skipping] = (operator === '&&' ? construct?.regions : construct?.regions.toReversed()) ?? [region];
  emitter.enter(evaluating);
  const right = evaluateAs(cx, second, BOOL);
  emitter.isEvaluated = isEvaluated;
  emitter.begin(at, [left, right]);
  if (construct === undefined || evaluating.first === undefined) {
    construct?.remove();
    emitter.enter(region);
    const op = operator === '&&' ? Op.And : Op.Or;
    return emitter.result(BOOL, emitter.op(op, [left.value, right.value]));
  }
  builder.jump(construct.target, [right.value]);
  builder.atEnd(skipping).jump(construct.target, [decisive]);
  emitter.enter(region);
  return emitter.result(BOOL, construct.target.addParam(BOOL.ir));
}

export function checkAssertion(cx: Context, condition: Expression): void {
  const { value, phase } = evaluateAs(cx, condition, BOOL);
  if (phase !== Phase.Const) fail(condition.at, 'const_assert needs a const-expression');
  if ((value as Constant).bits === 0) fail(condition.at, 'this assertion is false');
}
