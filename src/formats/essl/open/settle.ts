/**
 * The preprocessor for text that is not all there is. It expands the macros whose bodies are certain and resolves the
 * conditionals that are. The rest stay, with every `#define`: `outline.ts` finds which of those nothing can use.
 */
import type { EsslVersion } from '../../../ir/essl.ts';
import { MAX_ESSL_NESTING } from '../../../ir/limits.ts';
import { fail } from '../../source/fault.ts';
import { withoutIdleZeros } from '../../source/literals.ts';
import { isDeviceMacro } from '../extensions.ts';
import { Token } from '../reader/lexer.ts';
import { drain, Expander, listSource, type Macro, macroOf } from '../reader/macros.ts';
import type { Chunks } from './chunks.ts';
import { type Condition, reduce, soleQuestion } from './conditions.ts';
import { type Changes, MacroTable } from './macro-table.ts';
import { asWritten, END, isName, isStray, joined, type Passage, passagesOf, type Tokens } from './tokens.ts';

/** What is known of the text that the browser will get, beyond the file. */
export interface Surroundings {
  /** Nothing but the prelude is put before the file. */
  readonly isFinal: boolean;
  readonly prelude: string;
  /** Of a text with no `#version`. Undefined if the engine may choose either. */
  readonly version?: EsslVersion;
  readonly defines: Readonly<Record<string, string>>;
  readonly undefines: readonly string[];
  readonly chunks: Chunks;
}

export interface Settled {
  readonly prelude: Tokens;
  readonly tokens: Tokens;
  /** Undefined if the engine may choose either. */
  readonly version: EsslVersion | undefined;
  /** The names that may still be macros where they stand. */
  readonly unsettled: ReadonlySet<string>;
  /** Those, and all that are macros anywhere. */
  readonly macros: ReadonlySet<string>;
}

/** Throws a `Fault` for text that it cannot follow. */
export function settle(text: string, surroundings: Surroundings): Settled {
  const settler = new Settler(surroundings);
  const own = passagesOf(text);
  const before = passagesOf(surroundings.prelude);
  const version = versionOf([...before, ...own]) ?? surroundings.version;
  const given = settler.predefine(version);
  const prelude = settler.run(before);
  const tokens = settler.run(own);
  const start = Number(tokens[0]?.startsWith('#version') === true);
  const { unsettled } = settler;
  const macros = new Set([...unsettled, ...settler.defined]);
  return { prelude, tokens: [...tokens.slice(0, start), ...given, ...tokens.slice(start)], version, unsettled, macros };
}

/** The directives that say what `-D` and `-U` did, for text that could not be settled. */
export function givenDirectives({ defines, undefines }: Surroundings): string[] {
  return [...Object.entries(defines).flatMap(definition), ...undefines.flatMap(removal)];
}

/** The engine may well define it too, and with another body that would be an error. */
function definition([head, body]: [string, string]): string[] {
  return isDeviceMacro(head) ? [] : [`#ifndef ${nameOf(head)}`, `#define ${head} ${body}`.trim(), '#endif'];
}

function removal(name: string): string[] {
  return isDeviceMacro(name) ? [] : [`#undef ${name}`];
}

