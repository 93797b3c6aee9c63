/** What a shader shares with the host and the other stage: uniforms, blocks, inputs and outputs. */
import {
  type Decoration,
  type DecorationKind,
  decoration,
  decorationNumber,
  hasDecoration,
} from '../../../ir/decorations.ts';
import { Essl, precisionOf } from '../../../ir/essl.ts';
import { F32, type Mode, structOf, type Type } from '../../../ir/types.ts';
import { fail, undeclared } from '../../source/fault.ts';
import { baseOf, holds, typeName } from '../types.ts';
import { builtInVariable } from './builtin-variables.ts';
import type { Context } from './context.ts';
import { mention, parseArraySuffix } from './expressions.ts';
import type { Token } from './lexer.ts';
import { allowOnly, isRowMajor, type Qualifiers } from './qualifiers.ts';
import { knownPart } from './selectors.ts';
import { checkSize } from './sizes.ts';
import { checkComplete, checked, parseMembers } from './specifiers.ts';
import { Variable } from './tree.ts';

const DECORATIONS: Record<string, DecorationKind | undefined> = {
  invariant: 'Invariant',
  flat: 'Flat',
  noperspective: 'NoPerspective',
  centroid: 'Centroid',
  sample: 'Sample',
  location: 'Location',
  index: 'Index',
};

/** Of a global, whose qualifiers it checks. */
export function modeOf(cx: Context, qualifiers: Qualifiers): Mode {
  const { words, at } = qualifiers;
  const storage = words.at(-1);
  if (storage === 'in' || storage === 'out') cx.needs300(at, `'${storage}' outside a function's parameters`);
  if (storage === 'attribute' && cx.isFragment) fail(at, 'a fragment shader has no attributes');
  if (storage === 'varying') {
    allowOnly(qualifiers, 'a varying', /^(invariant )?varying$/);
    return cx.isFragment ? 'in' : 'out';
  }
  if (storage === 'out') {
    if (cx.isFragment) allowOnly(qualifiers, "a fragment's output", /^(invariant )?out$/, /location|index|depth/);
    else allowOnly(qualifiers, 'a varying', /^(?!.*const)/);
    return 'out';
  }
  if (storage === 'in' || storage === 'attribute') {
    if (cx.isFragment) allowOnly(qualifiers, 'an input', /^(?!invariant|.*const)/);
    else allowOnly(qualifiers, 'an attribute', /^\w+$/, /location/);
    return 'in';
  }
  allowOnly(qualifiers, 'a global', /^(uniform|const)$/);
  return storage === 'uniform' ? 'handle' : 'private';
}

/** Checks an input or an output, and gives its decorations. */
export function stageDecorations(
  cx: Context,
  name: Token,
  type: Type,
  mode: Mode,
  qualifiers: Qualifiers,
): Decoration[] {
  const { words, layout } = qualifiers;
  const base = baseOf(type);
  const isVarying = cx.isFragment === (mode === 'in');
  const role = isVarying ? 'a varying' : mode === 'in' ? 'an attribute' : "a fragment's output";
  const isUnfit = isVarying
    ? base.kind === 'struct' && (type !== base || base.members.some((field) => field.type.isAggregate))
    : base.kind === 'struct' || (mode === 'in' ? type !== base : base.kind === 'matrix');
  if (isUnfit || holds(type, 'bool') || (cx.version === 100 && base.scalar !== F32))
    fail(name.at, `${role} cannot be ${typeName(type)}`);
  if (isVarying && holds(type, 'int') && !words.includes('flat'))
    fail(name.at, "a varying with integers must be 'flat'");
  allowOnly(qualifiers, role, /./, /location|index/);
  if (layout?.has('index') && !layout.has('location')) fail(name.at, 'an index needs a location');
  const decorations = words.flatMap((word) => (DECORATIONS[word] ? decoration(DECORATIONS[word]) : []));
  for (const [word, value] of layout ?? []) decorations.push(decoration(DECORATIONS[word] as DecorationKind, value));
  if (cx.isFragment && mode === 'out') checkPlace(cx, name, type, { decorations });
  return decorations;
}

function checkPlace(cx: Context, name: Token, type: Type, output: Pick<Variable, 'decorations'>): void {
  const first = decorationNumber(output, 'Location');
  const slots = ({ kind, count }: Type): number => (kind === 'array' ? count : 1);
  for (const other of cx.globals) {
    if (other.mode !== 'out' || other.initial === undefined) continue;
    const otherFirst = decorationNumber(other, 'Location');
    if (first === undefined || otherFirst === undefined)
      fail(name.at, 'where there are several outputs, each needs a location');
    const isTwin = (decorationNumber(output, 'Index') ?? 0) !== (decorationNumber(other, 'Index') ?? 0);
    const overlaps = first < otherFirst + slots(other.type) && otherFirst < first + slots(type);
    if (overlaps && !(isTwin && baseOf(type).scalar === baseOf(other.type).scalar))
      fail(name.at, `${name} has the location of '${other.name}'`);
  }
}

