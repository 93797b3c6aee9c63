import { ESSL_DIALECT, PLAIN_DIALECT } from '../../ir/dialect.ts';
import { esslFeatures, esslVersionOf } from '../../ir/essl.ts';
import { excessOf } from '../../ir/extent.ts';
import { featuresOfVersion } from '../../ir/features.ts';
import { type Instruction, isInstruction } from '../../ir/instruction.ts';
import { MAX_FORWARD_REFERENCES } from '../../ir/limits.ts';
import { Func, Module } from '../../ir/module.ts';
import { type Member, member, opaqueType, setMembers, structOf, type Type, VOID } from '../../ir/types.ts';
import { InvalidIrError, validate } from '../../ir/validate.ts';
import type { Value } from '../../ir/value.ts';
import { nameIn } from './labels.ts';
import { CodeParser, type Declaration } from './parse-code.ts';
import { type DecorationCheck, type Resolver, TermParser } from './parse-terms.ts';
import { fail, type Token, Tokens } from './tokens.ts';
import { DEFAULT_VERSION, DIALECTS, FORMAT_VERSION, HEADER, HINTS, isReserved } from './vocabulary.ts';

/**
 * Gives a valid module, or throws a `BurnishError` with a line and column. With `ownFile`, each instruction is located
 * where it stands in this text.
 */
export function parseModule(text: string, faultInDecoration?: DecorationCheck, ownFile?: string): Module {
  const tokens = new Tokens(text);
  // First, since a newer format may have characters that this one lacks.
  readHeader(tokens);
  const stray = tokens.all.find(({ kind }) => kind === 'stray');
  if (stray?.text === '"') fail('malformed string', stray);
  if (stray !== undefined) fail(`unexpected character ${JSON.stringify(stray.text)}`, stray);
  const parser = new ModuleParser(tokens, faultInDecoration);
  const module = parser.parse();
  if (ownFile !== undefined)
    for (const [inst, { line, column }] of parser.code.places) inst.location = { file: ownFile, line, column };
  return module;
}

function readHeader(tokens: Tokens): void {
  if (!tokens.accept(HEADER)) tokens.expected(`'${HEADER} ${FORMAT_VERSION}'`);
  const token = tokens.take('the number of the format', 'number');
  if (Number(token.text) > FORMAT_VERSION) {
    fail(
      `this text is in format ${token.text}, which needs a newer Burnish: this one reads format ${FORMAT_VERSION}`,
      token,
    );
  }
  if (token.text !== `${FORMAT_VERSION}`) fail(`there is no format ${token.text}`, token);
}

type Namespace = 'global' | 'type' | 'function';

/** A global, a type or a function's signature. They name one another in any order, so each is parsed on first need. */
interface Definition {
  readonly namespace: Namespace;
  readonly label: Token;
  readonly start: number;
  isStarted?: boolean;
  end?: number;
  thing?: Instruction | Type | Func;
  params?: readonly Declaration[];
}

const NAMESPACE_AFTER = new Map<string, Namespace>([
  ['struct', 'type'],
  ['type', 'type'],
  ['fn', 'function'],
]);

class ModuleParser implements Resolver {
  private readonly module = new Module();
  private readonly tokens: Tokens;
  private readonly terms: TermParser;
  readonly code: CodeParser;
  private readonly definitions = new Map<string, Definition>();
  private depth = 0;

  constructor(tokens: Tokens, faultInDecoration: DecorationCheck | undefined) {
    this.tokens = tokens;
    this.terms = new TermParser(tokens, this.module.constants, this, faultInDecoration);
    this.code = new CodeParser(this.terms, this.module);
  }

