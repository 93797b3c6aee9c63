import { BurnishError } from '../../ir/error.ts';
import { MAX_CONDITIONAL_INCLUDES, MAX_MACRO_GROWTH, MAX_NESTED_MEMBERS } from '../../ir/limits.ts';
import { Expansion, type Finder, PROBE } from './expansion.ts';
import type { Glslang } from './glslang.ts';
import { macroGrowth } from './macros.ts';
import { SourceFile } from './source-file.ts';
import type { Stage } from './stages.ts';
import { mostNestedMembers } from './structs.ts';

export interface Request {
  readonly file: string | undefined;
  readonly stage: Stage;
  /** Of SPIR-V, as `0x10300` for 1.3. */
  readonly version: number;
  /** Each as it would follow `#define`. */
  readonly macros: readonly string[];
  resolve(
    name: string,
    from: string | undefined,
    isAngled: boolean,
  ): Promise<{ file: string; text: string } | undefined>;
}

export interface CompiledGlsl {
  /** SPIR-V. */
  readonly output: Uint8Array;
  /** The files that the shader includes, at any depth, each once. */
  readonly includes: readonly string[];
}

export async function compile(text: string, request: Request, glslang: Glslang): Promise<CompiledGlsl> {
  const shader = new SourceFile(request.file, text);
  const find = finderFor(shader, request);
  const active = new Set<string>();
  for (;;) {
    const expansion = new Expansion(find, active);
    await expansion.addShader(shader, request.macros);
    const { files, probes } = expansion;
    checkGrowth(expansion.text);
    const output = await glslang(`${expansion.text}\n`, request.stage, request.version);
    if (typeof output !== 'string') return { output, includes: files.slice(1).map(({ name }) => name as string) };
    const message = firstError(output);
    const probe = probes[Number(new RegExp(`'#error' : ${PROBE}(\\d+)`).exec(message)?.[1])];
    if (typeof probe !== 'string') throw probe ?? errorFor(message, files);
    if (active.add(probe).size > MAX_CONDITIONAL_INCLUDES)
      throw new BurnishError(`more includes stand under an #if than the limit of ${MAX_CONDITIONAL_INCLUDES}`);
  }
}

function checkGrowth(text: string): void {
  if (macroGrowth(text) > MAX_MACRO_GROWTH)
    throw new BurnishError(`the macros would add more tokens than the limit of ${MAX_MACRO_GROWTH}`);
  if (mostNestedMembers(text) > MAX_NESTED_MEMBERS)
    throw new BurnishError(`a struct and those in it have more members than the limit of ${MAX_NESTED_MEMBERS}`);
}

/** Asks about each include once, however many expansions it takes. */
function finderFor(shader: SourceFile, { resolve }: Request): Finder {
  const files = new Map([[shader.name, shader]]);
  const answers = new Map<string, ReturnType<Request['resolve']>>();
  return async (name, from, isAngled) => {
    const question = JSON.stringify([name, from.name, isAngled]);
    if (!answers.has(question)) answers.set(question, resolve(name, from.name, isAngled));
    const found = await answers.get(question);
    if (found === undefined) return undefined;
    if (!files.has(found.file)) files.set(found.file, new SourceFile(found.file, found.text));
    return files.get(found.file);
  };
}

/** The later ones mostly follow from it. */
function firstError(log: string): string {
  return /^ERROR: (.*)/m.exec(log)?.[1].trim() ?? `glslang failed: ${log.trim()}`;
}

/** From `0:12: 'x' : undeclared identifier`, where 0 is the file's number. */
function errorFor(message: string, files: readonly SourceFile[]): BurnishError {
  const match = /^(.+?):(\d+): (?:'(.*?)' : +)?(.*)/.exec(message);
  if (match === null) return new BurnishError(message, undefined, files[0].name);
  const [, source, line, token = '', cause] = match;
  const advice = /requires SPIR-V/.test(cause) ? ' (choose a newer target environment)' : '';
  const reason = `${token === '' ? '' : `'${token}': `}${cause}${advice}`;
  const file = files[Number(source)];
  // A file's own `#line` speaks of some other text.
  if (file !== undefined && file.find('line') === undefined) {
    // glslang quotes one byte of such a character.
    const stray = cause.includes('unexpected token') ? /[^\t -~]/u.exec(file.line(Number(line)) ?? '')?.[0] : undefined;
    if (stray === undefined) return file.error(reason, Number(line), token);
    const code = (stray.codePointAt(0) as number).toString(16).toUpperCase().padStart(4, '0');
    return file.error(`the character U+${code} may stand only in a comment`, Number(line), stray);
  }
  const name = /^\d+$/.test(source) ? (file ?? files[0]).name : source;
  return new BurnishError(reason, { line: Number(line), column: 1 }, name);
}
