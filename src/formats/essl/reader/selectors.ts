/** `a[i]`, `a.b` and `a.length()`. */
import { hasDecoration } from '../../../ir/decorations.ts';
import { Essl, type Precision, precisionOf } from '../../../ir/essl.ts';
import { type Type, vectorOf } from '../../../ir/types.ts';
import { fail } from '../../source/fault.ts';
import { baseOf, INT, typeName } from '../types.ts';
import type { Context } from './context.ts';
import type { Token } from './lexer.ts';
import { type Expression, node, rootOf, Trait } from './tree.ts';

export function isBlock(type: Type): boolean {
  return hasDecoration(baseOf(type), 'Block');
}

/** The value of a constant integer. */
export function integerOf(expression: Expression): number | undefined {
  if (expression.kind !== 'constant' || expression.type.kind !== 'int') return undefined;
  return expression.type === INT ? expression.detail.number | 0 : expression.detail.number;
}

export function element(cx: Context, at: number, base: Expression, index: Expression): Expression {
  const { type, precision } = base;
  if (!type.isComposite || type.kind === 'struct') fail(at, `${typeName(type)} cannot be indexed`);
  if (index.type.kind !== 'int') fail(at, `an index is an integer, not ${typeName(index.type)}`);
  let last = index;
  while (last.kind === 'sequence') last = last.args[1];
  const known = integerOf(last);
  if (known !== undefined && (known < 0 || known >= type.count))
    fail(at, `the index ${known} is outside ${typeName(type)}`);
  if (known !== undefined && last === index) return knownPart(cx, base, known, precision);

  const root = rootOf(base);
  const isOutput = cx.isFragment && base.kind === 'variable' && type.kind === 'array' && root?.mode === 'out';
  const isOwnOutput = isOutput && !root.name.startsWith('gl_') && !cx.options.externals?.has(root.name);
  if (cx.version === 300 && (isOwnOutput || type.element.isHandle || isBlock(type)))
    fail(at, 'an array of samplers, blocks or fragment outputs takes only a constant index');
  const isUniformOfVertex = !cx.isFragment && base.kind === 'variable' && root?.mode === 'handle';
  if (index.traits & Trait.Dynamic && !isUniformOfVertex)
    cx.exceedWebgl1(at, 'an index may be made only of constants and the indices of loops');
  if (root !== undefined) root.needsMemory = true;
  return node('part', undefined, type.element, precision, [base, index], Trait.Guarded);
}

export function knownPart(cx: Context, base: Expression, index: number, precision: Precision | undefined): Expression {
  const type = base.type.part(index);
  if (base.kind === 'constant') return cx.constant(type, cx.constants.part(base.detail, index), precision);
  return node('part', undefined, type, precision, [base, cx.constant(INT, cx.constants.i32(index))]);
}

export function field(cx: Context, base: Expression, name: Token): Expression {
  const { type, precision } = base;
  if (type.kind !== 'vector') {
    const index = type.members.findIndex((member) => member.name === name.text);
    if (index < 0) fail(name.at, `${typeName(type)} has no member ${name}`);
    return knownPart(cx, base, index, precisionOf(type.members[index]));
  }
  const { text } = name;
  const letters = 'xyzw'.includes(text[0]) ? 'xyzw' : 'rgba'.includes(text[0]) ? 'rgba' : 'stpq';
  const lanes: number[] = [];
  for (let i = 0; i < text.length; i++) {
    const lane = letters.indexOf(text[i]);
    if (i > 3 || lane < 0 || lane >= type.lanes) fail(name.at, `${name} is not a swizzle of ${typeName(type)}`);
    lanes.push(lane);
  }
  const result = vectorOf(type.scalar, lanes.length);
  const folded = cx.fold(result, precision, [base], (emit, [vector]) => emit.swizzle(vector, lanes));
  return folded ?? node('swizzle', lanes, result, precision, [base]);
}

export function lengthOf(cx: Context, base: Expression, name: Token): Expression {
  cx.needs300(name.at, 'a method');
  if (name.text !== 'length' || base.type.kind !== 'array')
    fail(name.at, `${typeName(base.type)} has no method ${name}`);
  // What the shader does not size has the device's size.
  if (base.kind === 'variable' && base.detail.name.startsWith('gl_') && !hasDecoration(base.detail, Essl.Redeclared))
    cx.dependOnDevice(base.detail.name, name.at);
  const length = cx.constant(INT, cx.constants.i32(base.type.count));
  return base.traits & Trait.Changes ? node('sequence', undefined, INT, undefined, [base, length]) : length;
}
