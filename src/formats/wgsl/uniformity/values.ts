/** The uniformity of one function's expressions, with what they ask of it and what they do to its variables. */
import type { Assignment, Call, Declaration, Expression, Fn, Name } from '../reader/syntax.ts';
import type { Declarations } from './declarations.ts';
import { Graph, type Node } from './graph.ts';
import { needsUniformLastArgument, type Rule, resultVaries, ruleOf } from './rules.ts';

/** A call of a built-in function that asks for uniformity. */
export interface Demand {
  readonly call: Call;
  readonly severity: string;
  readonly of: 'control' | 'argument';
}

/** A demand, and what must be uniform for it to be met. */
export interface Asked {
  readonly node: Node;
  readonly demand: Demand;
}

/** Something that may vary between invocations, and where it is used. */
export interface Cause {
  readonly at: number;
  readonly what: string;
}

/** What follows in a function if one thing varies. */
export interface Reach {
  /** The most severe one that then fails. */
  readonly demand: Demand | undefined;
  readonly result: boolean;
  /** The pointer params whose contents then vary afterwards. */
  readonly contents: readonly number[];
}

/** All that a call needs to know of a function. */
export interface Summary {
  readonly control: Reach;
  readonly params: readonly { readonly value: Reach; readonly contents: Reach }[];
  /** Of what varies whatever the caller does. */
  readonly own: Reach;
}

export interface Question {
  readonly rule: Rule;
  readonly declarations: Declarations;
  readonly summaries: ReadonlyMap<unknown, Summary>;
  /** Where no filter applies. */
  readonly severity: string;
  /** The assignments to a swizzle that names every lane of its vector. */
  readonly wholeSwizzles: ReadonlySet<Assignment>;
}

/** A value, or with `root` the address of a reference or a pointer. */
interface Operand {
  readonly node: Node;
  /** The variable or pointer param. */
  readonly root: Declaration | undefined;
  /** How many members and indices lead from the root. */
  readonly steps: number;
  readonly isReference: boolean;
}

function operandOf(node: Node, root?: Declaration, steps = 0, isReference = false): Operand {
  return { node, root, steps, isReference };
}

export class Values {
  readonly graph = new Graph();
  readonly demands: Asked[] = [];
  readonly causes = new Map<Node, Cause>();
  /** Where the statement in hand runs. */
  control = this.graph.node();
  private readonly question: Question;
  private readonly bound = new Map<Declaration, Operand>();

  constructor(question: Question) {
    this.question = question;
  }

  /** Gives the nodes of its value, and of what it points to. */
  declareParam(fn: Fn, param: Declaration): { value: Node; contents: Node } {
    const { declarations, rule } = this.question;
    const varies = declarations.isVaryingInput(fn, param, rule);
    const value = varies ? this.varying(param.at, `the input '${param.name}'`) : this.graph.node();
    this.bound.set(param, operandOf(value, declarations.isPointer(param) ? param : undefined));
    return { value, contents: this.graph.assign(param) };
  }

  declare(local: Declaration): void {
    const { kind, initializer } = local;
    const initial = initializer === undefined ? operandOf(this.control) : this.loaded(initializer);
    if (kind === 'var') this.graph.assign(local, initial.node);
    else this.bound.set(local, initial);
  }

  assign(assignment: Assignment): void {
    const { target, operator, value } = assignment;
    const { node, root, steps } = target === undefined ? operandOf(this.control) : this.operand(target);
    const isWhole = operator === '' && steps <= (this.question.wholeSwizzles.has(assignment) ? 1 : 0);
    const old = root && this.graph.read(root);
    const given = value === undefined ? node : this.of(value);
    if (root === undefined || old === undefined) return;
    const assigned = this.graph.assign(root, node);
    assigned.dependOn(given);
    if (!isWhole) assigned.dependOn(old);
  }

  of(expression: Expression): Node {
    return this.loaded(expression).node;
  }

  private loaded(expression: Expression): Operand {
    const operand = this.operand(expression);
    return operand.isReference ? operandOf(this.contentsOf(operand, expression.at)) : operand;
  }

  private contentsOf({ node, root }: Operand, at: number): Node {
    if (root === undefined) return node;
    if (this.question.declarations.isSharedAndWritable(root)) return this.varying(at, `what '${root.name}' holds`);
    return this.graph.either(node, this.graph.read(root) ?? node);
  }

