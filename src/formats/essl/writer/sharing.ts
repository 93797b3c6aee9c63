/**
 * Lets a variable that is dead stand for a later one of its type, which saves a declaration and often gives `a *= b`.
 * It is the colouring of a register allocator, with the rule that a variable must be in scope.
 */
import type { Expression, Name } from '../../structured/expression.ts';
import { blocksOf, type Local, type Parameter, type Statement } from '../../structured/statement.ts';
import { Walker } from '../../structured/walker.ts';

interface Variable {
  readonly name: Name;
  readonly type: Expression;
  /** Those that hold another value while it does. */
  readonly rivals: Set<Variable>;
  /** Those that it is copied or computed from or to, the best first. */
  readonly partners: Variable[];
  host: Variable | undefined;
}

/** Beyond so many live variables, the time would grow with their square. */
const MAX_LIVE = 500;

/** Gives the name that stands for each other. Those in `excluded` share with none. */
export function shareVariables(
  params: readonly Parameter[],
  body: readonly Statement[],
  excluded: ReadonlySet<Expression>,
): Map<Expression, Name> {
  const variables = new Map<Expression, Variable>();
  const add = ({ name, type }: Parameter | Local): void => {
    // Only what has a precision, or is a boolean: WebGL's zeros may be all that an array or a struct has.
    const isPlain = type?.kind === 'word' && (type.template[0] ?? type).kind === 'word';
    if (isPlain && !excluded.has(name))
      variables.set(name, { name, type, rivals: new Set(), partners: [], host: undefined });
  };
  params.forEach(add);
  forEachLocal(body, add);
  const liveness = new Liveness(variables);
  liveness.backwards(body);
  const inScope = params.flatMap(({ name }) => variables.get(name) ?? []);
  const shared = new Map<Expression, Name>();
  if (!liveness.isCrowded) colour(body, inScope, variables, shared);
  return shared;
}

function forEachLocal(statements: readonly Statement[], visit: (local: Local) => void): void {
  for (const statement of statements) {
    if (statement.kind === 'var') visit(statement);
    for (const block of blocksOf(statement)) forEachLocal(block, visit);
  }
}

function colour(
  statements: readonly Statement[],
  inScope: Variable[],
  variables: ReadonlyMap<Expression, Variable>,
  shared: Map<Expression, Name>,
): void {
  const outer = inScope.length;
  for (const statement of statements) {
    for (const block of blocksOf(statement)) colour(block, inScope, variables, shared);
    const variable = statement.kind === 'var' ? variables.get(statement.name) : undefined;
    if (variable === undefined) continue;
    const taken = new Set([...variable.rivals].map(hostOf));
    const isFree = (other: Variable): boolean => other.type === variable.type && !taken.has(other);
    variable.host =
      variable.partners.map(hostOf).find((other) => isFree(other) && inScope.includes(other)) ?? inScope.find(isFree);
    if (variable.host === undefined) inScope.push(variable);
    else shared.set(variable.name, variable.host.name);
  }
  inScope.length = outer;
}

function hostOf(variable: Variable): Variable {
  return variable.host ?? variable;
}

/** Walks the statements from last to first. As a `Walker`, it makes live what it meets. */
class Liveness extends Walker {
  isCrowded = false;
  private readonly variables: ReadonlyMap<Expression, Variable>;
  private live = new Set<Variable>();
  private afterBreak: ReadonlySet<Variable> = new Set();
  private afterContinue: ReadonlySet<Variable> = new Set();

  constructor(variables: ReadonlyMap<Expression, Variable>) {
    super();
    this.variables = variables;
  }

  override expression(node: Expression): void {
    const variable = node.kind === 'name' ? this.variables.get(node) : undefined;
    if (variable === undefined) super.expression(node);
    else this.live.add(variable);
  }

  backwards(statements: readonly Statement[]): void {
    for (let index = statements.length - 1; index >= 0; index--) {
      this.isCrowded ||= this.live.size > MAX_LIVE;
      if (!this.isCrowded) this.step(statements[index]);
    }
  }

  private step(node: Statement): void {
    const { afterBreak, afterContinue } = this;
    switch (node.kind) {
      case 'var':
        if (node.value === undefined) this.live.delete(this.variables.get(node.name) as Variable);
        else this.define(node.name, node.value);
        break;
      case 'assignment':
        this.define(node.place, node.value);
        break;
      case 'if':
        this.either(blocksOf(node));
        this.expression(node.condition);
        break;
      case 'switch':
        this.afterBreak = new Set(this.live);
        this.either(blocksOf(node));
        this.expression(node.selector);
        break;
      case 'for':
        this.afterBreak = new Set(this.live);
        // All that the loop mentions and does not declare may go round it.
        this.statement(node);
        forEachLocal(node.body, ({ name }) => this.live.delete(this.variables.get(name) as Variable));
        this.afterContinue = new Set(this.live);
        this.backwards(node.body);
        for (const variable of this.afterContinue) this.live.add(variable);
        break;
      case 'break':
      case 'continue':
        this.live = new Set(node.kind === 'break' ? afterBreak : afterContinue);
        break;
      default:
        if (node.kind !== 'call') this.live.clear();
        this.statement(node);
    }
    this.afterBreak = afterBreak;
    this.afterContinue = afterContinue;
  }

  private either(blocks: readonly (readonly Statement[])[]): void {
    const after = this.live;
    const before = new Set<Variable>();
    for (const block of blocks) {
      this.live = new Set(after);
      this.backwards(block);
      for (const variable of this.live) before.add(variable);
    }
    this.live = before;
  }

  /** What is written only in part is never shared: it is the IR's memory. */
  private define(place: Expression, value: Expression | undefined): void {
    const target = this.variables.get(place);
    if (target === undefined) this.expression(place);
    else {
      const copied = value && this.variables.get(value);
      this.live.delete(target);
      for (const other of this.live) {
        if (other.type !== target.type || other === copied) continue;
        target.rivals.add(other);
        other.rivals.add(target);
      }
      if (copied !== undefined) {
        target.partners.unshift(copied);
        copied.partners.unshift(target);
      } else if (value?.kind === 'binary') {
        for (const side of [value.left, value.right]) {
          const source = this.variables.get(side);
          if (source === undefined) continue;
          target.partners.push(source);
          source.partners.push(target);
        }
      }
    }
    if (value !== undefined) this.expression(value);
  }
}
