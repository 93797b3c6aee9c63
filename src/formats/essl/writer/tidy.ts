/** The last rewriting of a function's statements: shared variables get one name, and assignments their shortest forms. */
import { type Expression, isSame, type Name, not } from '../../structured/expression.ts';
import {
  type Assignment,
  assignment,
  elseIf,
  ifStatement,
  type Local,
  type Statement,
} from '../../structured/statement.ts';
import type { Arithmetic } from './language.ts';
import { type Level, NO_PRECISION } from './levels.ts';

export class Tidier {
  private readonly shared: ReadonlyMap<Expression, Name>;
  private readonly arithmetic: ReadonlyMap<Expression, Arithmetic>;
  private readonly places: ReadonlyMap<Expression, Level>;

  /** `shared` has the name that stands for each other, and `places` the precision of what is assigned to. */
  constructor(
    shared: ReadonlyMap<Expression, Name>,
    arithmetic: ReadonlyMap<Expression, Arithmetic>,
    places: ReadonlyMap<Expression, Level>,
  ) {
    this.shared = shared;
    this.arithmetic = arithmetic;
    this.places = places;
  }

  block(statements: readonly Statement[]): Statement[] {
    return statements.flatMap((statement) => this.statement(statement) ?? []);
  }

  private statement(node: Statement): Statement | undefined {
    switch (node.kind) {
      case 'var':
        if (!this.shared.has(node.name)) return this.local(node);
        return node.value && this.assignment(node.name, node.value);
      case 'assignment':
        return this.assignment(node.place, node.value as Expression);
      case 'call':
        return { ...node, args: node.args.map(this.renamed, this) };
      case 'return':
        return { ...node, value: node.value && this.renamed(node.value) };
      case 'if': {
        const [condition, body, otherwise] = [
          this.renamed(node.condition),
          this.block(node.body),
          this.block(node.otherwise),
        ];
        const isBetterSwapped = condition.kind === 'unary' && otherwise.length > 0 && elseIf(node) === undefined;
        return isBetterSwapped ? ifStatement(not(condition), otherwise, body) : ifStatement(condition, body, otherwise);
      }
      case 'switch': {
        const cases = node.cases.map(({ labels, body }) => ({ labels, body: this.block(body) }));
        return { ...node, selector: this.renamed(node.selector), cases };
      }
      case 'for':
        return {
          kind: 'for',
          start: node.start && this.local(node.start),
          condition: this.renamed(node.condition),
          step: node.step && (this.statement(node.step) as Assignment),
          body: this.block(node.body),
        };
      default:
        return node;
    }
  }

  private local(node: Local): Local {
    return { ...node, value: node.value && this.renamed(node.value) };
  }

  /** ANGLE gives `a *= b` the precision of `a` alone. */
  private assignment(givenPlace: Expression, givenValue: Expression): Assignment | undefined {
    const [place, value] = [this.renamed(givenPlace), this.renamed(givenValue)];
    if (isSame(place, value)) return undefined;
    const arithmetic = this.arithmetic.get(givenValue);
    if (arithmetic !== undefined && arithmetic.needed <= (this.places.get(givenPlace) ?? NO_PRECISION))
      return assignment(place, value, true, arithmetic.commutes);
    return { kind: 'assignment', place, operator: '', value };
  }

  private renamed(node: Expression): Expression {
    if (this.shared.size === 0 || node.isStatic) return node;
    switch (node.kind) {
      case 'name':
        return this.shared.get(node) ?? node;
      case 'call':
        return { ...node, args: node.args.map(this.renamed, this) };
      case 'member':
        return { ...node, base: this.renamed(node.base) };
      case 'index':
        return { ...node, base: this.renamed(node.base), index: this.renamed(node.index) };
      case 'unary':
        return { ...node, operand: this.renamed(node.operand) };
      case 'binary':
        return { ...node, left: this.renamed(node.left), right: this.renamed(node.right) };
      case 'conditional':
        return {
          ...node,
          condition: this.renamed(node.condition),
          whenTrue: this.renamed(node.whenTrue),
          whenFalse: this.renamed(node.whenFalse),
        };
      default:
        return node;
    }
  }
}
