/** Spells a tree whose names are chosen, with the fewest parentheses that WGSL's grammar allows. */
import type { Call, Expression } from '../../structured/expression.ts';
import { Output } from '../../structured/output.ts';
import { settled } from '../../structured/phrases.ts';
import {
  type Attribute,
  type Declaration,
  elseIf,
  type For,
  type FunctionDeclaration,
  type Global,
  type If,
  type Local,
  type Loop,
  type Statement,
  type Struct,
  type Switch,
  type Typed,
} from '../../structured/statement.ts';
import { contains } from '../../structured/walker.ts';
import { keepsApart } from '../words.ts';
import { enclosesLeft, levelOf, PRIMARY, precedenceOf, SUM, UNARY } from './precedence.ts';

export interface Program {
  readonly extensions: readonly string[];
  /** The severity of each rule that has a filter. */
  readonly severities: ReadonlyMap<string, string>;
  readonly declarations: readonly Declaration[];
}

export function print(program: Program, minify: boolean): string {
  const printer = new Printer(minify);
  printer.program(program);
  return printer.out.text;
}

export class Printer {
  readonly out: Output;
  private readonly minify: boolean;

  constructor(minify: boolean) {
    this.out = new Output(minify ? keepsApart : undefined);
    this.minify = minify;
  }

  program({ extensions, severities, declarations }: Program): void {
    const { out } = this;
    if (extensions.length > 0) {
      out.write('enable').space();
      this.separated(extensions, (extension) => out.write(extension));
      out.write(';').line();
    }
    for (const [rule, severity] of severities) out.write(`diagnostic(${severity},`).space().write(`${rule});`).line();
    let wasLong = false;
    for (const node of declarations) {
      const isLong = node.kind !== 'global';
      if ((isLong || wasLong) && out.text !== '') out.line();
      if (node.kind === 'global') this.global(node);
      else if (node.kind === 'struct') this.struct(node);
      else this.function(node);
      out.line();
      wasLong = isLong;
    }
  }

  attributes(attributes: readonly Attribute[], lastBlank = ' '): void {
    for (let index = 0; index < attributes.length; index++) {
      const { name, args } = attributes[index];
      this.out.write(`@${name}`);
      if (args.length > 0) this.sums('(', args, ')');
      this.out.space(index + 1 < attributes.length ? ' ' : lastBlank);
    }
  }

  expression(given: Expression): void {
    const { out } = this;
    const node = settled(given);
    switch (node.kind) {
      case 'literal':
      case 'name':
        out.write(node.text);
        break;
      case 'word':
        out.write(node.text);
        if (node.template.length > 0) this.sums('<', node.template, '>');
        break;
      case 'call':
        this.call(node);
        break;
      case 'member':
        this.within(node.base, PRIMARY);
        out.write('.').write(node.member);
        break;
      case 'index':
        this.within(node.base, PRIMARY);
        out.write('[');
        this.expression(node.index);
        out.write(']');
        break;
      case 'unary': {
        const { operator, operand } = node;
        out.write(operator);
        this.within(operand, operand.kind === 'unary' && operand.operator === operator ? PRIMARY : UNARY);
        break;
      }
      case 'binary':
        this.enclosed(node.left, enclosesLeft(node));
        out.space().write(node.operator).space();
        this.within(node.right, precedenceOf(node.operator).operand);
    }
  }

  private global(node: Global): void {
    this.attributes(node.attributes);
    this.expression(node.keyword);
    this.definition(node);
    this.out.write(';');
  }

  private definition({ name, type, value }: Global | Local): void {
    const { out } = this;
    out.space().write(name.text);
    if (type !== undefined) {
      out.write(':').space();
      this.expression(type);
    }
    if (value !== undefined) {
      out.space().write('=').space();
      this.expression(value);
    }
  }

  private struct({ name, members }: Struct): void {
    const { out } = this;
    out.write('struct').space().write(name.text).space();
    out.braced(members, (member, index) => {
      this.typed(member.name, member);
      if (!this.minify || index + 1 < members.length) out.write(',');
    });
  }

  private typed(name: string, { attributes, type }: Typed): void {
    this.attributes(attributes);
    this.out.write(name).write(':').space();
    this.expression(type);
  }

  private function({ attributes, name, params, result, body }: FunctionDeclaration): void {
    const { out } = this;
    this.attributes(attributes, '\n');
    out.write('fn').space().write(name.text).write('(');
    this.separated(params, (param) => this.typed(param.name.text, param));
    out.write(')');
    if (result !== undefined) {
      out.space().write('->').space();
      this.attributes(result.attributes);
      this.expression(result.type);
    }
    this.block(body);
  }

  private block(statements: readonly Statement[]): void {
    this.out.space().braced(statements, (statement) => this.statement(statement));
  }