/** `out float gl_ClipDistance[2]`, or `gl_FragDepth` with a layout. */
export function redeclareBuiltIn(cx: Context, qualifiers: Qualifiers, base: Type, mode: Mode): void {
  const name = cx.take();
  const type = parseArraySuffix(cx, base);
  checkComplete(name, type);
  const isDepth = name.text === 'gl_FragDepth';
  if (isDepth) cx.needsExtension(name.at, `declaring ${name}`, 'GL_EXT_conservative_depth');
  allowOnly(qualifiers, `${name}`, /^(in|out)$/, isDepth ? /depth/ : undefined);
  if (cx.builtIns.has(name.text)) fail(name.at, `${name} must be declared once, before it is used`);
  const variable = builtInVariable(cx, name, type);
  if (variable?.mode !== mode || baseOf(type) !== F32 || isDepth === (type.kind === 'array'))
    fail(name.at, `${name} cannot be declared so`);
  const layouts = [...(qualifiers.layout?.keys() ?? [])].slice(-1).map((word) => decoration(Essl.Layout, word));
  variable.decorations = [...variable.decorations, decoration(Essl.Redeclared), ...layouts];
}

/** `invariant NAME`. */
export function makeInvariant(cx: Context, qualifiers: Qualifiers): void {
  const name = cx.take();
  allowOnly(qualifiers, 'a name with no type', /^invariant$/);
  if (qualifiers.precision !== undefined || !cx.isGlobal) fail(name.at, `expected a type, found ${name}`);
  const meaning = cx.lookUp(name.text);
  const variable = meaning?.kind === 'variable' ? meaning.detail : builtInVariable(cx, name);
  if (meaning === undefined && variable === undefined) undeclared(name.at, name.text);
  const takesInputs = cx.version === 100 && cx.isFragment && name.text !== 'gl_FrontFacing';
  if (variable?.mode !== 'out' && !(variable?.mode === 'in' && takesInputs))
    fail(name.at, `${name} cannot be invariant`);
  addInvariance(variable);
}

export function addInvariance(variable: Variable): void {
  if (!hasDecoration(variable, 'Invariant')) variable.decorations = [...variable.decorations, decoration('Invariant')];
}

/** Qualifiers with nothing after them: the default layout of blocks, or the number of views. */
export function setDefaults(cx: Context, qualifiers: Qualifiers): void {
  const { at, words, layout } = qualifiers;
  if (layout === undefined || words.length === 0 || !cx.isGlobal) cx.unexpected('a type');
  const views = cx.isFragment ? undefined : layout.get('num_views');
  if (views === undefined) {
    allowOnly(qualifiers, 'a default', /^uniform$/, /std140|major/);
    cx.isRowMajor = isRowMajor(qualifiers, cx.isRowMajor);
    return;
  }
  allowOnly(qualifiers, 'the number of views', /^in$/, /num_views/);
  const earlier = decorationNumber({ decorations: cx.modes }, Essl.Views);
  if (earlier === undefined) cx.modes.push(decoration(Essl.Views, views));
  else if (earlier !== views) fail(at, `the number of views is already ${earlier}`);
}

export function parseBlock(cx: Context, qualifiers: Qualifiers): void {
  const name = cx.newName();
  cx.needs300(name.at, 'a block');
  if (qualifiers.words.join() !== 'uniform' || !cx.isGlobal) fail(name.at, "a block must be global and 'uniform'");
  allowOnly(qualifiers, 'a block', /./, /std140|major/);
  const names = new Map<string, Token>();
  const block = checked(name.at, structOf(parseMembers(cx, qualifiers, names), name.text, [decoration('Block')]));
  cx.declare(name, { kind: 'block' });
  const instance = cx.sees(';') ? undefined : cx.newName();
  const type = instance === undefined ? block : parseArraySuffix(cx, block);
  checkComplete(instance ?? name, type);
  checkSize(name.at, type, 'ubo');
  const variable = new Variable(instance?.text ?? '', type, undefined, 'ubo');
  cx.globals.push(variable);
  if (instance !== undefined) cx.declare(instance, mention(variable));
  else {
    for (const [index, field] of [...names.values()].entries())
      cx.declare(field, knownPart(cx, mention(variable), index, precisionOf(block.members[index])));
  }
}
