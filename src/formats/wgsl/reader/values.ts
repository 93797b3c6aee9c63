/** The parts that declarations of values share, at module scope and in functions. */
import { isInstruction } from '../../../ir/instruction.ts';
import { fail } from '../../source/fault.ts';
import type { Context } from './context.ts';
import { evaluate, evaluateAs } from './expressions.ts';
import { type Operand, Phase } from './operand.ts';
import type { Declaration } from './syntax.ts';
import { resolveType } from './type-names.ts';
import type { Type } from './types.ts';

const EXPRESSIONS = ['a const-expression', 'an override-expression'];

/** The type of a declaration and its initializer, which must be known by `phase`. Only a `const` stays abstract. */
export function typeAndValue(
  cx: Context,
  node: Declaration,
  phase: Phase,
): { type: Type; initial: Operand | undefined } {
  const { initializer, kind, name } = node;
  const declared = node.type && resolveType(cx, node.type);
  if (initializer === undefined) return { type: declared as Type, initial: undefined };
  let operand = declared === undefined ? evaluate(cx, initializer) : evaluateAs(cx, initializer, declared);
  if (kind !== 'const') operand = cx.emitter.concretize(operand, initializer.at);
  if (operand.type.kind === 'binding_array') fail(initializer.at, `'${name}' cannot hold ${operand.type}`);
  if (operand.phase > phase) fail(initializer.at, `the value of '${name}' must be ${EXPRESSIONS[phase]}`);
  if (kind === 'let' && isInstruction(operand.value) && operand.value.region !== cx.module.globals)
    operand.value.name ??= name;
  return { type: operand.type, initial: operand };
}

export function constantValue(cx: Context, node: Declaration): Operand {
  return typeAndValue(cx, node, Phase.Const).initial as Operand;
}
