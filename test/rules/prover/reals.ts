/** Floats as real numbers. A root, a power or an angle is an unknown, tied to the others by the laws of its function. */
import { floatFormat } from '../../../src/ir/bits.ts';
import type { Context, Floats, Rounding } from './floats.ts';
import { and, equal, implies, ite, not, or, type Script, type Term } from './terms.ts';

/** A point on the graph of the exponential function. */
interface Point {
  readonly x: Term;
  readonly y: Term;
  /** Where there is such a point. */
  readonly exists: Term;
}

const ZERO = '0.0';
const ONE = '1.0';
const ORIGIN: Point = { x: ZERO, y: ONE, exists: 'true' };

export class Reals implements Floats {
  readonly sort = 'Real';
  /** What each unknown stands for: a function of `Math`, and its arguments. */
  readonly unknowns = new Map<string, [name: string, ...operands: Term[]]>();
  private readonly width: number;
  private readonly script: Script;
  private readonly context: Context;
  /** By lane. Laws between lanes would only slow the solver. */
  private readonly points: Point[][] = [];
  private readonly angles: { angle: Term; sine: Term; cosine: Term }[] = [];

  /** The width only tells which constants stand for ln 2 and its like. */
  constructor(width: number, script: Script, context: Context) {
    this.width = width;
    this.script = script;
    this.context = context;
  }

  number(value: number): Term {
    if (!Number.isFinite(value)) throw new Error(`${value} is no real number`);
    if (value < 0) return this.neg(this.number(-value));
    const { round } = floatFormat(this.width);
    const named: [number, () => Term][] = [
      [Math.E, () => this.exp(ONE)],
      [Math.LN2, () => this.ln2()],
      [Math.LOG2E, () => ['/', ONE, this.ln2()]],
      [Math.PI / 180, () => ['/', this.pi(), '180.0']],
      [180 / Math.PI, () => ['/', '180.0', this.pi()]],
    ];
    return named.find(([number]) => round(number) === round(value))?.[1]() ?? fraction(value);
  }

  neg = (a: Term): Term => ['-', a];
  abs = (a: Term): Term => ite(['<', a, ZERO], ['-', a], a);
  add = (a: Term, b: Term): Term => ['+', a, b];
  mul = (a: Term, b: Term): Term => ['*', a, b];
  fused = (a: Term, b: Term, c: Term): Term => ['+', ['*', a, b], c];
  less = (a: Term, b: Term): Term => ['<', a, b];
  precedes = this.less;
  equal = equal;
  same = equal;
  isNaN = (): Term => 'false';
  isInfinite = (): Term => 'false';

  div(a: Term, b: Term): Term {
    this.context.require(not(equal(b, ZERO)));
    return ['/', a, b];
  }

  sqrt(a: Term): Term {
    return this.unknown('sqrt', [a], (root) => [
      ['>=', root, ZERO],
      implies(['>=', a, ZERO], equal(['*', root, root], a)),
    ]);
  }

  whole(a: Term, rounding: Rounding): Term {
    const floor = (x: Term): Term => ['to_real', ['to_int', x]];
    const ceil = this.neg(floor(this.neg(a)));
    const nearest = floor(['+', a, '0.5']);
    const isOddTie = and(
      equal(nearest, ['+', a, '0.5']),
      not(equal(['*', '2.0', floor(['*', '0.5', nearest])], nearest)),
    );
    return {
      floor: floor(a),
      ceil,
      trunc: ite(['<', a, ZERO], ceil, floor(a)),
      even: ite(isOddTie, ['-', nearest, ONE], nearest),
    }[rounding];
  }

