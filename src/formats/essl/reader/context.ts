/** The parser's state. GLSL declares everything before its use, so one pass parses and checks. */
import type { Constant } from '../../../ir/constants.ts';
import type { Decoration } from '../../../ir/decorations.ts';
import { Unmodelled } from '../../../ir/error.ts';
import type { EsslVersion, Precision } from '../../../ir/essl.ts';
import { SplitBudget } from '../../../ir/extent.ts';
import type { SourceLocation } from '../../../ir/instruction.ts';
import { Module } from '../../../ir/module.ts';
import { F32, type Type } from '../../../ir/types.ts';
import { Fault, fail, Lack } from '../../source/fault.ts';
import { type LineOptions, Lines } from '../../source/lines.ts';
import type { Extension } from '../extensions.ts';
import { INT, typesOf } from '../types.ts';
import { isReservedName, reservedWordsOf } from '../words.ts';
import { Folder } from './emitter.ts';
import type { Token } from './lexer.ts';
import { type PreprocessOptions, Preprocessor } from './preprocessor.ts';
import { type Build, type Expression, node, type Statement, type UserFunction, type Variable } from './tree.ts';

export interface EsslReadOptions extends PreprocessOptions, LineOptions {
  readonly stage: 'Vertex' | 'Fragment';
  /** For messages. */
  readonly file?: string;
  /** Reads for a device with `highp`, every extension and WebGL's least limits, where else `DeviceDependent` is raised. */
  readonly assumesDevice?: boolean;
  /** Plain globals that other code shares: their first values are not known, and their last ones are seen. */
  readonly externals?: ReadonlySet<string>;
}

/** What the shader means depends on the device that runs it. */
export class DeviceDependent extends Unmodelled {}

/** What a name stands for. A constant, and a member of a block with no name, are the expressions that they give. */
export type Meaning =
  | Expression
  | { readonly kind: 'type'; readonly type: Type }
  | { readonly kind: 'functions'; readonly overloads: UserFunction[] }
  | { readonly kind: 'block' };

interface Binding {
  readonly meaning: Meaning;
  readonly level: number;
  readonly hidden: Binding | undefined;
}

interface Scope {
  readonly names: string[];
  precisions: ReadonlyMap<Type, Precision>;
}

export class Context {
  readonly options: EsslReadOptions;
  readonly preprocessor: Preprocessor;
  readonly version: EsslVersion;
  readonly isFragment: boolean;
  readonly module = new Module();
  readonly constants = this.module.constants;
  /** The next one to be taken. */
  token: Token;

  readonly globals: Variable[] = [];
  readonly builtIns = new Map<string, Variable>();
  /** The others are only declared again, or made invariant. */
  readonly usedBuiltIns = new Set<Variable>();
  readonly functions: UserFunction[] = [];
  /** The initializers of globals that are not constant. */
  readonly prologue: Statement[] = [];
  /** Empty, unless lines are kept. */
  readonly locations = new Map<Statement, SourceLocation>();
  /** For the entry point. */
  readonly modes: Decoration[] = [];
  /** Arrays and structs are compared a part at a time. */
  readonly compared = new SplitBudget();
  saysHighp = false;
  isBeyondWebgl1 = false;
  /** The default for blocks. */
  isRowMajor = false;

  /** The one whose body is being read. */
  func: UserFunction | undefined = undefined;
  /** The levels of statements around the token, and of parentheses and the like. */
  depth = 0;
  nesting = 0;

  private readonly lines: Lines | undefined;
  private readonly ahead: Token[] = [];
  private readonly folder = new Folder(this.module);
  private readonly bindings = new Map<string, Binding | undefined>();
  private readonly scopes: Scope[];

  constructor(text: string, options: EsslReadOptions) {
    this.options = options;
    this.lines = options.keepsLines ? new Lines(text, options.file) : undefined;
    this.isFragment = options.stage === 'Fragment';
    this.preprocessor = new Preprocessor(text, options, (name, at) => this.dependOnDevice(name, at));
    this.version = this.preprocessor.version;
    const types = typesOf(this.version);
    for (const [name, type] of types)
      this.bindings.set(name, { meaning: { kind: 'type', type }, level: 0, hidden: undefined });
    const precisions = new Map<Type, Precision>([[INT, this.isFragment ? 'mediump' : 'highp']]);
    if (!this.isFragment) precisions.set(F32, 'highp');
    for (const name of ['sampler2D', 'samplerCube']) precisions.set(types.get(name) as Type, 'lowp');
    this.scopes = [{ names: [], precisions }];
    this.token = this.preprocessor.output.next();
  }