function nameOf(head: string): string {
  return head.replace(/\(.*/, '');
}

function versionOf([first]: readonly Passage[]): EsslVersion | undefined {
  if (!first?.isDirective || first.tokens[0].text !== 'version') return undefined;
  return first.tokens[1]?.text === '300' ? 300 : 100;
}

/** An `#if` whose `#endif` is still to come. */
interface Conditional {
  /** Whether the text that follows may reach the compiler. */
  isLive: boolean;
  /** One of its arms so far is certain to be taken, if none before it is. */
  isDecided: boolean;
  hasElse: boolean;
  /** Of the table as the current arm began, once an arm has been left open. */
  mark: number | undefined;
  readonly arms: Changes[];
  /** What the later arms know, since the earlier were not taken. */
  readonly answers: [name: string, isDefined: boolean][];
}

class Settler {
  readonly unsettled = new Set<string>();
  readonly defined = new Set<string>();
  private readonly surroundings: Surroundings;
  private readonly table: MacroTable;
  /** No include changes these. */
  private readonly fixed = new Set<string>();
  private readonly open: Conditional[] = [];
  private output: string[] = [];

  constructor(surroundings: Surroundings) {
    this.surroundings = surroundings;
    this.table = new MacroTable(surroundings.isFinal);
  }

  /** Gives the directives that an include may need. */
  predefine(version: EsslVersion | undefined): string[] {
    const { defines, undefines } = this.surroundings;
    const builtIn = {
      GL_ES: '1',
      ...(version !== undefined && { __VERSION__: `${version}` }),
      ...(version === 300 && { GL_FRAGMENT_PRECISION_HIGH: '1' }),
    };
    for (const [head, body] of Object.entries({ ...builtIn, ...defines })) {
      this.table.set(nameOf(head), macroOf(passagesOf(`${head} ${body}`)[0].tokens));
      this.defined.add(nameOf(head));
    }
    for (const name of undefines) this.table.set(name, 'undefined');
    for (const name of this.table.names()) this.fixed.add(name);
    for (const name of ['__LINE__', '__FILE__', '__VERSION__'])
      if (!this.fixed.has(name)) this.table.set(name, 'defined');
    return Object.entries(defines).flatMap(definition);
  }

  run(passages: readonly Passage[]): string[] {
    this.output = [];
    for (const { isDirective, tokens } of passages) {
      const name = isDirective ? tokens[0].text : '';
      if (/^(if(n?def)?|elif|else|endif)$/.test(name)) this.conditional(tokens);
      else if (this.open.at(-1)?.isLive === false) continue;
      else if (isDirective) this.directive(tokens);
      else for (const token of this.expanded(tokens)) this.output.push(token);
    }
    if (this.open.length > 0) fail(passages[passages.length - 1].tokens[0].at, 'an #if has no #endif');
    return this.output;
  }

  private expanded(tokens: readonly Token[]): string[] {
    return drain(new Expander(listSource(tokens, END), this.table.known)).map((token) => {
      const { kind, text } = token;
      // The browser would expand what is written here once more.
      if (token.isSpent) fail(token.at, `the macro ${token} names itself`);
      if (isStray(token)) fail(token.at, `${token} is no part of GLSL`);
      if (kind !== 'name') return text;
      const fact = this.table.get(text);
      const mayBeMacro = fact === 'unknown' ? this.defined.has(text) : fact !== 'undefined';
      if (mayBeMacro) this.unsettled.add(text);
      return text;
    });
  }

  private directive(tokens: readonly Token[]): void {
    const [{ text: kind, at }, operand] = tokens;
    if (kind === 'define' || kind === 'undef') {
      if (operand?.kind !== 'name' || isDeviceMacro(operand.text)) fail(at, 'expected the name of a macro');
      const macro = kind === 'define' ? macroOf(tokens.slice(1)) : undefined;
      this.table.set(operand.text, macro ?? 'undefined');
      this.defined.add(operand.text);
      this.output.push(macro === undefined ? asWritten(tokens) : defineLine(operand.text, macro));
      return;
    }
    const line = asWritten(tokens);
    this.output.push(line);
    if (!standsForText(line)) return;
    const chunk = this.surroundings.chunks.of(line);
    for (const name of chunk?.changes ?? this.table.names()) {
      if (this.fixed.has(name) || name.startsWith('__')) continue;
      this.table.set(name, 'unknown');
      if (chunk !== undefined) this.defined.add(name);
    }
  }

  private conditional(tokens: readonly Token[]): void {
    const { text: kind, at } = tokens[0];
    const { open } = this;
    if (kind.startsWith('if')) {
      const isDecided = open.at(-1)?.isLive === false;
      open.push({ isLive: false, isDecided, hasElse: false, mark: undefined, arms: [], answers: [] });
      if (open.length > MAX_ESSL_NESTING) fail(at, `this nests deeper than the limit of ${MAX_ESSL_NESTING}`);
    }
    const conditional = open.at(-1) ?? fail(at, `this #${kind} has no #if`);
    if (conditional.isLive && conditional.mark !== undefined)
      conditional.arms.push(this.table.undoSince(conditional.mark));
    conditional.isLive = false;
    if (kind === 'endif') {
      this.close(conditional);
      return;
    }
    if (conditional.arms.length > MAX_ESSL_NESTING) fail(at, `this has more open arms than ${MAX_ESSL_NESTING}`);
    if (conditional.hasElse) fail(at, `this #${kind} comes after the #else`);
    conditional.hasElse = kind === 'else';
    if (!conditional.isDecided) this.enter(conditional, kind === 'else' || this.conditionOf(tokens), tokens.slice(1));
  }

  private enter(conditional: Conditional, condition: Condition, line: readonly Token[]): void {
    if (condition === false) return;
    const isFirst = conditional.mark === undefined;
    conditional.isLive = true;
    conditional.isDecided = condition === true;
    if (condition === true && isFirst) return;
    this.assumeNoEarlierArm(conditional);
    if (condition === true) {
      this.output.push('#else');
      return;
    }
    for (const token of condition) if (isName(token)) this.unsettled.add(token.replace('defined ', ''));
    const question = soleQuestion(condition);
    if (question !== undefined && isFirst) this.output.push(`#if${question[1] ? '' : 'n'}def ${question[0]}`);
    else this.output.push(`#${isFirst ? 'if' : 'elif'} ${joined(spelled(condition, line))}`);
    if (question === undefined) return;
    this.assume(question);
    conditional.answers.push([question[0], !question[1]]);
  }

  private close(conditional: Conditional): void {
    this.open.pop();
    if (conditional.mark === undefined) return;
    if (!conditional.isDecided) conditional.arms.push(this.table.undoSince(this.assumeNoEarlierArm(conditional)));
    this.table.merge(conditional.arms);
    this.output.push('#endif');
  }

  private assumeNoEarlierArm(conditional: Conditional): number {
    conditional.mark = this.table.mark();
    for (const answer of conditional.answers) this.assume(answer);
    return conditional.mark;
  }

  private assume([name, isDefined]: [string, boolean]): void {
    this.table.set(name, isDefined ? 'defined' : 'undefined');
  }

  private conditionOf([{ text: kind, at }, ...line]: readonly Token[]): Condition {
    const asked = (name: Token | undefined): Token => {
      if (name?.kind !== 'name') fail(at, 'expected the name of a macro');
      const fact = this.table.get(name.text);
      const text = fact === 'unknown' ? `defined ${name.text}` : `${Number(fact !== 'undefined')}`;
      return new Token('number', text, at, true);
    };
    if (kind === 'ifdef' || kind === 'ifndef') {
      if (line.length > 1) fail(at, 'expected the end of the line');
      return reduce([...(kind === 'ifdef' ? [] : ['!']), asked(line[0]).text]);
    }
    const tokens: Token[] = [];
    for (let index = 0; index < line.length; index++) {
      if (line[index].text !== 'defined') tokens.push(line[index]);
      else if (line[++index]?.text !== '(') tokens.push(asked(line[index]));
      else {
        tokens.push(asked(line[++index]));
        if (line[++index]?.text !== ')') fail(at, "the parenthesis of this 'defined' does not close");
      }
    }
    return reduce(this.expanded(tokens));
  }
}

/**
 * Babylon.js and PlayCanvas evaluate conditions themselves. They know `defined` only with parentheses, and compare only
 * what has a name on the left, so a condition on a macro's value stays whole.
 */
function spelled(condition: Tokens, line: readonly Token[]): Tokens {
  const asksValue = condition.some((token) => isName(token) && !token.startsWith('defined '));
  return asksValue
    ? line.map(({ text }) => text)
    : condition.map((token) => token.replace(/^defined (\w+)/, 'defined($1)'));
}

/** An include, or a pragma that only an engine knows, such as `#pragma maplibre: define …`. */
export function standsForText(directive: string): boolean {
  return !/^#(if|ifdef|ifndef|elif|else|endif|define|undef|version|extension|error|line|pragma (optimize|debug|STDGL))\b/.test(
    directive,
  );
}

function defineLine(name: string, { params, body }: Macro): string {
  const text = joined((body as readonly Token[]).map(({ text }) => withoutIdleZeros(text)));
  return `#define ${name}${params === undefined ? '' : `(${params})`} ${text}`.trimEnd();
}
