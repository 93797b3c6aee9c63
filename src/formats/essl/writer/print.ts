/** Spells a tree whose names are chosen, with the fewest parentheses. Minified, it joins declarations and drops braces. */
import { type Expression, literal } from '../../structured/expression.ts';
import { Output } from '../../structured/output.ts';
import {
  type Attribute,
  type Declaration,
  elseIf,
  type For,
  type FunctionDeclaration,
  type Global,
  type If,
  type Local,
  type Statement,
  type Struct,
  type Switch,
  type Update,
} from '../../structured/statement.ts';
import { type Defaults, familyOf } from './defaults.ts';
import { CONDITIONAL, loosenessOf, PRIMARY, UNARY } from './precedence.ts';
import { type Block, dissect, isBlock } from './types.ts';

export interface Program {
  readonly directives: readonly string[];
  readonly defaults: Defaults;
  readonly declarations: readonly Declaration[];
}

/** The condition of a loop that has none. */
export const FOREVER = literal('');

/** A name in a declaration, which neighbours with the same `head` can share. */
interface Declarator {
  readonly head: string;
  readonly name: string;
  readonly length: Expression | undefined;
  readonly value: Expression | undefined;
}

const WORD = /\w/;

export function print({ directives, defaults, declarations }: Program, minify: boolean): string {
  const printer = new Printer(defaults, minify);
  printer.program(declarations);
  return directives.map((line) => `${line}\n`).join('') + printer.out.text;
}

function keepsApart(_: string, last: string, next: string): boolean {
  const [end, start] = [last[last.length - 1], next[0]];
  return end === '-' || end === '+' ? start === end : WORD.test(end) && WORD.test(start);
}

class Printer {
  readonly out: Output;
  private readonly defaults: Defaults;
  private readonly minify: boolean;
  private readonly heads = new Map<Expression, string>();

  constructor(defaults: Defaults, minify: boolean) {
    this.out = new Output(minify ? keepsApart : undefined);
    this.defaults = defaults;
    this.minify = minify;
  }

  program(declarations: readonly Declaration[]): void {
    const { out } = this;
    for (const [family, precision] of this.defaults.stated) out.write(`precision ${precision} ${family};`).line();
    let wasLong = true;
    for (const item of this.joined(declarations, (node) =>
      node.kind === 'global' && !isBlock(node) ? this.global(node) : undefined,
    )) {
      const isLong = !Array.isArray(item);
      if ((isLong || wasLong) && out.text !== '') out.line();
      if (Array.isArray(item)) this.declaration(item);
      else if (item.kind === 'function') this.function(item);
      else if (item.kind === 'struct') this.struct('struct', item);
      else this.uniformBlock(item as Block);
      if (Array.isArray(item) || item.kind !== 'function') out.write(';');
      out.line();
      wasLong = isLong;
    }
  }

  /** Each item that is a declarator is put in a list, with those that follow it and can share its declaration. */
  private joined<Item>(
    items: readonly Item[],
    asDeclarator: (item: Item) => Declarator | undefined,
  ): (Item | Declarator[])[] {
    const joined: (Item | Declarator[])[] = [];
    for (const item of items) {
      const declarator = asDeclarator(item);
      const last = joined.at(-1);
      const canJoin =
        this.minify &&
        Array.isArray(last) &&
        last[0].head === declarator?.head &&
        !/location|^invariant$/.test(declarator.head);
      if (canJoin) last.push(declarator);
      else joined.push(declarator === undefined ? item : [declarator]);
    }
    return joined;
  }

  private global({ attributes, keyword, name, type, value }: Global): Declarator {
    if (type === undefined) return { head: keyword.text, name: name.text, length: undefined, value };
    return this.declarator([...attributes, { name: keyword.text, args: [] }], name.text, type, value);
  }

  private local({ name, type, value }: Local): Declarator {
    return this.declarator([], name.text, type as Expression, value);
  }

