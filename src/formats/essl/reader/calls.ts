import type { Constant } from '../../../ir/constants.ts';
import { fail, Lack, undeclared } from '../../source/fault.ts';
import { isBuiltInFunction, overloadsOf } from './builtin-functions.ts';
import type { Context } from './context.ts';
import type { Token } from './lexer.ts';
import { checkWritable, typeList } from './operators.ts';
import { isAvailable, type Overload, takes } from './overloads.ts';
import { type Expression, HAS_EFFECTS, highestPrecision, node, type Parameter, rootOf, Trait } from './tree.ts';

/** Every device takes these offsets, in texels. */
const [LEAST_OFFSET, GREATEST_OFFSET] = [-8, 7];

export function call(cx: Context, name: Token, args: readonly Expression[]): Expression {
  const meaning = cx.lookUp(name.text);
  if (meaning !== undefined && meaning.kind !== 'functions') fail(name.at, `${name} is not a function`);
  const callee = meaning?.overloads.find((overload) => takes(overload, args));
  if (callee !== undefined) {
    checkOutputs(cx, name, callee.params, args);
    cx.func?.callees.set(callee, name.at);
    return node('call', callee, callee.result, callee.precision, args, HAS_EFFECTS);
  }
  const overload = overloadsOf(name.text).find((known) => takes(known, args) && isAvailable(known, cx));
  if (overload !== undefined) return builtInCall(cx, name, overload, args);
  if (meaning === undefined && !isBuiltInFunction(name.text)) undeclared(name.at, name.text);
  const isElsewhere = overloadsOf(name.text).some((known) => takes(known, args));
  const where = isElsewhere ? ` in a ${cx.options.stage.toLowerCase()} shader of version ${cx.version}` : '';
  // Other text could declare one more overload.
  throw new Lack(name.at, `no function ${name} takes ${typeList(args)}${where}`);
}

function checkOutputs(cx: Context, name: Token, params: readonly Parameter[], args: readonly Expression[]): boolean {
  const outputs = args.filter((_, index) => params[index].passing.endsWith('out'));
  for (const output of outputs) checkWritable(cx, name.at, output);
  return outputs.length > 0;
}

function builtInCall(cx: Context, name: Token, overload: Overload, args: readonly Expression[]): Expression {
  const { params, result, build, offset } = overload;
  cx.needsExtension(name.at, `${name}`, overload.extension);
  const precision = overload.precision === 'first' ? args[0].precision : (overload.precision ?? highestPrecision(args));
  if (!overload.isRunTime)
    return cx.fold(result, precision, args, build) ?? node('apply', { build }, result, precision, args);

  if (params[0].passing === 'reference' && (rootOf(args[0])?.mode !== 'in' || !isWhole(args[0])))
    fail(name.at, `${name} takes an input, or an element of one`);
  if (offset !== undefined) checkOffset(cx, name, args[offset]);
  const traits = checkOutputs(cx, name, params, args) ? HAS_EFFECTS : Trait.Guarded | Trait.Late;
  return node('apply', { build, params }, result, precision, args, traits);
}

function isWhole({ kind, args }: Expression): boolean {
  return kind === 'variable' || (kind === 'part' && args[0].type.kind !== 'struct' && isWhole(args[0]));
}

function checkOffset(cx: Context, name: Token, offset: Expression): void {
  if (offset.kind !== 'constant') fail(name.at, `the offset of ${name} must be constant`);
  const isUsual = ({ number }: Constant): boolean => (number | 0) >= LEAST_OFFSET && (number | 0) <= GREATEST_OFFSET;
  if (!offset.detail.parts.every(isUsual)) cx.dependOnDevice('gl_MaxProgramTexelOffset', name.at);
}