  take(): Token {
    const { token } = this;
    this.token = this.ahead.length > 0 ? (this.ahead.shift() as Token) : this.preprocessor.output.next();
    return token;
  }

  /** The token after the next, or one that much further on. */
  peek(distance = 0): Token {
    while (this.ahead.length <= distance) this.ahead.push(this.preprocessor.output.next());
    return this.ahead[distance];
  }

  sees(text: string): boolean {
    return this.token.text === text;
  }

  accept(text: string): boolean {
    if (this.token.text !== text) return false;
    this.take();
    return true;
  }

  expect(text: string): void {
    if (!this.accept(text)) this.unexpected(`'${text}'`);
  }

  unexpected(wanted: string): never {
    fail(this.token.at, `expected ${wanted}, found ${this.token}`);
  }

  /** Whether the token is a name and no keyword. */
  isIdentifier({ kind, text }: Token): boolean {
    return kind === 'name' && !reservedWordsOf(this.version).has(text);
  }

  /** Takes a name that a shader may declare. */
  newName(): Token {
    const { token } = this;
    if (token.kind !== 'name') this.unexpected('a name');
    if (isReservedName(token.text, this.version)) fail(token.at, `the name ${token} is reserved`);
    return this.take();
  }

  get isGlobal(): boolean {
    return this.scopes.length === 1;
  }

  get scope(): Scope {
    return this.scopes[this.scopes.length - 1];
  }

  /** The statements from `first` on start at `at`, unless they have a place of their own. */
  locate(statements: readonly Statement[], first: number, at: number): void {
    const { lines, locations } = this;
    if (lines === undefined) return;
    for (const statement of statements.slice(first))
      if (!locations.has(statement)) locations.set(statement, lines.locate(at));
  }

  enterScope(): void {
    this.scopes.push({ names: [], precisions: this.scope.precisions });
  }

  leaveScope(): void {
    const { bindings } = this;
    for (const name of (this.scopes.pop() as Scope).names) bindings.set(name, bindings.get(name)?.hidden);
  }

  lookUp(name: string): Meaning | undefined {
    return this.bindings.get(name)?.meaning;
  }

  declare(name: Token, meaning: Meaning): void {
    const hidden = this.bindings.get(name.text);
    const level = this.scopes.length;
    if (hidden?.level === level) fail(name.at, `${name} is already declared`);
    this.bindings.set(name.text, { meaning, level, hidden });
    this.scope.names.push(name.text);
  }

  needs300(at: number, what: string): void {
    if (this.version === 100) fail(at, `${what} needs '#version 300 es'`);
  }

  needsExtension(at: number, what: string, extension: Extension | undefined): void {
    if (extension !== undefined && !this.preprocessor.isEnabled(extension))
      throw new Lack(at, `${what} needs '#extension ${extension} : enable'`);
  }

  /** For what Appendix A of version 100 lets a device refuse, and so WebGL 1 does. */
  exceedWebgl1(at: number, rule: string): void {
    if (this.version === 300) return;
    if (this.options.webgl1Limits !== false) fail(at, `in WebGL 1, ${rule}`);
    this.isBeyondWebgl1 = true;
  }

  dependOnDevice(name: string, at: number): void {
    if (!this.options.assumesDevice) throw new Fault(at, `'${name}' depends on the device`, DeviceDependent);
  }

  constant(type: Type, value: Constant, precision?: Precision): Expression {
    return node('constant', value, type, precision);
  }

  /** The constant that `build` makes of the operands, if they are all constants. */
  fold(
    type: Type,
    precision: Precision | undefined,
    args: readonly Expression[],
    build: Build,
  ): Expression | undefined {
    for (let i = 0; i < args.length; i++) if (args[i].kind !== 'constant') return undefined;
    const values = args.map(({ detail }) => detail as Constant);
    return this.constant(type, build(this.folder, values) as Constant, precision);
  }
}