  elementary(name: string, [a, b]: Term[]): Term {
    switch (name) {
      case 'rsqrt':
        return this.div(ONE, this.sqrt(a));
      case 'exp':
        return this.exp(a);
      case 'exp2':
        return this.exp(['*', a, this.ln2()]);
      case 'log':
        return this.ln(a);
      case 'log2':
        this.context.require(['>', a, ZERO]);
        return ['/', this.ln(a), this.ln2()];
      case 'pow':
        return ite(equal(a, ZERO), ZERO, this.exp(['*', this.ln(a), b]));
      case 'cosh':
        return ['*', '0.5', ['+', this.exp(a), this.exp(['-', a])]];
      case 'acosh':
        return this.ln(['+', a, this.sqrt(['-', ['*', a, a], ONE])]);
      case 'sin':
        return this.turn(a).sine;
      case 'cos':
        return this.turn(a).cosine;
      case 'tan':
        return this.div(this.turn(a).sine, this.turn(a).cosine);
      default:
        return this.unknown(name, b === undefined ? [a] : [a, b], () => []);
    }
  }

  private ln2(): Term {
    return this.ln('2.0');
  }

  private pi(): Term {
    return this.unknown('acos', [['-', ONE]], (pi) => [['>', pi, '3.0']]);
  }

  private exp(x: Term): Term {
    return this.unknown('exp', [x], (y) => [['>', y, ZERO], ...this.plot({ x, y, exists: 'true' })]);
  }

  private ln(y: Term): Term {
    return this.unknown('log', [y], (x) => this.plot({ x, y, exists: ['>', y, ZERO] }));
  }

  /** The exponential is one to one, and turns sums into products. Gives what that says of a new point. */
  private plot(point: Point): Term[] {
    const points = this.points[this.context.laneIndex] ?? [];
    const laws: Term[] = [];
    const relate = (left: Point[], right: Point[]): void => {
      const total = (op: string, side: Point[], axis: 'x' | 'y'): Term =>
        side.map((each) => each[axis]).reduce((a, b) => [op, a, b]);
      const sumsAgree = equal(total('+', left, 'x'), total('+', right, 'x'));
      const productsAgree = equal(total('*', left, 'y'), total('*', right, 'y'));
      laws.push(implies(and(...[...left, ...right].map(({ exists }) => exists)), equal(sumsAgree, productsAgree)));
    };
    relate([point], [ORIGIN]);
    for (const [index, first] of points.entries()) {
      relate([point], [first]);
      relate([point, first], [ORIGIN]);
      relate([point, point], [first]);
      relate([point, point, first], [ORIGIN]);
      relate([point, first, first], [ORIGIN]);
      for (const second of points.slice(index)) relate([point], [first, second]);
      for (const second of points) if (second !== first) relate([point, first], [second]);
    }
    this.points[this.context.laneIndex] = [...points, point];
    return laws;
  }

  /** The sine is odd, and the cosine even. */
  private turn(angle: Term): { sine: Term; cosine: Term } {
    const [sine, cosine] = ['sin', 'cos'].map((name) => this.unknown(name, [angle], () => []));
    for (const other of this.angles) {
      const [isSame, isOpposite] = [equal(angle, other.angle), equal(angle, ['-', other.angle])];
      this.script.assume(
        implies(or(isSame, isOpposite), equal(cosine, other.cosine)),
        implies(isSame, equal(sine, other.sine)),
        implies(isOpposite, equal(sine, ['-', other.sine])),
      );
    }
    this.angles.push({ angle, sine, cosine });
    return { sine, cosine };
  }

  private unknown(name: string, operands: Term[], laws: (value: Term) => Term[]): Term {
    const value = `|${name} ${operands.map((operand) => this.script.nameOf(operand))}|`.replaceAll(
      /(?<=.)\|(?=.)/g,
      "'",
    );
    if (this.unknowns.has(value)) return value;
    this.unknowns.set(value, [name, ...operands]);
    this.script.assume(...laws(this.script.declare(value, 'Real')));
    return value;
  }
}

/** Of a number that is not negative, exactly. */
function fraction(value: number): Term {
  let places = 0;
  while (!Number.isInteger(value * 2 ** places)) places++;
  const numerator = `${BigInt(value * 2 ** places)}.0`;
  return places === 0 ? numerator : ['/', numerator, `${2n ** BigInt(places)}.0`];
}