  private declarator(qualifiers: readonly Attribute[], name: string, type: Expression, value?: Expression): Declarator {
    let head = '';
    for (const { name, args } of qualifiers) {
      if (args.length > 0)
        head += `${name}(${args.map(this.setting, this).join(this.minify ? ',' : ', ')})${this.minify ? '' : ' '}`;
      else if (name !== '') head += `${name} `;
    }
    return { head: head + this.head(type), name, length: dissect(type).length, value };
  }

  private setting(node: Expression): string {
    if (node.kind !== 'binary') return dissect(node).element;
    return [node.left, node.right].map(this.setting, this).join(this.minify ? '=' : ' = ');
  }

  /** A type without its length, and without a precision that goes without saying. */
  private head(type: Expression): string {
    let head = this.heads.get(type);
    if (head === undefined) {
      const { precision, element } = dissect(type);
      const isSaid = precision !== undefined && precision !== this.defaults.inForce.get(familyOf(element));
      head = isSaid ? `${precision} ${element}` : element;
      this.heads.set(type, head);
    }
    return head;
  }

  private declaration(declarators: readonly Declarator[]): void {
    const { out } = this;
    out.write(declarators[0].head).space();
    this.separated(declarators, ({ name, length, value }) => {
      out.write(name);
      this.subscript(length);
      if (value === undefined) return;
      out.space().write('=').space();
      this.expression(value);
    });
  }

  private struct(keyword: string, { name, members }: Struct): void {
    const { out } = this;
    out.write(keyword).space().write(name.text).space();
    const lists = this.joined(members, ({ attributes, name, type }) => this.declarator(attributes, name, type));
    out.braced(lists as Declarator[][], (list) => {
      this.declaration(list);
      out.write(';');
    });
  }

  private uniformBlock({ struct, hasInstance, name, type }: Block): void {
    this.struct('uniform', struct);
    if (hasInstance) this.out.space().write(name.text);
    this.subscript(dissect(type as Expression).length);
  }

  private function({ name, params, result, body }: FunctionDeclaration): void {
    const { out } = this;
    const type = result?.type as Expression;
    out.write(this.head(type));
    this.subscript(dissect(type).length);
    out.space().write(name.text).write('(');
    this.separated(params, ({ attributes, name, type }) =>
      this.declaration([this.declarator(attributes, name.text, type)]),
    );
    out.write(')');
    this.braced(body);
  }

  private braced(statements: readonly Statement[]): void {
    const items = this.joined(statements, (node) => (node.kind === 'var' ? this.local(node) : undefined));
    this.out.space().braced(items, (item) => {
      if (!Array.isArray(item)) return this.statement(item);
      this.declaration(item);
      this.out.write(';');
    });
  }

  /** What an `if` or a loop controls. */
  private body(statements: readonly Statement[], isBeforeElse = false): void {
    const [only] = statements;
    const isBare = this.minify && statements.length === 1 && only.kind !== 'var' && !(isBeforeElse && takesElse(only));
    if (!isBare) this.braced(statements);
    else {
      this.out.space();
      this.statement(only);
    }
  }

  private statement(node: Statement): void {
    const { out } = this;
    if (node.kind === 'if') this.if(node);
    else if (node.kind === 'switch') this.switch(node);
    else if (node.kind === 'for') this.for(node);
    else {
      if (node.kind === 'assignment' || node.kind === 'call') this.update(node);
      else out.write(node.kind);
      if (node.kind === 'return' && node.value !== undefined) {
        out.space();
        this.expression(node.value);
      }
      out.write(';');
    }
  }

  private update(node: Update): void {
    const { out } = this;
    this.expression(node.kind === 'call' ? node : node.place);
    if (node.kind === 'call') return;
    if (node.value === undefined) out.write(node.operator + node.operator);
    else {
      out.space().write(`${node.operator}=`).space();
      this.expression(node.value);
    }
  }

