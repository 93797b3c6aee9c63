/** Declarations of all but functions, at any level. */
import type { Precision } from '../../../ir/essl.ts';
import type { Mode, Type } from '../../../ir/types.ts';
import { fail } from '../../source/fault.ts';
import { holdsSampler, precisionClassOf, typeName } from '../types.ts';
import type { Context } from './context.ts';
import { mention, parseArraySuffix, parseAssignment } from './expressions.ts';
import { makeInvariant, modeOf, parseBlock, redeclareBuiltIn, setDefaults, stageDecorations } from './interface.ts';
import type { Token } from './lexer.ts';
import { isValue } from './operators.ts';
import { allowOnly, parseQualifiers, type Qualifiers } from './qualifiers.ts';
import { checkSize } from './sizes.ts';
import { checkComplete, parseNamedType, parseType, precisionFor } from './specifiers.ts';
import { type Expression, HAS_EFFECTS, node, type Statement, Trait, Variable } from './tree.ts';

/** What the names of one declaration share. */
export interface Head {
  readonly qualifiers: Qualifiers;
  readonly type: Type;
  readonly precision: Precision | undefined;
}

/** Up to the first name. A declaration that has no type is read whole, and gives nothing. */
export function parseHead(cx: Context): Head | undefined {
  const first = cx.token;
  if (cx.accept('precision')) parseDefaultPrecision(cx);
  else {
    const qualifiers = parseQualifiers(cx);
    const isQualified = cx.token !== first;
    const isName = isQualified && cx.isIdentifier(cx.token) && cx.lookUp(cx.token.text)?.kind !== 'type';
    if (isQualified && cx.sees(';')) setDefaults(cx, qualifiers);
    else if (isName && cx.peek().text === '{') parseBlock(cx, qualifiers);
    else if (isName && cx.peek().text === ';') makeInvariant(cx, qualifiers);
    else {
      const type = parseType(cx);
      return { qualifiers, type, precision: precisionFor(cx, qualifiers, type) };
    }
  }
  cx.expect(';');
  return undefined;
}

function parseDefaultPrecision(cx: Context): void {
  const qualifiers = parseQualifiers(cx);
  allowOnly(qualifiers, 'a precision', undefined);
  const precision = qualifiers.precision ?? cx.unexpected('a precision');
  const { at } = cx.token;
  const type = parseNamedType(cx);
  if (precisionClassOf(type) !== type) fail(at, `${typeName(type)} has no default precision`);
  cx.scope.precisions = new Map(cx.scope.precisions).set(type, precision);
}

/** The names after a head, and the semicolon. */
export function parseDeclarators(cx: Context, head: Head, out: Statement[]): void {
  const { qualifiers } = head;
  const mode = cx.isGlobal ? modeOf(cx, qualifiers) : 'function';
  if (/^gl_(FragDepth|C(lip|ull)Distance)$/.test(cx.token.text)) redeclareBuiltIn(cx, qualifiers, head.type, mode);
  else if (!cx.sees(';') && !cx.sees(',')) parseDeclarator(cx, head, mode, out);
  else {
    if (mode === 'function') allowOnly(qualifiers, 'a local', /^const$/);
    if (head.type.isRuntimeArray) fail(qualifiers.at, 'this array needs a size');
  }
  while (cx.accept(',')) {
    if (qualifiers.layout?.has('location')) fail(cx.token.at, 'a location is for one variable');
    parseDeclarator(cx, head, mode, out);
  }
  cx.expect(';');
}

export function parseDeclarator(cx: Context, head: Head, mode: Mode, out: Statement[]): void {
  const { qualifiers, precision } = head;
  if (mode === 'function') allowOnly(qualifiers, 'a local', /^const$/);
  const name = cx.newName();
  let type = parseArraySuffix(cx, head.type);
  const value = cx.accept('=') ? parseAssignment(cx) : undefined;
  if (type.isRuntimeArray && value?.type.kind === 'array' && value.type.element === type.element) type = value.type;
  checkComplete(name, type);
  checkSize(name.at, type, mode);
  if (mode !== 'handle' && holdsSampler(type)) fail(name.at, 'only a uniform or a parameter can hold a sampler');
  if (value !== undefined) checkInitializer(cx, name, type, mode, value);

  if (qualifiers.words[0] === 'const') {
    if (value?.kind !== 'constant') fail(name.at, `the constant ${name} needs a constant initializer`);
    cx.declare(name, cx.constant(type, value.detail, precision));
    return;
  }
  const isExternal = mode === 'private' && cx.options.externals?.has(name.text) === true;
  const variable = new Variable(name.text, type, precision, isExternal ? 'out' : mode);
  cx.declare(name, mention(variable));
  if (mode === 'function') {
    out.push({ kind: 'declare', variable, value });
    return;
  }
  if (mode === 'in' || mode === 'out') variable.decorations = stageDecorations(cx, name, type, mode, qualifiers);
  cx.globals.push(variable);
  if (isExternal || (mode !== 'private' && mode !== 'out')) return;
  variable.initial = value?.kind === 'constant' ? value.detail : cx.constants.zero(type);
  if (value !== undefined && value.kind !== 'constant') out.push({ kind: 'evaluate', value: setting(variable, value) });
}

/** The assignment that an initializer comes to. */
export function setting(variable: Variable, value: Expression): Expression {
  variable.needsMemory = true;
  return node('assign', { operator: '=' }, variable.type, variable.precision, [mention(variable), value], HAS_EFFECTS);
}

function checkInitializer(cx: Context, name: Token, type: Type, mode: Mode, value: Expression): void {
  if (mode !== 'function' && mode !== 'private') fail(name.at, `${name} cannot have an initializer`);
  if (type !== value.type)
    fail(name.at, `${name} is ${typeName(type)}, but its initializer is ${typeName(value.type)}`);
  if (!isValue(cx, type)) cx.needs300(name.at, 'initializing an array');
  // For the sake of old pages, browsers let a global of version 100 start from uniforms and other globals.
  if (mode === 'private' && value.traits & (cx.version === 100 ? Trait.Late : Trait.Late | Trait.Dynamic))
    fail(name.at, `the initializer of the global ${name} must be constant`);
}
