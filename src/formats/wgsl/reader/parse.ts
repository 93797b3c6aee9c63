/** Parses a whole file: its directives, then its declarations. */
import { NONE } from '../../../ir/decorations.ts';
import { Unmodelled } from '../../../ir/error.ts';
import { Fault, fail } from '../../source/fault.ts';
import { END } from './lexer.ts';
import { allowAttributes, parseAttributes, parseDiagnostic } from './parse-attributes.ts';
import { parseName } from './parse-expressions.ts';
import { parseAssertion, parseBlock, parseDeclaration } from './parse-statements.ts';
import type { Attribute, Declaration, Fn, Global, Program, Struct } from './syntax.ts';
import { Tokens } from './tokens.ts';

const EXTENSIONS = [
  'atomic_vec2u_min_max',
  'clip_distances',
  'dual_source_blending',
  'f16',
  'primitive_index',
  'subgroup_size_control',
  'subgroups',
];

/** All are on, whether a `requires` names them or not. */
const LANGUAGE_FEATURES = [
  'buffer_view',
  'fragment_depth',
  'immediate_address_space',
  'linear_indexing',
  'packed_4x8_integer_dot_product',
  'pointer_composite_access',
  'readonly_and_readwrite_storage_textures',
  'sized_binding_array',
  'subgroup_id',
  'subgroup_uniformity',
  'swizzle_assignment',
  'texel_buffers',
  'texture_and_sampler_let',
  'texture_formats_tier1',
  'uniform_buffer_standard_layout',
  'unrestricted_pointer_parameters',
];

export function parse(text: string): Program {
  const tokens = new Tokens(text);
  const extensions = directives(tokens);
  const globals: Global[] = [];
  const { severities } = tokens;
  while (!tokens.is(END)) {
    if (tokens.take(';')) continue;
    tokens.mentions = [];
    tokens.ownNames = [];
    tokens.calls = [];
    tokens.severities = severities;
    globals.push({
      node: declaration(tokens),
      mentions: tokens.mentions,
      locals: tokens.ownNames,
      calls: tokens.calls,
    });
  }
  return { extensions, diagnostics: tokens.diagnostics, globals };
}

function directives(tokens: Tokens): Set<string> {
  const extensions = new Set<string>();
  const severities = new Map<string, string>();
  for (;;) {
    if (tokens.take('enable')) for (const name of namesAmong(tokens, EXTENSIONS, 'extension')) extensions.add(name);
    else if (tokens.take('requires')) namesAmong(tokens, LANGUAGE_FEATURES, 'language feature');
    else if (tokens.take('diagnostic')) {
      parseDiagnostic(tokens, severities);
      tokens.expect(';');
    } else return extensions;
  }
}

function namesAmong(tokens: Tokens, known: readonly string[], what: string): string[] {
  if (tokens.is(';')) tokens.expected('a name');
  return tokens.separated(';', () => {
    const { at } = tokens;
    const name = tokens.name();
    if (known.includes(name)) return name;
    throw new Fault(at, `Burnish does not know the ${what} '${name}'`, Unmodelled);
  });
}

function declaration(tokens: Tokens): Global['node'] {
  const attributes = parseAttributes(tokens);
  const keyword = tokens.text;
  if (keyword === 'fn') return fn(tokens, attributes);
  if (keyword !== 'var' && keyword !== 'override') allowAttributes(attributes, NONE, `'${keyword}'`);
  if (keyword === 'struct') return struct(tokens);
  let node: Global['node'];
  if (keyword === 'var' || keyword === 'const' || keyword === 'override') node = parseDeclaration(tokens, attributes);
  else if (keyword === 'const_assert') node = parseAssertion(tokens);
  else if (tokens.take('alias')) node = typedName(tokens, 'alias', '=');
  else if (/^(enable|requires|diagnostic)$/.test(keyword)) fail(tokens.at, 'directives come before all declarations');
  else tokens.expected('a declaration');
  tokens.expect(';');
  return node;
}

/** A result has no separator, and no name. */
function typedName(tokens: Tokens, kind: Declaration['kind'], separator?: string): Declaration {
  const attributes = kind === 'alias' ? NONE : parseAttributes(tokens);
  const { at } = tokens;
  const name = separator === undefined ? '' : tokens.name();
  if (separator !== undefined) tokens.expect(separator);
  return { kind, at, name, attributes, template: NONE, type: parseName(tokens), initializer: undefined };
}

function struct(tokens: Tokens): Struct {
  tokens.next();
  const { at } = tokens;
  const name = tokens.name();
  tokens.expect('{');
  const members = tokens.separated('}', () => typedName(tokens, 'member', ':'));
  if (members.length === 0) fail(at, 'a struct needs a member');
  return { kind: 'struct', at, name, members };
}

function fn(tokens: Tokens, attributes: readonly Attribute[]): Fn {
  tokens.next();
  const { at } = tokens;
  const name = tokens.name();
  tokens.expect('(');
  const params = tokens.separated(')', () => typedName(tokens, 'param', ':'));
  const result = tokens.take('->') ? typedName(tokens, 'param') : undefined;
  return { kind: 'fn', at, name, attributes, params, result, body: parseBlock(tokens, params) };
}