  private if(node: If): void {
    const { out } = this;
    this.headed('if', node.condition);
    this.body(node.body, node.otherwise.length > 0);
    if (node.otherwise.length === 0) return;
    out.space().write('else');
    const next = elseIf(node);
    if (next === undefined) this.body(node.otherwise);
    else {
      out.space();
      this.if(next);
    }
  }

  private switch({ selector, signed, cases }: Switch): void {
    const { out } = this;
    this.headed('switch', selector);
    out.space().braced(cases, ({ labels, body }) => {
      if (labels.length === 0) out.write('default:');
      for (const [index, label] of labels.entries()) {
        if (index > 0) out.line();
        out
          .write('case')
          .space()
          .write(`${label}${signed ? '' : 'u'}:`);
      }
      const jumps = /^(break|continue|return|discard)$/.test(body.at(-1)?.kind ?? '');
      const all: readonly Statement[] = jumps ? body : [...body, { kind: 'break' }];
      if (!this.minify || all.some(({ kind }) => kind === 'var')) this.braced(all);
      else for (const statement of all) this.statement(statement);
    });
  }

  private for({ start, condition, step, body }: For): void {
    const { out } = this;
    if (start === undefined && step === undefined && condition !== FOREVER) this.headed('while', condition);
    else {
      out.write('for').space().write('(');
      if (start !== undefined) this.declaration([this.local(start)]);
      out.write(';');
      if (condition !== FOREVER) {
        out.space();
        this.expression(condition);
      }
      out.write(';');
      if (step !== undefined) {
        out.space();
        this.update(step);
      }
      out.write(')');
    }
    this.body(body);
  }

  private headed(keyword: string, head: Expression): void {
    this.out.write(keyword).space().write('(');
    this.expression(head);
    this.out.write(')');
  }

  private expression(node: Expression): void {
    const { out } = this;
    switch (node.kind) {
      case 'literal':
      case 'name':
      case 'word':
        out.write(node.text);
        break;
      case 'call':
        this.expression(node.callee);
        out.write('(');
        this.separated(node.args, (arg) => this.expression(arg));
        out.write(')');
        break;
      case 'member':
        this.within(node.base, PRIMARY);
        out.write('.').write(node.member);
        break;
      case 'index':
        this.within(node.base, PRIMARY);
        this.subscript(node.index);
        break;
      case 'unary':
        out.write(node.operator);
        this.within(node.operand, node.operand.kind === 'unary' ? PRIMARY : UNARY);
        break;
      case 'binary':
        this.within(node.left, loosenessOf(node));
        out.space().write(node.operator).space();
        this.within(node.right, loosenessOf(node) - 1);
        break;
      case 'conditional':
        this.within(node.condition, CONDITIONAL - 1);
        out.space().write('?').space();
        this.within(node.whenTrue, this.minify ? CONDITIONAL : CONDITIONAL - 1);
        out.space().write(':').space();
        this.expression(node.whenFalse);
    }
  }

  private subscript(index: Expression | undefined): void {
    if (index === undefined) return;
    this.out.write('[');
    this.expression(index);
    this.out.write(']');
  }

  private within(node: Expression, loosest: number): void {
    const isEnclosed = loosenessOf(node) > loosest;
    if (isEnclosed) this.out.write('(');
    this.expression(node);
    if (isEnclosed) this.out.write(')');
  }

  private separated<Item>(items: readonly Item[], write: (item: Item) => unknown): void {
    for (let index = 0; index < items.length; index++) {
      if (index > 0) this.out.write(',').space();
      write(items[index]);
    }
  }
}

/** Whether an `else` after it, with no braces around it, could be taken for its own. */
function takesElse(node: Statement): boolean {
  if (node.kind === 'if' && node.otherwise.length === 0) return true;
  const tail = node.kind === 'if' ? node.otherwise : node.kind === 'for' ? node.body : [];
  return tail.length === 1 && takesElse(tail[0]);
}