  private operand(expression: Expression): Operand {
    const { graph, control } = this;
    switch (expression.kind) {
      case 'literal':
        return operandOf(control);
      case 'name':
        return this.named(expression);
      case 'call':
        return this.call(expression);
      case 'unary': {
        const { operator, operand } = expression;
        if (operator !== '&' && operator !== '*') return this.loaded(operand);
        const { node, root, steps } = this.operand(operand);
        return operandOf(node, root, steps, operator === '*');
      }
      case 'member':
      case 'index': {
        const { node, root, steps } = this.operand(expression.base);
        const chosen = expression.kind === 'index' ? graph.either(node, this.of(expression.index)) : node;
        return root === undefined ? operandOf(chosen) : operandOf(chosen, root, steps + 1, true);
      }
      case 'binary': {
        const left = this.of(expression.left);
        if (expression.operator === '&&' || expression.operator === '||') this.control = left;
        const right = this.of(expression.right);
        this.control = control;
        return operandOf(graph.either(left, right));
      }
    }
  }

  private named(name: Name): Operand {
    const { graph, control } = this;
    const declaration = this.question.declarations.of(name) as Declaration;
    if (declaration.kind === 'var') return operandOf(control, declaration, 0, true);
    const bound = this.bound.get(declaration);
    return bound === undefined
      ? operandOf(control)
      : operandOf(graph.either(control, bound.node), bound.root, bound.steps);
  }

  private call(call: Call): Operand {
    const { declarations, summaries } = this.question;
    const callee = declarations.of(call.callee);
    const summary = summaries.get(callee);
    if (summary !== undefined) return operandOf(this.callFunction(call, summary));
    const args = call.args.map((arg) => this.loaded(arg));
    const node = this.graph.node(this.control);
    for (const arg of args) node.dependOn(arg.node);
    if (callee !== undefined) return operandOf(node);
    // These give a pointer into their first argument.
    if (call.callee.name === 'bufferView' || call.callee.name === 'bufferArrayView')
      return operandOf(node, args[0].root, 1);
    return operandOf(this.callBuiltin(call, args.at(-1)?.node, node));
  }

  private callBuiltin(call: Call, lastArgument: Node | undefined, result: Node): Node {
    const { rule, declarations } = this.question;
    const { name } = call.callee;
    if (ruleOf(name) === rule) {
      const severity = rule === 'barrier' ? 'error' : (call.severities.get(rule) ?? this.question.severity);
      this.demands.push({ node: this.control, demand: { call, severity, of: 'control' } });
      if (needsUniformLastArgument(name))
        this.demands.push({ node: lastArgument as Node, demand: { call, severity, of: 'argument' } });
    }
    if (name === 'workgroupUniformLoad') return this.control;
    const varies = name === 'textureLoad' ? declarations.isReadWriteTexture(call.args[0]) : resultVaries(name, rule);
    return varies ? this.varying(call.at, `the result of '${name}'`) : result;
  }

  private callFunction({ at, callee, args }: Call, summary: Summary): Node {
    const { graph, control } = this;
    const given = args.map((arg) => {
      const operand = this.loaded(arg);
      return { operand, contents: this.contentsOf(operand, arg.at) };
    });
    const result = graph.node(control);
    const written = given.map(({ operand: { root, steps }, contents }) => {
      const isFollowed = root !== undefined && graph.read(root) !== undefined;
      return isFollowed ? graph.assign(root, steps > 0 ? graph.either(control, contents) : control) : undefined;
    });
    const follow = (source: Node, reach: Reach): void => {
      if (reach.demand !== undefined) this.demands.push({ node: source, demand: reach.demand });
      if (reach.result) result.dependOn(source);
      for (const index of reach.contents) written[index]?.dependOn(source);
    };
    follow(control, summary.control);
    for (const [index, { value, contents }] of summary.params.entries()) {
      follow(given[index].operand.node, value);
      follow(given[index].contents, contents);
    }
    follow(this.varying(at, `what '${callee.name}' gives`), { ...summary.own, demand: undefined });
    return result;
  }

  private varying(at: number, what: string): Node {
    const node = this.graph.node();
    this.causes.set(node, { at, what });
    return node;
  }
}
