/** Obeys directives as the parser asks for tokens, since an `#extension` holds only from its own line on. */
import type { EsslVersion } from '../../../ir/essl.ts';
import { fail } from '../../source/fault.ts';
import { extensionsOf, isDeviceMacro } from '../extensions.ts';
import { Calculator } from './conditions.ts';
import { Lexer, Token } from './lexer.ts';
import { drain, Expander, listSource, type Macro, Macros, macroOf, type TokenSource } from './macros.ts';

export interface PreprocessOptions {
  /** Of text with no `#version`. */
  readonly version?: EsslVersion;
  /** As if by `#define KEY VALUE`, so a key may have parameters. */
  readonly defines?: Readonly<Record<string, string>>;
  /** The device's macros that are not defined, and so the extensions that it lacks. By default it has them all. */
  readonly undefines?: readonly string[];
  /** False lifts what WebGL 1 demands of version 100 and WebGL 2 does not of 300: short names, simple loops and indices. */
  readonly webgl1Limits?: boolean;
}

/** An `#if` whose `#endif` is still to come. */
interface Conditional {
  readonly at: number;
  isTaken: boolean;
  hasElse: boolean;
}

const LINE_BREAK = /\r\n?|\n/g;

export class Preprocessor {
  version: EsslVersion;
  /** The `#extension` lines so far. */
  readonly extensions: [name: string, behaviour: string][] = [];
  /** The pragmas so far that browsers know. */
  readonly pragmas = new Map<string, Token>();
  readonly macros = new Macros();
  /** The tokens for the parser. */
  readonly output = new Expander({ next: () => this.nextOfProgram() }, this.macros);
  private readonly source: string;
  private readonly lexer: Lexer;
  private readonly options: PreprocessOptions;
  /** Told of each use of a macro whose value only the device knows. */
  private readonly onDevice: ((name: string, at: number) => void) | undefined;
  private readonly enabled = new Set<string>();
  private readonly open: Conditional[] = [];
  private ahead: Token | undefined;
  private startsLine = true;
  private hasCode = false;
  /** The line that an offset is on, as `#line` has it. */
  private known = { at: 0, line: 1 };
  private file = 0;

  constructor(source: string, options: PreprocessOptions, onDevice?: Preprocessor['onDevice']) {
    this.onDevice = onDevice;
    this.source = source;
    this.options = options;
    this.version = options.version ?? 100;
    this.lexer = new Lexer(source);
    do this.ahead = this.lexer.next();
    while (this.ahead.kind === 'newline');
    // What is predefined depends on the version, and the first directive may ask after it.
    const first = this.ahead.text === '#' ? this.lexer.next() : undefined;
    if (first !== undefined) this.ahead = undefined;
    if (first?.text === 'version') this.setVersion(first);
    this.lexer.longest = this.version === 100 && options.webgl1Limits !== false ? 256 : 1024;
    this.predefine();
    if (first !== undefined && first.text !== 'version') this.directive(first);
  }

  isEnabled(extension: string): boolean {
    return this.enabled.has(extension);
  }

  private nextOfProgram(): Token {
    for (;;) {
      const token = this.ahead ?? this.lexer.next();
      this.ahead = undefined;
      if (token.kind === 'newline') this.startsLine = true;
      else if (this.startsLine && token.text === '#') this.directive(this.lexer.next());
      else {
        if (token.kind === 'end' && this.open.length > 0) fail(this.open[0].at, 'this has no #endif');
        this.startsLine = false;
        this.hasCode = true;
        return token;
      }
    }
  }

  private setVersion(name: Token): void {
    const words = drain(this.lexer).map(({ text }) => text);
    if (!/^(100|300 es)$/.test(words.join(' '))) fail(name.at, "WebGL has only '#version 100' and '#version 300 es'");
    this.version = words[0] === '100' ? 100 : 300;
    if (this.version === 300 && this.lineAt(name.at) > 1) fail(name.at, "'#version 300 es' must be on the first line");
  }

