/** The integer expressions of `#if` and `#line`. Unlike in C, a name that is no macro is a fault where it is evaluated. */
import { MAX_ESSL_NESTING } from '../../../ir/limits.ts';
import { fail, Lack } from '../../source/fault.ts';
import { PRECEDENCE } from '../words.ts';
import { integerValue, type Token } from './lexer.ts';
import type { TokenSource } from './macros.ts';

const OPERATIONS: Record<string, (a: number, b: number) => number | boolean> = {
  '||': (a, b) => a !== 0 || b !== 0,
  '&&': (a, b) => a !== 0 && b !== 0,
  '|': (a, b) => a | b,
  '^': (a, b) => a ^ b,
  '&': (a, b) => a & b,
  '==': (a, b) => a === b,
  '!=': (a, b) => a !== b,
  '<': (a, b) => a < b,
  '>': (a, b) => a > b,
  '<=': (a, b) => a <= b,
  '>=': (a, b) => a >= b,
  '<<': (a, b) => a << b,
  '>>': (a, b) => a >>> b,
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': Math.imul,
  '/': (a, b) => Math.min(a / b, 0x7fffffff),
  '%': (a, b) => a % b,
};

export class Calculator {
  /** The first that it has not used. */
  token: Token;
  private readonly source: TokenSource;
  private depth = 0;

  constructor(source: TokenSource) {
    this.source = source;
    this.token = source.next();
  }

  /** `counts` is false on the side of `&&` or `||` that is skipped. */
  expression(counts = true, weakest = 1): number {
    let left = this.operand(counts);
    for (;;) {
      const { kind, text, at } = this.token;
      const precedence = kind === 'symbol' && text in OPERATIONS ? (PRECEDENCE.get(text) as number) : 0;
      if (precedence < weakest) return left;
      this.take();
      const right = this.expression(counts && text !== (left === 0 ? '&&' : '||'), precedence + 1);
      if (counts && right === 0 && '/%'.includes(text)) fail(at, 'this divides by zero');
      if (counts && right >>> 0 > 31 && (text === '<<' || text === '>>')) fail(at, `cannot shift by ${right}`);
      left = Number(OPERATIONS[text](left, right)) | 0;
    }
  }

  private operand(counts: boolean): number {
    const token = this.take();
    const { kind, text, at } = token;
    if (kind === 'name' && counts) throw new Lack(at, `the macro ${token} is not defined`);
    if (kind === 'name') return 0;
    if (kind !== 'symbol' || !'(+-~!'.includes(text)) {
      const value = integerValue(text) ?? fail(at, `expected an integer, found ${token}`);
      return value > 0xffffffff ? fail(at, `${text} does not fit 32 bits`) : value | 0;
    }
    if (++this.depth > MAX_ESSL_NESTING) fail(at, `this nests deeper than the limit of ${MAX_ESSL_NESTING}`);
    const value = text === '(' ? this.expression(counts) : this.operand(counts);
    this.depth--;
    if (text === '(' && this.take().text !== ')') fail(at, 'this parenthesis does not close');
    return text === '-' ? -value | 0 : text === '~' ? ~value : text === '!' ? Number(value === 0) : value;
  }

  private take(): Token {
    const { token } = this;
    if (!token.endsLine) this.token = this.source.next();
    return token;
  }
}
