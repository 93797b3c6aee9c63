import { NONE } from '../../../ir/decorations.ts';
import { fail } from '../../source/fault.ts';
import { parseExpression } from './parse-expressions.ts';
import { type Attribute, SEVERITIES } from './syntax.ts';
import type { Tokens } from './tokens.ts';

/** The least and the most arguments of each attribute. */
const ARITY = new Map<string, readonly [number, number]>([
  ...['vertex', 'fragment', 'compute', 'invariant', 'must_use'].map((name) => [name, [0, 0]] as const),
  ...['align', 'size', 'binding', 'group', 'id', 'location', 'blend_src', 'subgroup_size'].map(
    (name) => [name, [1, 1]] as const,
  ),
  ['builtin', [1, 2]],
  ['interpolate', [1, 2]],
  ['workgroup_size', [1, 3]],
]);

/** A `@diagnostic` stands in the list by its name alone. */
export function parseAttributes(tokens: Tokens): readonly Attribute[] {
  if (!tokens.is('@')) return NONE;
  const attributes: Attribute[] = [];
  let severities: Map<string, string> | undefined;
  while (tokens.take('@')) {
    const { at } = tokens;
    if (tokens.take('diagnostic')) {
      severities ??= new Map();
      parseDiagnostic(tokens, severities);
      attributes.push({ at, name: 'diagnostic', args: NONE, words: NONE });
      continue;
    }
    const name = tokens.name();
    const [least, most] = ARITY.get(name) ?? fail(at, `there is no attribute @${name}`);
    if (findAttribute(attributes, name) !== undefined) fail(at, `@${name} is given twice`);
    const hasWords = name === 'builtin' || name === 'interpolate';
    if (most > 0) tokens.expect('(');
    const words = hasWords ? tokens.separated(')', () => tokens.name()) : NONE;
    const args = hasWords || most === 0 ? NONE : tokens.separated(')', parseExpression);
    const count = words.length + args.length;
    if (count < least || count > most) fail(at, `@${name} cannot take ${count} arguments`);
    attributes.push({ at, name, args, words });
  }
  return attributes;
}

/** `severities` has those that are given in the same place. */
export function parseDiagnostic(tokens: Tokens, severities: Map<string, string>): void {
  tokens.expect('(');
  const { at, diagnostics } = tokens;
  if (!SEVERITIES.includes(tokens.text)) tokens.expected('off, info, warning or error');
  const severity = tokens.next();
  tokens.expect(',');
  const rule = tokens.name() + (tokens.take('.') ? `.${tokens.name()}` : '');
  tokens.take(',');
  tokens.expect(')');
  if ((severities.get(rule) ?? severity) !== severity) fail(at, `${rule} is given two severities`);
  severities.set(rule, severity);
  tokens.severities = new Map(tokens.severities).set(rule, severity);
  if (SEVERITIES.indexOf(severity) <= SEVERITIES.indexOf(diagnostics.get(rule) ?? 'error'))
    diagnostics.set(rule, severity);
}

export function findAttribute(attributes: readonly Attribute[], name: string): Attribute | undefined {
  for (const attribute of attributes) if (attribute.name === name) return attribute;
  return undefined;
}

export function allowAttributes(attributes: readonly Attribute[], allowed: readonly string[], holder: string): void {
  for (const { at, name } of attributes) if (!allowed.includes(name)) fail(at, `@${name} does not apply to ${holder}`);
}