  private predefine(): void {
    const { defines = {}, undefines = [] } = this.options;
    const add = (name: string, body: (at: number | undefined) => number): void => {
      if (!isDeviceMacro(name) || !undefines.includes(name))
        this.macros.byName.set(name, { params: undefined, body, isPredefined: true });
    };
    for (const name of ['GL_ES', 'GL_FRAGMENT_PRECISION_HIGH', ...extensionsOf(this.version)])
      add(name, (at) => Number(this.isDefined(name, at ?? this.lexer.at)));
    add('__VERSION__', () => this.version);
    add('__FILE__', () => this.file);
    add('__LINE__', (at) => this.lineAt(at ?? this.lexer.at));
    for (const [name, value] of Object.entries(defines)) {
      const tokens = drain(new Lexer(`${name} ${value}`)).map(
        ({ kind, text, spaced }) => new Token(kind, text, 0, spaced),
      );
      if (isDeviceMacro(name)) add(name, () => 1);
      else this.define(tokens, 0);
    }
  }

  private directive(name: Token): void {
    if (name.endsLine) return;
    const { text, at } = name;
    if (text === 'elif' || text === 'else' || text === 'endif') {
      if (this.open.length === 0) fail(at, `this #${text} has no #if`);
      if (!this.entersGroup(name)) this.skipGroups();
      return;
    }
    const line = drain(this.lexer);
    if (text === 'if' || text === 'ifdef' || text === 'ifndef') {
      const isTaken =
        text === 'if' ? this.holds(line, at) : this.isDefined(soleName(line, at).text, at) === (text === 'ifdef');
      this.open.push({ at, isTaken, hasElse: false });
      if (!isTaken) this.skipGroups();
    } else if (text === 'define') this.define(line, at);
    else if (text === 'undef') this.macros.byName.delete(this.ownName(soleName(line, at)));
    else if (text === 'extension') this.extension(line, at);
    else if (text === 'pragma') this.pragma(line);
    else if (text === 'line') this.setLine(line, at);
    else if (text === 'error') fail(at, `#error ${spelled(line)}`);
    else fail(at, text === 'version' ? '#version must come before all else' : `${name} is not a directive`);
  }

  /** Takes the line of an `#elif`, `#else` or `#endif`, and says whether what follows it counts. */
  private entersGroup({ text, at }: Token): boolean {
    const line = drain(this.lexer);
    const conditional = this.open[this.open.length - 1];
    if (text !== 'elif') expectEnd(line[0]);
    if (text === 'endif') return this.open.pop() !== undefined;
    if (conditional.hasElse) fail(at, `this #${text} comes after the #else`);
    conditional.hasElse = text === 'else';
    if (conditional.isTaken) return false;
    conditional.isTaken = text === 'else' || this.holds(line, at);
    return conditional.isTaken;
  }

  private skipGroups(): void {
    const { lexer } = this;
    for (let depth = 0; ; ) {
      lexer.skipToDirective();
      if (lexer.next().kind === 'end') return;
      const name = lexer.next();
      const { text } = name;
      if (text === 'if' || text === 'ifdef' || text === 'ifndef') depth++;
      if (depth === 0 && (text === 'elif' || text === 'else' || text === 'endif')) {
        if (this.entersGroup(name)) return;
      } else if (text === 'endif') {
        depth--;
        expectEnd(lexer.next());
      } else if (!name.endsLine) lexer.skipLine();
    }
  }

  private isDefined(name: string, at: number): boolean {
    const { defines = {}, undefines } = this.options;
    const isCertain = this.version === 300 && name === 'GL_FRAGMENT_PRECISION_HIGH';
    if (isDeviceMacro(name) && !isCertain && !(name in defines) && !undefines?.includes(name))
      this.onDevice?.(name, at);
    return this.macros.byName.has(name);
  }

  private holds(line: readonly Token[], at: number): boolean {
    // A `defined` that comes of a macro is only a name.
    const tokens: Token[] = [];
    for (let i = 0; i < line.length; i++) {
      const token = line[i];
      if (token.text !== 'defined') {
        tokens.push(token);
        continue;
      }
      const isEnclosed = line[i + 1]?.text === '(';
      i += isEnclosed ? 2 : 1;
      const { text } = soleName(line.slice(i, i + 1), token.at);
      tokens.push(new Token('number', this.isDefined(text, token.at) ? '1' : '0', at, true));
      if (isEnclosed && line[++i]?.text !== ')') fail(token.at, "the parenthesis of this 'defined' does not close");
    }
    const calculator = new Calculator(this.expanded(tokens, at));
    const value = calculator.expression();
    expectEnd(calculator.token);
    return value !== 0;
  }

