/**
 * Makes a whole shader of a run of statements, for the optimizer. The run is its `main`.
 *
 *     float f(vec2 p) {                  vec2 p_1; float d_1; float result;
 *       #include <fog>                   float twice(float x) { … }
 *       float d = twice(p.x);     ─▶     void main() {
 *       …                                  d_1 = twice(p_1.x);
 *
 * The variables that the run shares with the code around it are externals.
 */
import type { EsslVersion } from '../../../ir/essl.ts';
import { Scope } from '../../structured/scope.ts';
import { extensionsOf } from '../extensions.ts';
import { BUILT_IN_OUTPUTS, type Knowledge, type Role } from './knowledge.ts';
import { type Binding, blockOf, type Declaration } from './names.ts';
import type { Statement } from './outline.ts';
import { headerOf, outlives, type Run } from './runs.ts';
import type { Range, Tokens } from './tokens.ts';
import { NEWER_SPELLINGS, VOCABULARY } from './vocabulary.ts';

const STORAGE = /^(const|attribute|varying|uniform|in|out|inout|flat|smooth|centroid|sample|noperspective|invariant)$/;

export class Excerpt {
  readonly run: Run;
  /** All that the run needs and does not declare. */
  readonly needs = new Set<Binding>();
  /** What each name that must stay stands for: a binding, or a built-in output. */
  readonly given = new Map<string, Binding | string>();
  readonly externals = new Set<string>();
  /** What the run declares for the code after it, with the declaration that is in the run. */
  readonly exports = new Map<Binding, Declaration>();
  /** The external that takes what the run returns. */
  readonly result: string | undefined;
  private readonly knowledge: Knowledge;
  private readonly tokens: Tokens;
  private readonly aliases = new Map<Binding | string, string>();
  private readonly names: Scope;
  /** The run is the whole program, so nothing else sees a plain global. */
  private readonly isWhole: boolean;

  constructor(run: Run, knowledge: Knowledge, words: ReadonlySet<string>) {
    this.run = run;
    this.knowledge = knowledge;
    this.tokens = knowledge.outline.tokens;
    this.names = new Scope(VOCABULARY, words);
    const [{ name, declarations }] = run.func.declared;
    this.isWhole =
      name === 'main' &&
      declarations.length === 1 &&
      run.statements.length === run.func.lists[0].length &&
      run.start === run.func.lists[0][0].start;
    const isVoid = this.tokens[this.header.head.end - 1] === 'void';
    this.result = run.isLast && !isVoid ? this.names.like('result') : undefined;
    for (const binding of run.statements.flatMap(({ declared }) => declared)) {
      if (!outlives(binding, run)) continue;
      this.exports.set(binding, binding.declarations.find(({ at }) => at >= run.start) as Declaration);
    }
    for (const binding of knowledge.mentionedIn(run)) this.needs.add(binding);
    if (this.result !== undefined) for (const binding of this.mentionedByType(this.header)) this.needs.add(binding);
    for (const binding of this.needs) {
      for (const part of this.partsOf(binding)) for (const inner of knowledge.mentionedIn(part)) this.needs.add(inner);
    }
  }

  /** The declaration of the function that the run is in. */
  get header(): Declaration {
    return headerOf(this.run.func);
  }

  /** The type of a variable, with its precision and no other qualifier. */
  typeOf({ head }: Declaration): string[] {
    const tokens = this.tokens.slice(head.start, head.end);
    const layout = tokens.indexOf('layout');
    if (layout >= 0) tokens.splice(layout, tokens.indexOf(')', layout) + 1 - layout);
    return tokens.filter((token) => !STORAGE.test(token));
  }

  mentionedByType({ head, at, sizesEnd }: Declaration): Binding[] {
    return [head, { start: at + 1, end: sizesEnd }].flatMap((range) => this.knowledge.mentionedIn(range));
  }

  partsOf(binding: Binding): Range[] {
    const role = this.knowledge.roleOf(binding) as Role;
    return this.knowledge.partsOf(binding, this.isPrivate(binding) ? 'constant' : role);
  }

  /** All the tokens that it is made of. */
  ranges(): Range[] {
    return [this.run, this.header.head, ...[...this.needs].flatMap((binding) => this.partsOf(binding))];
  }

  text(version: EsslVersion): string {
    const { precisions } = this.knowledge;
    const entry: string[] = [];
    const declarations = [...this.needs].flatMap((binding) => this.declare(binding, entry));
    const byPlace = new Map([...precisions.statements(version), ...declarations].map(({ at, tokens }) => [at, tokens]));
    const body = this.run.statements.flatMap((statement) => this.statement(statement));
    const globals = [...byPlace].sort(([a], [b]) => a - b).flatMap(([, tokens]) => tokens);
    for (const [binding, declaration] of this.exports)
      globals.push(...this.external(this.aliasOf(binding), declaration));
    if (this.result !== undefined) globals.push(...this.external(this.result, this.header));
    const code = [...this.outputs(), ...globals, 'void main(){', ...entry, ...body, '}'];
    const enabled = extensionsOf(version).filter((name) => /derivatives|texture_lod/.test(name));
    const header = version === 300 ? ['#version 300 es'] : enabled.map((name) => `#extension ${name} : enable`);
    return [...header, code.map((token, at) => this.spelling(token, code[at + 1], version)).join(' ')].join('\n');
  }

