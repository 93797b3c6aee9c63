/** Parses the statements of one function. */
import { MAX_ESSL_DEPTH } from '../../../ir/limits.ts';
import { BOOL, VOID } from '../../../ir/types.ts';
import { fail } from '../../source/fault.ts';
import { typeName } from '../types.ts';
import type { Context } from './context.ts';
import { parseDeclarator, parseDeclarators, parseHead, setting } from './declarations.ts';
import { parseAssignment, parseExpression } from './expressions.ts';
import { seesQualifier } from './qualifiers.ts';
import { integerOf, isBlock } from './selectors.ts';
import type { Case, Expression, Statement, UserFunction, Variable } from './tree.ts';
import { indexOfLoop } from './webgl1-loops.ts';

export class BodyParser {
  returnsValue = false;
  private readonly cx: Context;
  private readonly func: UserFunction;
  private loops = 0;
  private switches = 0;

  constructor(cx: Context, func: UserFunction) {
    this.cx = cx;
    this.func = func;
  }

  /** A statement or a block, in the scope that is open. */
  body(out: Statement[] = []): Statement[] {
    const { cx } = this;
    this.deepen();
    if (!cx.accept('{')) this.statement(out);
    else while (!cx.accept('}')) this.statement(out);
    cx.depth--;
    return out;
  }

  private scoped(out?: Statement[]): Statement[] {
    this.cx.enterScope();
    const body = this.body(out);
    this.cx.leaveScope();
    return body;
  }

  private deepen(): void {
    const { cx } = this;
    if (++cx.depth >= MAX_ESSL_DEPTH) fail(cx.token.at, `statements nest deeper than the limit of ${MAX_ESSL_DEPTH}`);
  }

  private statement(out: Statement[]): void {
    const { cx } = this;
    const { text, at } = cx.token;
    const first = out.length;
    if (text === '{') this.scoped(out);
    else if (text === 'if' || text === 'for' || text === 'while' || text === 'do' || text === 'switch') {
      cx.take();
      this.deepen();
      if (text === 'if') out.push(this.ifElse());
      else if (text === 'switch') this.switch(at, out);
      else this.loop(text, at, out);
      cx.depth--;
    } else if (text === 'return' || text === 'break' || text === 'continue' || text === 'discard') {
      cx.take();
      out.push(this.jump(text, at));
      cx.expect(';');
    } else this.simple(out);
    cx.locate(out, first, at);
  }

  /** A declaration or an expression, and its semicolon. */
  private simple(out: Statement[]): void {
    const { cx } = this;
    if (this.seesDeclaration()) {
      const head = parseHead(cx);
      if (head !== undefined) parseDeclarators(cx, head, out);
    } else if (!cx.accept(';')) {
      const { at } = cx.token;
      const value = parseExpression(cx);
      if (isBlock(value.type)) fail(at, 'a block is not a value');
      out.push({ kind: 'evaluate', value });
      cx.expect(';');
    }
  }

  private seesDeclaration(): boolean {
    const { cx } = this;
    const { token } = cx;
    if (token.kind !== 'name') return false;
    const meaning = cx.lookUp(token.text);
    if (meaning !== undefined) return meaning.kind === 'type' && !this.seesConstructor();
    if (cx.sees('return') || cx.sees('do')) return false;
    // Two names in a row are a declaration, though the type may be unknown.
    return cx.sees('precision') || cx.sees('struct') || seesQualifier(cx) || cx.peek().kind === 'name';
  }

  /** After a type, which may have a size, a parenthesis tells a constructor from a declaration. */
  private seesConstructor(): boolean {
    const { cx } = this;
    let distance = 0;
    for (let open = 0; open > 0 || cx.peek(distance).text === '['; distance++) {
      const { kind, text } = cx.peek(distance);
      if (kind === 'end') break;
      open += Number(text === '[') - Number(text === ']');
    }
    return cx.peek(distance).text === '(';
  }

  private jump(kind: 'return' | 'break' | 'continue' | 'discard', at: number): Statement {
    const { cx, func } = this;
    if (kind === 'return') {
      const value = cx.sees(';') ? undefined : parseExpression(cx);
      if (value === undefined ? func.result !== VOID : value.type !== func.result || value.type === VOID)
        fail(at, `'${func.name}' returns ${func.result === VOID ? 'no value' : typeName(func.result)}`);
      this.returnsValue = true;
      return { kind, value };
    }
    if (kind === 'discard' && !cx.isFragment) fail(at, 'only a fragment shader can discard');
    if (kind !== 'discard' && this.loops + (kind === 'break' ? this.switches : 0) === 0)
      fail(at, `there is no loop for this '${kind}'`);
    return { kind };
  }