  private statement(node: Statement): void {
    if (node.kind === 'if') this.if(node);
    else if (node.kind === 'switch') this.switch(node);
    else if (node.kind === 'loop') this.loop(node);
    else if (node.kind === 'for') this.for(node);
    else {
      this.simple(node);
      this.out.write(';');
    }
  }

  private simple(node: Exclude<Statement, If | Switch | Loop | For>): void {
    const { out } = this;
    switch (node.kind) {
      case 'let':
      case 'var':
        out.write(node.kind);
        this.definition(node);
        break;
      case 'assignment':
        this.expression(node.place);
        if (node.value === undefined) out.write(node.operator + node.operator);
        else {
          out.space().write(`${node.operator}=`).space();
          this.expression(node.value);
        }
        break;
      case 'call':
        this.call(node);
        break;
      case 'ignore':
        out.write('_').space().write('=').space();
        this.expression(node.value);
        break;
      case 'break if':
      case 'return':
        out.write(node.kind);
        if (node.value === undefined) break;
        out.space();
        this.expression(node.value);
        break;
      default:
        out.write(node.kind);
    }
  }

  private if(node: If): void {
    this.headed('if', node.condition);
    this.block(node.body);
    if (node.otherwise.length === 0) return;
    this.out.space().write('else');
    const next = elseIf(node);
    if (next === undefined) this.block(node.otherwise);
    else {
      this.out.space();
      this.if(next);
    }
  }

  private switch({ selector, cases }: Switch): void {
    const { out } = this;
    this.headed('switch', selector);
    out.space().braced(cases, ({ labels, body }) => {
      if (labels.length === 0) out.write('default');
      else out.write('case').space();
      this.separated(labels, (label) => out.write(String(label)));
      this.block(body);
    });
  }

  private loop({ body, continuing }: Loop): void {
    const { out } = this;
    const items = continuing.length === 0 ? body : [...body, 'continuing' as const];
    out.write('loop').space();
    out.braced(items, (item) => {
      if (item !== 'continuing') return this.statement(item);
      out.write(item);
      this.block(continuing);
    });
  }

  private for({ start, condition, step, body }: For): void {
    const { out } = this;
    if (step === undefined) this.headed('while', condition);
    else {
      out.write('for').space().write('(');
      if (start !== undefined) this.simple(start);
      out.write(';').space();
      this.expression(condition);
      out.write(';').space();
      this.simple(step);
      out.write(')');
    }
    this.block(body);
  }

  /** wgsl_reflect takes a parenthesis after the keyword to enclose all the rest. */
  private headed(keyword: 'if' | 'while' | 'switch', head: Expression): void {
    this.out.write(keyword).space();
    this.enclosed(head, startsWithParenthesis(head));
  }

  /** In `f(a < b, c > d)`, the grammar finds a template list. */
  private call({ callee, args }: Call): void {
    const { out } = this;
    const lastCloser = args.findLastIndex(mayCloseTemplate);
    this.expression(callee);
    out.write('(');
    for (let index = 0; index < args.length; index++) {
      const arg = args[index];
      if (index > 0) out.write(',').space();
      this.enclosed(arg, index < lastCloser && mayOpenTemplate(arg));
    }
    out.write(')');
  }

  /** A list in which nothing may bind more loosely than a sum. */
  private sums(open: string, items: readonly Expression[], close: string): void {
    this.out.write(open);
    this.separated(items, (item) => this.within(item, SUM));
    this.out.write(close);
  }

  private separated<Item>(items: readonly Item[], write: (item: Item) => unknown): void {
    for (let index = 0; index < items.length; index++) {
      if (index > 0) this.out.write(',').space();
      write(items[index]);
    }
  }

  private within(node: Expression, loosest: number): void {
    this.enclosed(node, levelOf(node) > loosest);
  }

  private enclosed(node: Expression, isEnclosed: boolean): void {
    if (isEnclosed) this.out.write('(');
    this.expression(node);
    if (isEnclosed) this.out.write(')');
  }
}

function startsWithParenthesis(node: Expression): boolean {
  if (node.kind === 'binary') return enclosesLeft(node) || startsWithParenthesis(node.left);
  if (node.kind !== 'member' && node.kind !== 'index') return false;
  return levelOf(node.base) > PRIMARY || startsWithParenthesis(node.base);
}

function mayOpenTemplate(arg: Expression): boolean {
  return levelOf(arg) > SUM && contains(arg, (node) => node.kind === 'binary' && node.operator === '<');
}

function mayCloseTemplate(arg: Expression): boolean {
  return levelOf(arg) > SUM && contains(arg, hasClosingAngle);
}

function hasClosingAngle(node: Expression): boolean {
  return node.kind === 'binary' ? node.operator[0] === '>' : node.kind === 'word' && node.template.length > 0;
}