  private spelling(token: string, next: string, version: EsslVersion): string {
    if (next !== '(' || !token.startsWith('texture') || this.knowledge.version === 100) return token;
    if ([...this.needs].some(({ name }) => name === token)) return token;
    if (version === 100) return token === 'texture' ? 'texture2D' : token;
    return Object.hasOwn(NEWER_SPELLINGS, token) ? NEWER_SPELLINGS[token] : token;
  }

  /** `entry` gets the statements that start `main`. */
  private declare(binding: Binding, entry: string[]): { at: number; tokens: Tokens }[] {
    const role = this.knowledge.roleOf(binding);
    const parts = this.partsOf(binding);
    const [declaration] = binding.declarations;
    const { at } = declaration;
    const name = this.aliasOf(binding);
    if (role === 'function' || role === 'struct' || role === 'block') {
      // The writer may give the instance of a block another name.
      if (role !== 'function') this.given.set(blockOf(binding, this.tokens) ?? name, binding);
      return parts.map((part) => ({ at: part.start, tokens: this.spell(part) }));
    }
    if (role === 'constant' || this.isPrivate(binding))
      return [{ at, tokens: [...parts.flatMap((part) => this.spell(part)), ';'] }];
    if (role === 'uniform') {
      this.given.set(name, binding);
      return [{ at, tokens: ['uniform', ...this.typeOf(declaration), ...this.spell(parts[1]), ';'] }];
    }
    const isDeadAfter =
      this.run.isLast && binding.scope.isLocal && !this.knowledge.qualifies(declaration, 'out', 'inout');
    if (!isDeadAfter || declaration.sizesEnd > at + 1) {
      this.given.set(name, binding);
      return [{ at, tokens: this.external(name, declaration) }];
    }
    // The run works on a copy, so that what it stores is not kept.
    const original = this.names.like(name);
    this.given.set(original, binding);
    entry.push(...this.typeOf(declaration), name, '=', original, ';');
    return [{ at, tokens: this.external(original, declaration) }];
  }

  private external(name: string, declaration: Declaration): string[] {
    this.externals.add(name);
    return [
      ...this.typeOf(declaration),
      name,
      ...this.spell({ start: declaration.at + 1, end: declaration.sizesEnd }),
      ';',
    ];
  }

  private outputs(): string[] {
    return [...BUILT_IN_OUTPUTS].flatMap(([name, type]) => {
      const alias = this.aliases.get(name);
      if (alias === undefined) return [];
      this.externals.add(alias);
      this.given.set(alias, name);
      return [this.knowledge.precisions.ofOutput(name), type, alias, ';'];
    });
  }

  private statement(statement: Statement): string[] {
    if (!statement.declared.some((binding) => this.exports.has(binding))) return this.withResult(this.spell(statement));
    return statement.declared.flatMap((binding) => {
      const { head, at, sizesEnd, end } = this.exports.get(binding) ?? binding.declarations[0];
      if (!this.exports.has(binding)) return [...this.spell(head), ...this.spell({ start: at, end }), ';'];
      this.given.set(this.aliasOf(binding), binding);
      return end === sizesEnd ? [] : [this.aliasOf(binding), ...this.spell({ start: sizesEnd, end }), ';'];
    });
  }

  /** `return x;` becomes `{ result = (x); return; }`. */
  private withResult(tokens: string[]): string[] {
    if (this.result === undefined) return tokens;
    let isReturning = false;
    return tokens.map((token) => {
      if (token !== 'return' && !(isReturning && token === ';')) return token;
      isReturning = !isReturning;
      return isReturning ? `{ ${this.result} = (` : '); return; }';
    });
  }

  private spell({ start, end }: Range): string[] {
    const { bindings } = this.knowledge.outline;
    return this.tokens.slice(start, end).map((token, index) => {
      const binding = bindings[start + index];
      if (binding === undefined) return BUILT_IN_OUTPUTS.has(token) ? this.aliasOf(token) : token;
      return this.needs.has(binding) || this.exports.has(binding) ? this.aliasOf(binding) : token;
    });
  }

  /** A local becomes a global here, and so needs a name that nothing else has. */
  private aliasOf(named: Binding | string): string {
    if (typeof named !== 'string' && !named.scope.isLocal) return named.name;
    const alias = this.aliases.get(named) ?? this.names.like(typeof named === 'string' ? named.slice(3) : 'v');
    this.aliases.set(named, alias);
    return alias;
  }

  private isPrivate(binding: Binding): boolean {
    const { declarations, isPinned, scope } = binding;
    const [first] = declarations;
    if (!this.isWhole || isPinned || scope.isLocal || declarations.length > 1) return false;
    const isPlain = this.typeOf(first).length === first.head.end - first.head.start;
    return (
      isPlain &&
      this.knowledge.roleOf(binding) === 'external' &&
      this.knowledge.knows({ start: first.at, end: first.end })
    );
  }
}