  private test(): Expression {
    const { at } = this.cx.token;
    const test = parseExpression(this.cx);
    return test.type === BOOL ? test : fail(at, `a condition is bool, not ${typeName(test.type)}`);
  }

  private enclosed(parse: () => Expression): Expression {
    this.cx.expect('(');
    const inner = parse();
    this.cx.expect(')');
    return inner;
  }

  private ifElse(): Statement {
    const test = this.enclosed(() => this.test());
    return { kind: 'if', test, arms: [this.scoped(), this.cx.accept('else') ? this.scoped() : []] };
  }

  /** A loop's test may declare a variable, which then goes before the loop. */
  private loopTest(out: Statement[]): Expression {
    const { cx } = this;
    if (!this.seesDeclaration()) return this.test();
    const { at } = cx.token;
    const declared: Statement[] = [];
    const head = parseHead(cx) ?? fail(at, 'expected a condition');
    const { text } = cx.token;
    parseDeclarator(cx, head, 'function', declared);
    const [first] = declared;
    const meaning = cx.lookUp(text) as Expression;
    if (meaning.type !== BOOL) fail(at, `a condition is bool, not ${typeName(meaning.type)}`);
    if (first?.kind !== 'declare') return meaning;
    out.push({ ...first, value: undefined });
    return setting(first.variable, first.value ?? cx.unexpected("'='"));
  }

  private loop(keyword: string, at: number, out: Statement[]): void {
    const { cx } = this;
    let test: Expression | undefined;
    let step: Expression | undefined;
    let index: Variable | undefined;
    cx.enterScope();
    if (keyword === 'for') {
      const start: Statement[] = [];
      cx.expect('(');
      this.simple(start);
      for (const statement of start) out.push(statement);
      test = cx.sees(';') ? undefined : this.loopTest(out);
      cx.expect(';');
      step = cx.sees(')') ? undefined : parseExpression(cx);
      cx.expect(')');
      index = indexOfLoop(cx, at, start, test, step);
    } else cx.exceedWebgl1(at, "the only loop is 'for'");
    if (keyword === 'while') test = this.enclosed(() => this.loopTest(out));

    this.loops++;
    if (index !== undefined) index.isLoopIndex = true;
    const body = this.body();
    this.loops--;
    cx.leaveScope();
    if (keyword === 'do') {
      cx.expect('while');
      test = this.enclosed(() => this.test());
      cx.expect(';');
    }
    out.push({ kind: 'loop', testsFirst: keyword !== 'do', test, step, body });
  }

  private switch(at: number, out: Statement[]): void {
    const { cx } = this;
    cx.needs300(at, "'switch'");
    const selector = this.enclosed(() => parseExpression(cx));
    if (selector.type.kind !== 'int') fail(at, `a switch takes an integer, not ${typeName(selector.type)}`);
    const cases: Case[] = [];
    const seen = new Set<number | undefined>();
    let followsLabel = false;
    cx.expect('{');
    cx.enterScope();
    this.switches++;
    while (!cx.sees('}') || followsLabel) {
      const label = cx.token;
      const isLabel = cx.accept('case') || cx.accept('default');
      if (isLabel && !followsLabel) cases.push({ labels: [], isDefault: false, body: [] });
      followsLabel = isLabel;
      const current = cases.at(-1) ?? cx.unexpected("'case'");
      if (!isLabel) {
        this.caseStatement(current.body, out);
        continue;
      }
      const value = label.text === 'case' ? parseAssignment(cx) : undefined;
      const number = value && (value.type === selector.type ? integerOf(value) : undefined);
      if (value !== undefined && number === undefined)
        fail(label.at, `a label must be a constant ${typeName(selector.type)}`);
      if (seen.has(number)) fail(label.at, 'the switch already has this label');
      seen.add(number);
      if (number === undefined) current.isDefault = true;
      else current.labels.push(number >>> 0);
      cx.expect(':');
    }
    cx.take();
    this.switches--;
    cx.leaveScope();
    out.push({ kind: 'switch', selector, cases });
  }

  /** Later cases see the variables of this one, so those go before the switch. */
  private caseStatement(body: Statement[], before: Statement[]): void {
    const declared: Statement[] = [];
    this.statement(this.seesDeclaration() ? declared : body);
    for (const statement of declared) {
      if (statement.kind !== 'declare') throw new Error(`a ${statement.kind} was taken for a declaration`);
      const { variable, value } = statement;
      before.push({ ...statement, value: undefined });
      if (value !== undefined) body.push({ kind: 'evaluate', value: setting(variable, value) });
    }
  }
}
