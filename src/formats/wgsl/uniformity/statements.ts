/** The uniformity of control. After a statement that some invocations may leave by a jump, it stays as it was within. */
import { BREAK, CONTINUE, NEXT, RETURN } from '../reader/behaviours.ts';
import type { Block, Declaration, Expression, Loop, Statement } from '../reader/syntax.ts';
import type { Graph, Node, Path } from './graph.ts';
import type { Values } from './values.ts';

/** Where a `break` or a `continue` goes. */
interface Target {
  /** The start of its loop or switch. */
  readonly mark: number;
  readonly paths: Path[];
}

export class Statements {
  /** What the function returns. */
  readonly result: Node;
  /** What each pointer param holds when it does. */
  readonly outputs: readonly Node[];
  private readonly values: Values;
  private readonly graph: Graph;
  private readonly params: readonly Declaration[];
  private breakTarget: Target | undefined = undefined;
  private continueTarget: Target | undefined = undefined;

  constructor(values: Values, params: readonly Declaration[], body: Block) {
    this.values = values;
    this.graph = values.graph;
    this.params = params;
    this.result = this.graph.node();
    this.outputs = params.map(() => this.graph.node());
    if (this.statement(body) & NEXT) this.return(undefined);
  }

  /** Like the methods below, gives the ways in which they can end. What cannot be reached asks for nothing. */
  private statements(list: readonly Statement[]): number {
    let ends = NEXT;
    for (const statement of list) if (ends & NEXT) ends = (ends & ~NEXT) | this.statement(statement);
    return ends;
  }

  private statement(node: Statement): number {
    const { values } = this;
    switch (node.kind) {
      case 'block':
        return this.statements(node.statements);
      case 'if':
        return this.branch(node.condition, node.arms, false);
      case 'switch':
        return this.branch(
          node.selector,
          node.cases.map(({ body }) => body),
          true,
        );
      case 'loop':
        return this.loop(node);
      case 'return':
        return this.return(node.value);
      case 'break':
        this.jump(this.breakTarget as Target);
        return BREAK;
      case 'continue':
        this.jump(this.continueTarget as Target);
        return CONTINUE;
      case 'assignment':
        values.assign(node);
        break;
      case 'call':
        values.of(node);
        break;
      case 'var':
      case 'let':
        values.declare(node);
    }
    return NEXT;
  }

  private jump({ mark, paths }: Target): void {
    paths.push(this.graph.pathFrom(mark));
  }

  private return(value: Expression | undefined): number {
    if (value !== undefined) this.result.dependOn(this.values.of(value));
    for (const [index, param] of this.params.entries()) this.outputs[index].dependOn(this.graph.read(param) as Node);
    return RETURN;
  }

  private branch(selector: Expression, arms: readonly (Statement | undefined)[], isSwitch: boolean): number {
    const { values, graph, breakTarget } = this;
    const before = values.control;
    const chosen = values.of(selector);
    const after = graph.node();
    const end: Target = { mark: graph.mark, paths: [] };
    if (isSwitch) this.breakTarget = end;
    let ends = 0;
    for (const arm of arms) {
      values.control = chosen;
      const own = arm === undefined ? NEXT : this.statement(arm);
      if (own & NEXT) this.jump(end);
      graph.rewindTo(end.mark);
      after.dependOn(values.control);
      ends |= own;
    }
    graph.merge(end.paths);
    this.breakTarget = breakTarget;
    if (isSwitch && ends & BREAK) ends = (ends & ~BREAK) | NEXT;
    values.control = ends === NEXT ? before : after;
    return ends;
  }

  private loop({ condition, body, continuing, breakIf }: Loop): number {
    const { values, graph, breakTarget, continueTarget } = this;
    const { mark } = graph;
    const before = values.control;
    const start = graph.node(before);
    const exit: Target = { mark, paths: [] };
    const next: Target = { mark, paths: [] };
    const mayLeave = (test: Expression | undefined): void => {
      if (test === undefined) return;
      values.control = values.of(test);
      this.jump(exit);
    };
    this.breakTarget = exit;
    this.continueTarget = next;
    graph.openLoop();
    values.control = start;
    mayLeave(condition);
    const ends = this.statements(body);
    if (ends & NEXT) this.jump(next);
    graph.rewindTo(mark);
    if (next.paths.length > 0) {
      graph.merge(next.paths);
      this.statements(continuing);
      mayLeave(breakIf);
      start.dependOn(values.control);
    }
    const iteration = graph.pathFrom(mark);
    graph.rewindTo(mark);
    graph.closeLoop(iteration, exit.paths);
    this.breakTarget = breakTarget;
    this.continueTarget = continueTarget;
    if ((ends & RETURN) === 0) values.control = before;
    return (ends & RETURN) | (exit.paths.length > 0 ? NEXT : 0);
  }
}
