/** Puts the writer's tree to the uniformity analysis, whose verdict depends on how a shader is written. */
import { NONE } from '../../../ir/decorations.ts';
import type { Expression, Name } from '../../structured/expression.ts';
import { settled } from '../../structured/phrases.ts';
import type { Declaration, Statement, Typed } from '../../structured/statement.ts';
import type * as Syntax from '../reader/syntax.ts';
import { uniformityViolations, type Violation } from '../uniformity/index.ts';
import type { Rule } from '../uniformity/rules.ts';

/** The tree has no places to report. */
const at = 0;
const NO_FILTERS: ReadonlyMap<string, string> = new Map();

/** The names are chosen, and each function follows its callees. */
export function violationsIn(declarations: readonly Declaration[], rules: readonly Rule[]): Violation[] {
  const translator = new Translator();
  return uniformityViolations(
    declarations.map((node) => translator.declaration(node)),
    rules,
  );
}

/** Gives what the parser would make of the tree's text. */
class Translator {
  private readonly locals = new Map<Expression, Syntax.Declaration>();

  declaration(node: Declaration): Syntax.Global['node'] {
    const name = node.name.text;
    if (node.kind === 'struct')
      return {
        kind: 'struct',
        at,
        name,
        members: node.members.map((field) => this.typed('member', field.name, field)),
      };
    if (node.kind === 'global') {
      const { keyword, type, value } = node;
      const kind = keyword.text as Syntax.Declaration['kind'];
      return this.defined(kind, name, kind === 'alias' ? value : type, undefined, NONE, keyword.template);
    }
    const params = node.params.map((param) => this.declare(param.name, this.typed('param', param.name.text, param)));
    const attributes = attributesOf(node);
    return { kind: 'fn', at, name, attributes, params, result: undefined, body: this.block(node.body) };
  }

  private typed(kind: 'member' | 'param', name: string, holder: Typed): Syntax.Declaration {
    return this.defined(kind, name, holder.type, undefined, attributesOf(holder));
  }

  private defined(
    kind: Syntax.Declaration['kind'],
    name: string,
    type: Expression | undefined,
    value: Expression | undefined,
    attributes: readonly Syntax.Attribute[] = NONE,
    template: readonly Expression[] = NONE,
  ): Syntax.Declaration {
    const initializer = value && this.expression(value);
    return { kind, at, name, attributes, template: this.list(template), type: type && this.name(type), initializer };
  }

  private declare(name: Name, declaration: Syntax.Declaration): Syntax.Declaration {
    this.locals.set(name, declaration);
    return declaration;
  }

  private block(statements: readonly Statement[]): Syntax.Block {
    return { kind: 'block', at, statements: statements.map((statement) => this.statement(statement)) };
  }

  private statement(node: Statement): Syntax.Statement {
    switch (node.kind) {
      case 'let':
      case 'var':
        return this.declare(node.name, this.defined(node.kind, node.name.text, node.type, node.value));
      case 'assignment': {
        const { place, operator, value } = node;
        return {
          kind: 'assignment',
          at,
          target: this.expression(place),
          operator,
          value: value && this.expression(value),
        };
      }
      case 'ignore':
        return { kind: 'assignment', at, target: undefined, operator: '', value: this.expression(node.value) };
      case 'call':
        return this.expression(node) as Syntax.Call;
      case 'return':
        return { kind: 'return', at, value: node.value && this.expression(node.value) };
      case 'if': {
        const condition = this.expression(node.condition);
        return { kind: 'if', at, condition, arms: [this.block(node.body), this.block(node.otherwise)] };
      }
      case 'switch': {
        const cases = node.cases.map(({ body }) => ({ labels: NONE, body: this.block(body) }));
        return { kind: 'switch', at, selector: this.expression(node.selector), cases };
      }
      case 'loop': {
        const last = node.continuing.at(-1);
        const test = last?.kind === 'break if' ? last.value : undefined;
        const body = [this.block(node.body)];
        const continuing = [this.block(node.continuing)];
        return { kind: 'loop', at, condition: undefined, body, continuing, breakIf: test && this.expression(test) };
      }
      case 'break if':
        // It has become part of its loop.
        return this.block(NONE);
      case 'for': {
        const start = this.block(node.start ? [node.start] : NONE);
        const condition = this.expression(node.condition);
        const body = [this.block(node.body)];
        const continuing = node.step ? [this.statement(node.step)] : NONE;
        const loop: Syntax.Loop = { kind: 'loop', at, condition, body, continuing, breakIf: undefined };
        return { kind: 'block', at, statements: [start, loop] };
      }
      default:
        return { kind: node.kind, at };
    }
  }

  private expression(given: Expression): Syntax.Expression {
    const node = settled(given);
    switch (node.kind) {
      case 'literal':
        return { kind: 'literal', at, text: node.text };
      case 'name':
        return { kind: 'name', at, name: node.text, local: this.locals.get(node), template: NONE };
      case 'word':
        return { kind: 'name', at, name: node.text, local: undefined, template: this.list(node.template) };
      case 'call':
        return { kind: 'call', at, callee: this.name(node.callee), args: this.list(node.args), severities: NO_FILTERS };
      case 'member':
        return { kind: 'member', at, base: this.expression(node.base), name: node.member };
      case 'index':
        return { kind: 'index', at, base: this.expression(node.base), index: this.expression(node.index) };
      case 'unary':
        return { kind: 'unary', at, operator: node.operator, operand: this.expression(node.operand) };
      case 'binary':
        return {
          kind: 'binary',
          at,
          operator: node.operator,
          left: this.expression(node.left),
          right: this.expression(node.right),
        };
      case 'conditional':
        throw new Error('WGSL has no conditional operator');
    }
  }

  private name(node: Expression): Syntax.Name {
    return this.expression(node) as Syntax.Name;
  }

  private list(nodes: readonly Expression[]): readonly Syntax.Expression[] {
    return nodes.length === 0 ? NONE : nodes.map((node) => this.expression(node));
  }
}

function attributesOf({ attributes }: Pick<Typed, 'attributes'>): Syntax.Attribute[] {
  return attributes.map(({ name, args }) => ({
    at,
    name,
    args: NONE,
    words: args.filter((arg) => arg.kind === 'literal').map(({ text }) => text),
  }));
}