  parse(): Module {
    const { tokens, module } = this;
    this.setVersion(DEFAULT_VERSION);
    this.findDefinitions();
    const definitions = [...this.definitions.values()];
    for (const definition of definitions) this.define(definition);
    const structs = new Set<Type>();
    for (const { thing, label, namespace } of definitions) {
      if (namespace !== 'type') continue;
      if (holdsItself(thing as Type, structs)) fail(`${label.text} holds a struct that holds itself`, label);
      const excess = excessOf(thing as Type);
      if (excess !== undefined) fail(excess, label);
    }
    const byStart = new Map(definitions.map((definition) => [definition.start, definition]));
    while (tokens.peek().kind !== 'end') {
      const definition = byStart.get(tokens.position);
      if (definition === undefined) this.statement();
      else this.place(definition);
    }
    if (this.module.dialect === ESSL_DIALECT) this.module.features = esslFeatures(esslVersionOf(this.module));
    this.validate();
    return module;
  }

  value(label: Token): Value {
    return this.code.local(label) ?? (this.lookUp('global', label) as Instruction);
  }

  type(label: Token): Type {
    return this.lookUp('type', label) as Type;
  }

  func(label: Token): Func {
    return this.lookUp('function', label) as Func;
  }

  private findDefinitions(): void {
    const { all } = this.tokens;
    let depth = 0;
    for (let start = 0; start < all.length - 1; start++) {
      const { kind, text } = all[start];
      if (text === '{' || text === '(') depth++;
      else if (text === '}' || text === ')') depth--;
      if (depth > 0) continue;
      const next = all[start + 1];
      const isGlobal = kind === 'value' && (next.text === '=' || next.text === ':');
      const namespace = isGlobal ? 'global' : NAMESPACE_AFTER.get(text);
      if (namespace === undefined) continue;
      const label = isGlobal ? all[start] : next;
      const key = `${namespace} ${label.text}`;
      if (this.definitions.has(key)) fail(`${label.text} is already defined`, label);
      this.definitions.set(key, { namespace, label, start });
    }
  }

  private lookUp(namespace: Namespace, label: Token): Definition['thing'] {
    const definition = this.definitions.get(`${namespace} ${label.text}`);
    if (definition === undefined) {
      fail(namespace === 'global' ? `${label.text} is not defined here` : `unknown ${namespace} ${label.text}`, label);
    }
    this.define(definition);
    return definition.thing ?? fail(`${label.text} is defined in terms of itself`, label);
  }

  private define(definition: Definition): void {
    if (definition.isStarted) return;
    definition.isStarted = true;
    if (this.depth++ > MAX_FORWARD_REFERENCES)
      fail(`forward references nest deeper than the limit of ${MAX_FORWARD_REFERENCES}`, definition.label);
    const { tokens } = this;
    const resume = tokens.position;
    tokens.position = definition.start;
    if (tokens.accept('struct')) this.struct(definition);
    else if (tokens.accept('type')) this.opaqueType(definition);
    else if (tokens.accept('fn')) this.signature(definition);
    else this.code.global((global) => Object.assign(definition, { thing: global }));
    definition.end = tokens.position;
    tokens.position = resume;
    this.depth--;
  }

  /** Gives a parsed definition its place in the module's order. */
  private place({ namespace, thing, params = [], end }: Definition): void {
    this.tokens.position = end as number;
    if (namespace === 'global') this.module.globals.insert(thing as Instruction);
    if (!(thing instanceof Func)) return;
    this.module.functions.push(thing);
    this.code.body(thing, params);
  }

  private typeName(): string | undefined {
    const label = this.tokens.take('the name of a type', 'word', 'string');
    return isReserved(label.text) ? fail(`a type named ${label.text} must be quoted`, label) : nameIn(label.text);
  }

  private struct(definition: Definition): void {
    const struct = structOf([], this.typeName());
    definition.thing = struct;
    struct.decorations = this.terms.decorations();
    setMembers(
      struct,
      this.tokens.enclosed('{', '}', () => this.member()),
    );
  }

  private member(): Member {
    const { tokens, terms } = this;
    const name = tokens.peek(1).text === ':' ? terms.name('the name of a member') : undefined;
    if (name !== undefined) tokens.expect(':');
    return member(terms.dataType(), name, terms.decorations());
  }

  private opaqueType(definition: Definition): void {
    const { tokens, terms } = this;
    const name = this.typeName();
    tokens.expect('=');
    const shape = { name: terms.name('the name of an opcode'), args: tokens.optionalList(() => terms.typeArgument()) };
    definition.thing = Object.assign(opaqueType(shape, terms.decorations()), { name });
  }

