/** What a bundler hands over for a shader's file, once its other plugins or loaders have had their turn. */
import { type AnyNode, type Program, parse } from 'acorn';
import { isGlsl, type Shader, textOf } from '../formats/detect.ts';
import { languageOf } from './languages.ts';
import { literalFor, moduleText } from './module-text.ts';

export interface Found {
  readonly shader: Shader;
  /** It is not the text of the file, so its lines are not the file's either. */
  readonly isRewritten: boolean;
  /** The module that gives `optimized` in the shader's place. */
  moduleWith(optimized: Shader): string;
}

/**
 * `code` is the file as it is, or a rewritten text of it, or another plugin's module. Of a module only the string
 * that it exports is replaced, and only if that is a shader for Burnish: otherwise the result is undefined.
 */
export function findShader(file: string, bytes: Uint8Array, code: string | undefined): Found | undefined {
  const asOnDisk = { shader: bytes, isRewritten: false, moduleWith: moduleText };
  if (code === undefined || isTextOf(bytes, code)) return asOnDisk;
  const isBinary = languageOf(file, bytes) === 'spirv';
  const program = parseModule(code);
  if (program === undefined) return isBinary ? asOnDisk : { shader: code, isRewritten: true, moduleWith: moduleText };
  const exported = defaultExportOf(program);
  const text = exported && stringOf(exported);
  if (isBinary || exported === undefined || text === undefined || isForeign(file, text)) return undefined;
  return {
    shader: text,
    isRewritten: text !== textOf(bytes),
    moduleWith: (optimized) => code.slice(0, exported.start) + literalFor(optimized) + code.slice(exported.end),
  };
}

/** WGSL that is waiting for a preprocessor, or an asset's URL. */
function isForeign(file: string, text: string): boolean {
  return !/\s/.test(text) || (!isGlsl(text, file) && /^[ \t]*#/m.test(text));
}

/** Bundlers differ in whether they keep a BOM, and none of them knows UTF-16. */
function isTextOf(bytes: Uint8Array, code: string): boolean {
  const text = code.replace(/^\uFEFF/, '');
  return text === textOf(bytes) || text === new TextDecoder().decode(bytes);
}

function parseModule(code: string): Program | undefined {
  try {
    const program = parse(code, { ecmaVersion: 'latest', sourceType: 'module' });
    // WGSL that declares only constants is JavaScript too.
    return program.body.every(({ type }) => type === 'VariableDeclaration') ? undefined : program;
  } catch {
    return undefined;
  }
}

/** Looks through a variable, as in `var text = "…"; export { text as default }`. */
function defaultExportOf({ body }: Program): AnyNode | undefined {
  const exported = body.map(exportedBy).find((node) => node !== undefined);
  if (exported?.type !== 'Identifier') return exported;
  const variables = body.flatMap((node) => (node.type === 'VariableDeclaration' ? node.declarations : []));
  return variables.find(({ id }) => isNamed(id, exported.name))?.init ?? undefined;
}

function exportedBy(node: AnyNode): AnyNode | undefined {
  if (node.type === 'ExportDefaultDeclaration') return node.declaration;
  if (node.type === 'ExportNamedDeclaration')
    return node.specifiers.find(({ exported }) => isNamed(exported, 'default'))?.local;
  if (node.type !== 'ExpressionStatement' || node.expression.type !== 'AssignmentExpression') return undefined;
  const { left, right } = node.expression;
  const isExports = left.type === 'MemberExpression' && isNamed(left.object, 'module');
  return isExports && isNamed(left.property, 'exports') ? right : undefined;
}

function stringOf(node: AnyNode): string | undefined {
  if (node.type === 'TemplateLiteral' && node.expressions.length === 0) return node.quasis[0].value.cooked ?? undefined;
  return node.type === 'Literal' && typeof node.value === 'string' ? node.value : undefined;
}

function isNamed(node: AnyNode, name: string): boolean {
  return node.type === 'Identifier' && node.name === name;
}
