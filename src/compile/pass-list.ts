/**
 * Pipelines as users write them:
 *
 *     inline(limit=8),loop(fold,cse,dce),-Os
 *
 * An option's default gives its type. A bare option is `true`, and a list is `[a,b]`.
 */
import { BurnishError } from '../ir/error.ts';
import type { Pass, PassOption, PassOptions } from '../passes/pass.ts';
import { loop, type Pipeline, type Step, using } from '../pipelines/pipeline.ts';
import { OPTIMIZE, OPTIMIZE_SIZE } from '../pipelines/portable.ts';
import { known } from './names.ts';

export const NAMED_PIPELINES: ReadonlyMap<string, Pipeline> = new Map([
  ['-O', OPTIMIZE],
  ['-Os', OPTIMIZE_SIZE],
]);

const TOKEN = /[(),=[\]]|[^\s(),=[\]]+/g;
const PUNCTUATION = '(),=[]';
const END = '';

export function parsePassList(text: string, passes: readonly Pass[]): Pipeline {
  return NAMED_PIPELINES.get(text) ?? new Parser('pass list', text, passes).steps(END);
}

/** Whether a list has more than `-O` and `-Os`. */
export function namesPasses(text: string): boolean {
  return (text.match(TOKEN) ?? []).some((token) => token !== ',' && !NAMED_PIPELINES.has(token));
}

/** What has options: a pass, a target or a key. */
export type Owner = Pick<Pass, 'name' | 'defaults' | 'choices'>;

/** Options as they stand between the parentheses of a pass. `noun` is what the owner calls one. */
export function parseOptions(text: string, owner: Owner, noun: string): PassOptions {
  return new Parser(`${owner.name} ${noun}s`, text, []).options(owner, noun, END);
}

export function checkChoice(owner: Owner, name: string, value: PassOption): void {
  const choices = owner.choices?.[name];
  if (choices !== undefined) for (const item of [value].flat()) known(`${owner.name} ${name}`, String(item), choices);
}

class Parser {
  private readonly subject: string;
  private readonly tokens: readonly string[];
  private readonly passes: readonly Pass[];
  private position = 0;

  constructor(subject: string, text: string, passes: readonly Pass[]) {
    this.subject = subject;
    this.tokens = [...(text.match(TOKEN) ?? []), END];
    this.passes = passes;
  }

  steps(closer: string): Step[] {
    return this.list(closer, () => this.item()).flat();
  }

  options(owner: Owner, noun: string, closer: string): PassOptions {
    return Object.fromEntries(this.list(closer, () => this.option(owner, noun)));
  }

  private item(): Pipeline {
    const names = [...this.passes.map((pass) => pass.name), ...NAMED_PIPELINES.keys(), 'loop'];
    const name = known('pass', this.word('a pass'), names);
    const pass = this.passes[names.indexOf(name)];
    if (pass !== undefined) return [using(pass, this.accept('(') ? this.options(pass, 'option', ')') : {})];
    const named = NAMED_PIPELINES.get(name);
    if (named !== undefined) return named;
    if (!this.accept('(')) this.fail("'('");
    return [loop(...this.steps(')'))];
  }

  private option(owner: Owner, noun: string): [string, PassOption] {
    const name = known(`${owner.name} ${noun}`, this.word('an option'), Object.keys(owner.defaults));
    const example = owner.defaults[name];
    if (!this.accept('=')) return typeof example === 'boolean' ? [name, true] : this.fail("'='");
    const value = this.value(example);
    checkChoice(owner, name, value);
    return [name, value];
  }

  private value(example: PassOption): PassOption {
    if (typeof example !== 'object') return this.scalar(typeof example);
    const element = (): PassOption => this.scalar(typeof example[0]);
    return (this.accept('[') ? this.list(']', element) : [element()]) as string[] | number[];
  }

  /** The elements of a list whose default is empty have the type `undefined`, and are what they look like. */
  private scalar(type: string): PassOption {
    const token = this.tokens[this.position];
    const isNumber = token !== END && !Number.isNaN(Number(token));
    if (type === 'boolean' && token !== 'true' && token !== 'false') this.fail('true or false');
    if (type === 'number' && !isNumber) this.fail('a number');
    this.word('a value');
    if (type === 'boolean') return token === 'true';
    return isNumber && type !== 'string' ? Number(token) : token;
  }

  private list<T>(closer: string, element: () => T): T[] {
    const elements: T[] = [];
    while (!this.accept(closer)) {
      if (elements.length > 0 && !this.accept(',')) this.fail(closer === END ? "','" : `',' or '${closer}'`);
      elements.push(element());
    }
    return elements;
  }

  private word(what: string): string {
    if (PUNCTUATION.includes(this.tokens[this.position])) this.fail(what);
    return this.tokens[this.position++];
  }

  private accept(token: string): boolean {
    if (this.tokens[this.position] !== token) return false;
    this.position++;
    return true;
  }

  private fail(expected: string): never {
    const token = this.tokens[this.position];
    const place = this.position === 0 ? 'at the start' : `after '${this.tokens.slice(0, this.position).join('')}'`;
    throw new BurnishError(
      `${this.subject}: expected ${expected} ${place}, found ${token === END ? 'the end' : `'${token}'`}`,
    );
  }
}
