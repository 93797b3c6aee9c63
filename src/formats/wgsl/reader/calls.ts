/** Sends a call to what its name stands for: a user's function, a constructor or a built-in function. */

import { fail, undeclared } from '../../source/fault.ts';
import { BUILTIN_FUNCTIONS } from '../functions.ts';
import { passedAs, viewBuffer } from './buffer-views.ts';
import { callBuiltin } from './builtin-calls.ts';
import { bitcast, construct, constructArray, constructShape } from './constructors.ts';
import { Callable, type Context } from './context.ts';
import { callOnMemory } from './memory-calls.ts';
import { Operand } from './operand.ts';
import type { Call } from './syntax.ts';
import { callOnTexture } from './texture-calls.ts';
import { predeclaredType, resolveType, SHAPES, templateOf } from './type-names.ts';
import { VOID } from './types.ts';

export function call(cx: Context, node: Call, isUsed: boolean): Operand {
  const { callee, at } = node;
  const meaning = cx.lookUp(callee);
  if (meaning instanceof Operand) fail(at, `'${callee.name}' is not a function`);
  let result: Operand;
  let mustUse: boolean;
  if (meaning instanceof Callable) {
    result = callFunction(cx, meaning, node);
    mustUse = meaning.mustUse;
  } else {
    const args: Operand[] = [];
    for (let i = 0; i < node.args.length; i++) args.push(cx.evaluate(node.args[i]));
    result = meaning === undefined ? callPredeclared(cx, node, args) : construct(cx.emitter, meaning, args, at);
    mustUse = result.type !== VOID && (meaning !== undefined || !callee.name.startsWith('atomic'));
  }
  if (mustUse && !isUsed) fail(at, `the result of '${callee.name}' must be used`);
  return result;
}

function callFunction(cx: Context, { func, params, result, isEntryPoint, memory }: Callable, node: Call): Operand {
  const { at, args } = node;
  const caller = cx.needFunction(at, `the function '${func.name}'`);
  if (isEntryPoint) fail(at, `the entry point '${func.name}' cannot be called`);
  if (args.length !== params.length) fail(at, `'${func.name}' takes ${params.length} arguments, not ${args.length}`);
  const values = args.map((arg, index) => passedAs(cx, cx.evaluate(arg), params[index], arg.at).value);
  caller.memory.addCall(func, memory, values, node);
  return new Operand(result, cx.emitter.builder.call(func, values));
}

function callPredeclared(cx: Context, { callee, at }: Call, args: readonly Operand[]): Operand {
  const { emitter } = cx;
  const { name } = callee;
  if (name === 'bitcast') return bitcast(emitter, resolveType(cx, templateOf(callee, 1)[0]), args, at);
  if (name === 'bufferView' || name === 'bufferArrayView')
    return viewBuffer(cx, name, resolveType(cx, templateOf(callee, 1)[0]), args, at);
  if (callee.template.length === 0) {
    const builtin = BUILTIN_FUNCTIONS.get(name);
    if (builtin !== undefined) return callBuiltin(cx, builtin, args, at);
    const shape = SHAPES.get(name);
    if (shape !== undefined) return constructShape(emitter, shape, args, at);
    if (name === 'array') return constructArray(emitter, args, at);
    const result = callOnTexture(cx, name, args, at) ?? callOnMemory(cx, name, args, at);
    if (result !== undefined) return result;
  }
  return construct(emitter, predeclaredType(cx, callee) ?? undeclared(at, name), args, at);
}
