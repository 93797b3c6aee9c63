/** All that a shader declares outside its functions' bodies. */
import { SIGNED } from '../../../analysis/signs.ts';
import { type DecorationKind, decorationNumber, findDecoration, hasDecoration } from '../../../ir/decorations.ts';
import { Essl } from '../../../ir/essl.ts';
import { groupBy } from '../../../ir/groups.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import type { Func } from '../../../ir/module.ts';
import { binary, type Expression, literal, type Name, word } from '../../structured/expression.ts';
import type { Attribute, Declaration, FunctionDeclaration, Global } from '../../structured/statement.ts';
import { holds } from '../types.ts';
import type { Context } from './context.ts';
import { NO_INSTANCE } from './expressions.ts';
import { initialValue } from './literals.ts';
import { Body } from './statements.ts';
import { type Block, dissect, isBlock, layout } from './types.ts';

/** In the order that the grammar wants. */
const QUALIFIERS: readonly (readonly [DecorationKind, string])[] = [
  ['Invariant', 'invariant'],
  ['Flat', 'flat'],
  ['NoPerspective', 'noperspective'],
  ['Centroid', 'centroid'],
  ['Sample', 'sample'],
];

export function declarationsOf(cx: Context): Declaration[] {
  const globals = cx.module.variables().flatMap((variable) => declareGlobal(variable, cx) ?? []);
  const functions = cx.module.functions.map((func) => declareFunction(func, cx));
  return [...cx.types.declarations, ...(cx.names.minify ? likeWithLike(globals, cx) : globals), ...functions];
}

function declareGlobal(variable: Instruction, cx: Context): Global | undefined {
  const { mode, element } = variable.type;
  if (mode === 'ubo') return declareBlock(variable, cx);
  if (mode === 'private' && !variable.hasUses()) return undefined;
  const { names, types, levels } = cx;
  const isTable = cx.effects.isTable(variable) && (cx.version === 300 || !holds(element, 'array'));
  const name =
    mode === 'private'
      ? names.declare('global', variable.name ?? 'table', isTable)
      : names.given(variable.name as string);
  cx.symbols.set(variable, name);
  const attributes = qualifiersOf(variable, cx);
  if (name.text.startsWith('gl_') && !hasDecoration(variable, Essl.Redeclared))
    return attributes.some(({ name }) => name === 'invariant')
      ? { kind: 'global', attributes: [], keyword: word('invariant'), name, type: undefined, value: undefined }
      : undefined;
  const value = mode === 'private' ? initialValue(variable.operands[0], element.signed, cx) : undefined;
  const keyword = word(isTable && value !== undefined ? 'const' : storageOf(variable, cx));
  return { kind: 'global', attributes, keyword, name, type: types.at(levels.ofPlace(variable), element), value };
}

function storageOf({ type: { mode } }: Instruction, { version, stage }: Context): string {
  if (mode === 'private') return '';
  if (mode === 'handle') return 'uniform';
  if (version === 300) return mode;
  return mode === 'in' && stage === 'Vertex' ? 'attribute' : 'varying';
}

function qualifiersOf(variable: Instruction, { module }: Context): Attribute[] {
  const settings: Expression[] = [];
  for (const [kind, key] of [
    ['Location', 'location'],
    ['Index', 'index'],
  ] as const) {
    const number = decorationNumber(variable, kind);
    if (number !== undefined) settings.push(binary(literal(key), '=', literal(number)));
  }
  const other = findDecoration(variable, Essl.Layout);
  if (other !== undefined) settings.push(literal(other.args[0] as string));
  const allAreInvariant =
    variable.type.mode === 'out' &&
    module.entryPoints[0].decorations.some(
      ({ kind, args }) => kind === Essl.Pragma && /invariant/.test(args[0] as string),
    );
  const present = QUALIFIERS.filter(
    ([kind]) => hasDecoration(variable, kind) && !(kind === 'Invariant' && allAreInvariant),
  );
  return [...present.map(([, name]) => ({ name, args: [] })), ...(settings.length > 0 ? [layout(settings)] : [])];
}

function declareBlock(variable: Instruction, { names, types, symbols }: Context): Block {
  const { element } = variable.type;
  const struct = types.struct(element.kind === 'array' ? element.element : element);
  const hasInstance = variable.name !== undefined;
  const name: Name = hasInstance ? names.declare('global', variable.name as string) : struct.name;
  if (!hasInstance) for (const member of struct.members) names.given(member.name);
  symbols.set(variable, hasInstance ? name : NO_INSTANCE);
  // WebGL has no other layout than std140, so none is named.
  return {
    kind: 'global',
    attributes: [],
    keyword: word('uniform'),
    name,
    type: types.of(element),
    value: undefined,
    struct,
    hasInstance,
  };
}

/** Brings together what one declaration can hold. Drivers number attributes, outputs and blocks by their order. */
function likeWithLike(globals: readonly Global[], { stage }: Context): Global[] {
  const ordered = stage === 'Vertex' ? ['attribute', 'in'] : ['out'];
  const byKeyword = groupBy(globals, ({ keyword }) => keyword.text);
  const keyOf = (global: Global): string => {
    const { keyword, type, attributes } = global;
    if (type === undefined || ordered.includes(keyword.text) || isBlock(global)) return '';
    const { precision, element } = dissect(type);
    return `${attributes.map(({ name }) => name)} ${precision} ${element}`;
  };
  return [...byKeyword.values()].flatMap((group) => [...groupBy(group, keyOf).values()].flat());
}

function declareFunction(func: Func, cx: Context): FunctionDeclaration {
  const { names, types, levels, signs } = cx;
  const isMain = func === cx.module.entryPoints[0].func;
  const name = isMain ? names.given('main') : names.declare('global', func.name ?? 'f');
  cx.functions.set(func, name);
  const result = {
    attributes: [],
    type: types.at(levels.needed(func), func.returnType, signs.ofResult(func) === SIGNED),
  };
  return { kind: 'function', attributes: [], name, result, ...new Body(func, cx).build() };
}