  private signature(definition: Definition): void {
    const { tokens, terms, code } = this;
    const name = nameIn(tokens.take('the name of a function', 'word', 'string').text);
    definition.params = tokens.enclosed('(', ')', () => code.declaration());
    const func = new Func(name, tokens.accept('->') ? terms.type() : VOID);
    definition.thing = func;
    code.addParams(func.entry, definition.params);
    func.hint = HINTS.find((hint) => tokens.accept(`!${hint}`));
    func.flags = terms.flags();
    func.decorations = terms.decorations();
  }

  private statement(): void {
    const { tokens, terms, module } = this;
    if (tokens.accept('version')) this.version();
    else if (tokens.accept('capability')) this.capabilities();
    else if (tokens.accept('extension')) module.extensions.add(terms.name('an extension'));
    else if (tokens.accept('source')) this.source();
    else if (tokens.accept('source_extension')) module.sourceExtensions.push(terms.name('an extension'));
    else if (tokens.accept('processed')) module.processes.push(terms.name('a description'));
    else if (tokens.accept('entry')) this.entryPoint();
    else if (tokens.accept('memory_model')) this.memoryModel();
    else this.code.global();
  }

  private version(): void {
    const token = this.tokens.take('a SPIR-V version', 'number');
    const [, minor] = /^1\.([0-6])$/.exec(token.text) ?? fail('the SPIR-V version must be 1.0 to 1.6', token);
    this.setVersion(0x10000 | (Number(minor) << 8));
  }

  private setVersion(version: number): void {
    this.module.version = version;
    this.module.features = featuresOfVersion(version);
  }

  private memoryModel(): void {
    const { terms, module } = this;
    module.addressingModel = terms.word('an addressing model');
    const model = terms.word('a memory model');
    module.dialect = DIALECTS.get(model) ?? PLAIN_DIALECT;
    if (!DIALECTS.has(model)) module.memoryModel = model;
  }

  /** They add to `Shader`, unless they are said to be the only ones. */
  private capabilities(): void {
    const { tokens, module } = this;
    const capability = (): string => this.terms.word('a capability');
    const isAll = tokens.accept('only');
    if (isAll) module.capabilities.clear();
    for (const name of isAll ? tokens.optionalList(capability) : tokens.separated(capability))
      module.capabilities.add(name);
  }

  private source(): void {
    const { tokens, terms } = this;
    const field = (key: string): string | undefined => (tokens.accept(key) ? terms.name('a string') : undefined);
    this.module.sources.push({
      language: terms.literal(),
      version: terms.literal(),
      file: field('file'),
      text: field('text'),
    });
  }

  private entryPoint(): void {
    const { tokens, terms } = this;
    const global = (): Instruction => {
      const value = terms.value();
      return isInstruction(value) ? value : fail('an interface lists globals', tokens.peek(-1));
    };
    this.module.entryPoints.push({
      stage: terms.stage(),
      name: terms.name('the name of the entry point'),
      func: terms.func(),
      interface: tokens.accept('interface') ? tokens.optionalList(global) : [],
      decorations: terms.decorations(),
    });
  }

  private validate(): void {
    try {
      validate(this.module);
    } catch (error) {
      if (!(error instanceof InvalidIrError)) throw error;
      const { instruction, func, reason } = error;
      const signature = [...this.definitions.values()].find(({ thing }) => thing === func);
      fail(reason, (instruction && this.code.places.get(instruction)) ?? signature?.label ?? this.tokens.all[0]);
    }
  }
}

/** Only a pointer may lead from a struct back to it. `finite` gathers the structs found sound. */
function holdsItself(type: Type, finite: Set<Type>, path = new Set<Type>()): boolean {
  if (type.kind === 'array') return holdsItself(type.element, finite, path);
  if (finite.has(type)) return false;
  if (path.has(type)) return true;
  path.add(type);
  if (type.members.some((field) => holdsItself(field.type, finite, path))) return true;
  finite.add(type);
  return false;
}
