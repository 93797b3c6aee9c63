/** What comes before the type in a declaration. */
import type { Precision } from '../../../ir/essl.ts';
import { fail } from '../../source/fault.ts';
import type { Extension } from '../extensions.ts';
import type { Context } from './context.ts';
import { integerValue } from './lexer.ts';

export interface Qualifiers {
  readonly at: number;
  /** All but the precision and the layout, in order: `invariant`, `flat`, `const`, `in`, … */
  readonly words: string[];
  precision: Precision | undefined;
  /** Each with its number, or 0. */
  layout: Map<string, number> | undefined;
}

/** They must come in this order. */
const RANKS = new Map(
  [
    'invariant',
    'smooth flat noperspective',
    'const centroid sample',
    'attribute varying uniform in out inout',
    'lowp mediump highp',
  ].flatMap((words, rank) => words.split(' ').map((word) => [word, rank] as const)),
);
const [FIRST_STORAGE, PRECISION] = [2, 4];

const EXTENSIONS = new Map<string, Extension>([
  ['noperspective', 'GL_NV_shader_noperspective_interpolation'],
  ['sample', 'GL_OES_shader_multisample_interpolation'],
  ['index', 'GL_EXT_blend_func_extended'],
  ['num_views', 'GL_OVR_multiview2'],
]);

export function seesQualifier(cx: Context): boolean {
  const { token } = cx;
  return (RANKS.has(token.text) || token.text === 'layout') && !cx.isIdentifier(token);
}

export function parseQualifiers(cx: Context): Qualifiers {
  const qualifiers: Qualifiers = { at: cx.token.at, words: [], precision: undefined, layout: undefined };
  for (let reached = -1; seesQualifier(cx); ) {
    const token = cx.take();
    const { text, at } = token;
    const rank = RANKS.get(text);
    if (rank === undefined ? reached >= FIRST_STORAGE || qualifiers.layout : rank <= reached)
      fail(at, `${token} is out of place among these qualifiers`);
    if (text === 'flat') cx.needs300(at, `${token}`);
    if (cx.version === 300 && (text === 'attribute' || text === 'varying')) fail(at, `version 300 has no ${token}`);
    cx.needsExtension(at, `${token}`, EXTENSIONS.get(text));
    if (rank === undefined) qualifiers.layout = parseLayout(cx);
    else if (rank === PRECISION) qualifiers.precision = text as Precision;
    else qualifiers.words.push(text);
    cx.saysHighp ||= text === 'highp';
    reached = rank ?? reached;
  }
  return qualifiers;
}

function parseLayout(cx: Context): Map<string, number> {
  const layout = new Map<string, number>();
  cx.expect('(');
  do {
    const name = cx.take();
    const { text, at } = name;
    let value = 0;
    if (/^(location|index|num_views)$/.test(text)) {
      if (text === 'location' && layout.has(text)) fail(at, 'there is already a location');
      cx.needsExtension(at, `${name}`, EXTENSIONS.get(text));
      cx.expect('=');
      value = integerValue(cx.token.text) ?? cx.unexpected('an integer');
      if (value > (text === 'index' ? 1 : 0x7fffffff) || (value === 0 && text === 'num_views'))
        fail(cx.token.at, `${name} cannot be ${value}`);
      cx.take();
    } else if (!/^(std140|(row|column)_major|depth_(any|greater|less))$/.test(text))
      fail(at, `${name} is not a layout qualifier of WebGL`);
    if (text.endsWith('major')) layout.delete(text === 'row_major' ? 'column_major' : 'row_major');
    layout.set(text, value);
  } while (cx.accept(','));
  cx.expect(')');
  return layout;
}

/** Refuses any but the words, joined by spaces, that `words` matches, and the layout qualifiers that `layout` does. */
export function allowOnly(qualifiers: Qualifiers, what: string, words: RegExp | undefined, layout?: RegExp): void {
  const written = qualifiers.words.join(' ');
  if (written !== '' && !words?.test(written)) fail(qualifiers.at, `${what} cannot be '${written}'`);
  for (const name of qualifiers.layout?.keys() ?? [])
    if (!layout?.test(name)) fail(qualifiers.at, `${what} cannot have the layout '${name}'`);
}

export function isRowMajor({ layout }: Qualifiers, otherwise: boolean): boolean {
  return layout?.has('row_major') || (otherwise && !layout?.has('column_major'));
}
