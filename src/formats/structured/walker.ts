import { type Expression, partsOf } from './expression.ts';
import type { Attribute, Declaration, Statement, Typed } from './statement.ts';

/** Visits all of a tree in the order of its text, but not the values of phrases. A subclass overrides what it looks for. */
export class Walker {
  declaration(node: Declaration): void {
    if (node.kind !== 'struct') this.attributes(node.attributes);
    if (node.kind === 'global') this.expression(node.keyword);
    this.expression(node.name);
    if (node.kind === 'struct') for (const member of node.members) this.typed(member);
    else if (node.kind === 'global') {
      this.optional(node.type);
      this.optional(node.value);
    } else {
      for (const param of node.params) {
        this.expression(param.name);
        this.typed(param);
      }
      if (node.result !== undefined) this.typed(node.result);
      this.block(node.body);
    }
  }

  /** `inner` is a block that stands at its end. */
  block(statements: readonly Statement[], inner?: readonly Statement[]): void {
    for (let i = 0; i < statements.length; i++) this.statement(statements[i]);
    if (inner !== undefined) this.block(inner);
  }

  statement(node: Statement): void {
    switch (node.kind) {
      case 'let':
      case 'var':
        this.expression(node.name);
        this.optional(node.type);
        this.optional(node.value);
        break;
      case 'assignment':
        this.expression(node.place);
        this.optional(node.value);
        break;
      case 'call':
        this.expression(node);
        break;
      case 'ignore':
      case 'break if':
      case 'return':
        this.optional(node.value);
        break;
      case 'if':
        this.expression(node.condition);
        this.block(node.body);
        this.block(node.otherwise);
        break;
      case 'switch':
        this.expression(node.selector);
        for (const { body } of node.cases) this.block(body);
        break;
      case 'loop':
        this.block(node.body, node.continuing);
        break;
      case 'for':
        if (node.start !== undefined) this.statement(node.start);
        this.expression(node.condition);
        if (node.step !== undefined) this.statement(node.step);
        this.block(node.body);
    }
  }

  expression(node: Expression): void {
    switch (node.kind) {
      case 'word':
        this.list(node.template);
        break;
      case 'call':
        this.expression(node.callee);
        this.list(node.args);
        break;
      case 'member':
        this.expression(node.base);
        break;
      case 'index':
        this.expression(node.base);
        this.expression(node.index);
        break;
      case 'unary':
        this.expression(node.operand);
        break;
      case 'binary':
        this.expression(node.left);
        this.expression(node.right);
        break;
      case 'conditional':
        this.list(partsOf(node));
    }
  }

  private typed({ attributes, type }: Typed): void {
    this.attributes(attributes);
    this.expression(type);
  }

  private attributes(attributes: readonly Attribute[]): void {
    for (let i = 0; i < attributes.length; i++) this.list(attributes[i].args);
  }

  private list(nodes: readonly Expression[]): void {
    for (let i = 0; i < nodes.length; i++) this.expression(nodes[i]);
  }

  private optional(node: Expression | undefined): void {
    if (node !== undefined) this.expression(node);
  }
}

/** Whether the expression or any part of it passes the test. */
export function contains(root: Expression, test: (node: Expression) => boolean): boolean {
  const search = new Search(test);
  search.expression(root);
  return search.isFound;
}

class Search extends Walker {
  isFound = false;
  private readonly test: (node: Expression) => boolean;

  constructor(test: (node: Expression) => boolean) {
    super();
    this.test = test;
  }

  override expression(node: Expression): void {
    this.isFound ||= this.test(node);
    if (!this.isFound) super.expression(node);
  }
}
