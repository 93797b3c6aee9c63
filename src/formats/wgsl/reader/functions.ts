/** A user's function: its signature, then its body. */

import { NONE } from '../../../ir/decorations.ts';
import { MAX_WGSL_PARAMS } from '../../../ir/limits.ts';
import { Func } from '../../../ir/module.ts';
import * as Op from '../../../ir/ops/index.ts';
import type { Value } from '../../../ir/value.ts';
import { fail } from '../../source/fault.ts';
import { STAGES } from '../interface.ts';
import { Callable, type Context } from './context.ts';
import { StageInterface } from './entry-points.ts';
import { Operand } from './operand.ts';
import { allowAttributes, findAttribute } from './parse-attributes.ts';
import { IO_ATTRIBUTES } from './slots.ts';
import { BodyReader } from './statements.ts';
import type { Declaration, Fn, Name } from './syntax.ts';
import { resolveType } from './type-names.ts';
import { type Type, VOID } from './types.ts';

/** Gives the inputs and outputs too, if it is an entry point. */
export function declareFunction(cx: Context, node: Fn): [Callable, StageInterface | undefined] {
  const { emitter, module } = cx;
  const stage = node.attributes.find(({ name }) => STAGES.has(name))?.name;
  const callable = signatureOf(cx, node, stage);
  const { func, params, result } = callable;
  const io = stage === undefined ? undefined : new StageInterface(cx, node, stage, result);

  cx.callable = callable;
  emitter.enter(func.body);
  for (const [index, param] of node.params.entries()) {
    emitter.locate(param.at);
    const value = io?.input(param, params[index]) ?? func.entry.addParam(params[index].ir);
    value.name = param.name;
    cx.locals.set(param, { operand: new Operand(params[index], value), skippedIn: undefined });
  }
  const emitReturn = (value: Value | undefined): void => {
    if (io === undefined) emitter.builder.emit(Op.Return, value === undefined ? NONE : [value]);
    else io.output(value);
  };
  new BodyReader(cx, callable, emitReturn).read(node.body, node.at);

  module.functions.push(func);
  cx.leaveDeclaration();
  return [callable, io];
}

function signatureOf(cx: Context, node: Fn, stage: string | undefined): Callable {
  const { at, name, attributes } = node;
  const isEntryPoint = stage !== undefined;
  if (isEntryPoint)
    allowAttributes(
      attributes,
      [stage, 'workgroup_size', 'subgroup_size', 'diagnostic', 'must_use'],
      `a ${stage} shader`,
    );
  else allowAttributes(attributes, ['diagnostic', 'must_use'], 'a function that is not an entry point');
  if (node.params.length > MAX_WGSL_PARAMS)
    fail(at, `'${name}' has more parameters than the limit of ${MAX_WGSL_PARAMS}`);

  const typeOf = (holder: Declaration): Type => {
    allowAttributes(holder.attributes, isEntryPoint ? IO_ATTRIBUTES : NONE, 'this parameter or result');
    const type = resolveType(cx, holder.type as Name);
    if (
      type.isConstructible ||
      (holder !== node.result && (type.kind === 'pointer' || type.isHandle || type.kind === 'binding_array'))
    )
      return type;
    fail(holder.at, `a function cannot ${holder === node.result ? 'return' : 'take'} ${type}`);
  };
  const params = node.params.map(typeOf);
  const result = node.result === undefined ? VOID : typeOf(node.result);
  const callable = new Callable(new Func(name, (isEntryPoint ? VOID : result).ir), params, result);
  // WGSL cuts a buffer to a size only in a call.
  if (params.some(({ kind, element }) => kind === 'pointer' && element.kind === 'buffer' && element.ir.count > 0))
    callable.func.hint = 'dont_inline';
  callable.isEntryPoint = isEntryPoint;
  callable.mustUse = findAttribute(attributes, 'must_use') !== undefined;
  if (callable.mustUse && result === VOID) fail(at, '@must_use needs a result');
  return callable;
}
