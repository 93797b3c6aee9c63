import { MAX_ESSL_DEPTH, MAX_ESSL_PARAMS } from '../../../ir/limits.ts';
import { VOID } from '../../../ir/types.ts';
import { fail, Lack } from '../../source/fault.ts';
import { baseOf, holds, holdsSampler, typeName } from '../types.ts';
import { overloadsOf } from './builtin-functions.ts';
import type { Context } from './context.ts';
import type { Head } from './declarations.ts';
import { mention, parseArraySuffix } from './expressions.ts';
import type { Token } from './lexer.ts';
import { isAvailable, type Overload, takes } from './overloads.ts';
import { allowOnly, parseQualifiers } from './qualifiers.ts';
import { checkSize } from './sizes.ts';
import { checkComplete, parseNamedType, precisionFor } from './specifiers.ts';
import { BodyParser } from './statements.ts';
import { type Passing, type UserFunction, Variable } from './tree.ts';

type Params = UserFunction['params'];

/** A prototype or a definition, from its name on. */
export function parseFunction(cx: Context, head: Head): void {
  const { type, qualifiers } = head;
  const name = cx.newName();
  allowOnly(qualifiers, 'a function', undefined);
  if (holdsSampler(type) || type.isRuntimeArray || (type !== VOID && baseOf(type) === VOID))
    fail(name.at, `a function cannot return ${typeName(type)}`);
  if (holds(type, 'array')) cx.needs300(name.at, 'returning an array');
  const names: (Token | undefined)[] = [];
  const params = parseParams(cx, names);
  const func = declareFunction(cx, name, head, params);
  if (cx.accept(';')) {
    if (func.hasPrototype && cx.version === 100) fail(name.at, `${name} already has a prototype`);
    func.hasPrototype = true;
    return;
  }
  if (!cx.sees('{')) cx.unexpected("'{' or ';'");
  if (func.body !== undefined) fail(name.at, `${name} already has a body`);
  if (params.length > MAX_ESSL_PARAMS)
    fail(name.at, `${name} has more parameters than the limit of ${MAX_ESSL_PARAMS}`);
  func.params = params;
  cx.func = func;
  cx.enterScope();
  for (const [index, param] of names.entries()) if (param) cx.declare(param, mention(params[index].variable));
  const parser = new BodyParser(cx, func);
  cx.depth++;
  func.body = parser.body();
  cx.depth--;
  cx.leaveScope();
  cx.func = undefined;
  if (type !== VOID && !parser.returnsValue) fail(name.at, `${name} returns no value`);
}

function parseParams(cx: Context, names: (Token | undefined)[]): Params {
  const params: Params[number][] = [];
  cx.expect('(');
  if (cx.sees('void') && cx.peek().text === ')') cx.take();
  if (cx.accept(')')) return params;
  do {
    const qualifiers = parseQualifiers(cx);
    allowOnly(qualifiers, 'a parameter', /^(const|(const )?in|out|inout)$/);
    const start = cx.token;
    const base = parseNamedType(cx);
    const name = cx.token.kind === 'name' ? cx.newName() : undefined;
    const type = parseArraySuffix(cx, base);
    checkComplete(name ?? start, type);
    checkSize(start.at, type, 'function');
    const written = qualifiers.words.find((word) => word.endsWith('out')) as Passing | undefined;
    if (written !== undefined && baseOf(type).isHandle) fail(start.at, `a sampler cannot be '${written}'`);
    const passing = written ?? (holdsSampler(type) ? 'reference' : 'in');
    const precision = precisionFor(cx, qualifiers, type);
    const variable = new Variable(name?.text ?? '', type, precision, holdsSampler(type) ? 'handle' : 'function');
    variable.isReadOnly ||= qualifiers.words[0] === 'const';
    names.push(name);
    params.push({ type, passing, precision, variable });
  } while (cx.accept(','));
  cx.expect(')');
  return params;
}

function declareFunction(cx: Context, name: Token, { type, precision }: Head, params: Params): UserFunction {
  const { text, at } = name;
  // Version 100 may add overloads to a built-in function.
  const clashes = (known: Overload): boolean =>
    cx.version === 100
      ? isAvailable(known, cx) && takes(known, params) && isOn(cx, known)
      : known.version !== 100 && isOn(cx, known) && isAvailable({ stage: known.stage }, cx);
  if (overloadsOf(text).some(clashes)) fail(at, `${name} is a built-in function`);
  if (text === 'main' && (type !== VOID || params.length > 0)) fail(at, "'main' takes nothing and returns nothing");

  let meaning = cx.lookUp(text);
  if (meaning?.kind !== 'functions') {
    meaning = { kind: 'functions', overloads: [] };
    cx.declare(name, meaning);
  }
  const earlier = meaning.overloads.find((overload) => takes(overload, params));
  if (earlier === undefined) {
    const func = {
      name: text,
      at,
      result: type,
      precision,
      params,
      hasPrototype: false,
      body: undefined,
      callees: new Map(),
    };
    meaning.overloads.push(func);
    cx.functions.push(func);
    return func;
  }
  const differs = ({ passing, variable }: Params[number], index: number): boolean =>
    passing !== params[index].passing || variable.isReadOnly !== params[index].variable.isReadOnly;
  if (earlier.result !== type || earlier.params.some(differs))
    fail(at, `${name} was declared with another result or other qualifiers`);
  return earlier;
}

function isOn(cx: Context, { extension }: Overload): boolean {
  return extension === undefined || cx.preprocessor.isEnabled(extension);
}

/** Every callee has a body, none leads back to its caller, and calls do not nest too deeply. Unused functions count. */
export function checkCalls(functions: readonly UserFunction[]): void {
  const heights = new Map<UserFunction, number>();
  const heightOf = (func: UserFunction, at: number, depth: number): number => {
    let height = heights.get(func);
    if (height === 0) fail(at, `this call of '${func.name}' is recursive`);
    if (depth + (height ?? 1) > MAX_ESSL_DEPTH) fail(at, `calls nest deeper than the limit of ${MAX_ESSL_DEPTH}`);
    if (height !== undefined) return height;
    if (func.body === undefined && depth > 0) throw new Lack(at, `'${func.name}' has no body`);
    heights.set(func, 0);
    height = 1;
    for (const [callee, place] of func.callees) height = Math.max(height, 1 + heightOf(callee, place, depth + 1));
    heights.set(func, height);
    return height;
  };
  for (const func of functions) if (func.body !== undefined) heightOf(func, func.at, 0);
}