  private expanded(line: readonly Token[], at: number): TokenSource {
    return new Expander(listSource(line, new Token('newline', '\n', at, false)), this.macros);
  }

  private define(line: readonly Token[], at: number): void {
    const name = this.ownName(soleName(line.slice(0, 1), at));
    if (name === 'defined' || name.startsWith('GL_')) fail(line[0].at, `the name '${name}' is reserved`);
    const macro = macroOf(line);
    const earlier = this.macros.byName.get(name);
    if (earlier === undefined) this.macros.byName.set(name, macro);
    else if (definition(earlier) !== definition(macro)) fail(line[0].at, `the macro '${name}' is already defined`);
  }

  private ownName(name: Token): string {
    return this.macros.byName.get(name.text)?.isPredefined ? fail(name.at, `${name} is predefined`) : name.text;
  }

  private extension(line: readonly Token[], at: number): void {
    const [, name, behaviour] =
      /^([a-z_]\w*) ?: ?(require|enable|warn|disable)$/i.exec(spelled(line)) ??
      fail(at, "expected '#extension NAME : ' and one of require, enable, warn and disable");
    if (/[A-Z]/.test(behaviour)) fail(at, `'${behaviour}' is not a behaviour of an extension`);
    if (this.hasCode && this.version === 300) fail(at, '#extension must come before all code');
    if (this.hasCode && behaviour === 'disable') fail(at, 'an extension can be disabled only before all code');
    const present: string[] = extensionsOf(this.version).filter((known) => this.macros.byName.has(known));
    if (name === 'all' && /require|enable/.test(behaviour)) fail(at, `cannot ${behaviour} all extensions`);
    if (behaviour === 'require' && !present.includes(name)) fail(line[0].at, `the extension ${name} is not available`);
    for (const known of present) {
      if (name === known || name === 'all') this.enabled[behaviour === 'disable' ? 'delete' : 'add'](known);
    }
    this.extensions.push([name, behaviour]);
  }

  private pragma(line: readonly Token[]): void {
    const text = line.map((token) => (token.text === 'STDGL' ? 'STDGL ' : token.text)).join('');
    if (/^(STDGL invariant\(all\)|(optimize|debug)\(o(n|ff)\))$/.test(text)) this.pragmas.set(text, line[0]);
    else if (/^(optimize|debug)(\([a-zA-Z_]\w*\))?$/.test(text)) fail(line[0].at, `${line[0]} is either (on) or (off)`);
  }

  private setLine(line: readonly Token[], at: number): void {
    const calculator = new Calculator(this.expanded(line, at));
    const number = calculator.expression();
    if (!calculator.token.endsLine) this.file = calculator.expression();
    expectEnd(calculator.token);
    this.known = { at: this.lexer.at, line: number };
  }

  private lineAt(at: number): number {
    const from = this.known.at;
    const breaks = this.source.slice(Math.min(from, at), Math.max(from, at)).match(LINE_BREAK)?.length ?? 0;
    this.known = { at, line: this.known.line + Math.sign(at - from) * breaks };
    return this.known.line;
  }
}

function soleName(line: readonly Token[], at: number): Token {
  if (line[0]?.kind !== 'name') fail(line[0]?.at ?? at, 'expected the name of a macro');
  expectEnd(line[1]);
  return line[0];
}

function expectEnd(token: Token | undefined): void {
  if (token?.endsLine === false) fail(token.at, `expected the end of the line, found ${token}`);
}

function spelled(tokens: readonly Token[]): string {
  return tokens.map(({ text, spaced }, index) => (spaced && index > 0 ? ` ${text}` : text)).join('');
}

function definition({ params, body }: Macro): string {
  return `${params?.length} ${params} ${spelled(body as Token[])}`;
}
