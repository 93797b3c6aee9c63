/** Floats as their bits, with IEEE 754's arithmetic. As in hardware, signs are worked out apart from magnitudes. */
import { floatFormat } from '../../../src/ir/bits.ts';
import type { Circuit, Wiring } from './circuits.ts';
import type { Floats, Rounding } from './floats.ts';
import {
  and,
  bitVector,
  bv,
  equal,
  implies,
  isSet,
  ite,
  not,
  or,
  resized,
  type Script,
  slice,
  type Term,
} from './terms.ts';

/** A half float without its last bits, for what the solver cannot finish even at 16. */
export const TOY_WIDTH = 11;

const EXPONENT_BITS = { [TOY_WIDTH]: 5, 16: 5, 32: 8, 64: 11 };
const ROUNDING_MODES = { floor: 'RTN', ceil: 'RTP', trunc: 'RTZ', even: 'RNE' };
/** Enough for any float times any power of two that matters. */
const WIDE_EXPONENT_BITS = 15;

export class Ieee implements Floats {
  readonly width: number;
  readonly sort: string;
  readonly fractionBits: number;
  private readonly toFloat: string;
  private readonly script: Script;
  private readonly wire: Wiring;
  /** Whether a product by this value is zero if it is, whatever the other factor. */
  private readonly absorbs: (factor: Term) => boolean;

  constructor(width: number, script: Script, wire: Wiring, absorbs = (_: Term) => false) {
    this.width = width;
    this.sort = bitVector(width);
    this.fractionBits = width - EXPONENT_BITS[width] - 1;
    this.toFloat = `(_ to_fp ${EXPONENT_BITS[width]} ${this.fractionBits + 1})`;
    this.script = script;
    this.wire = wire;
    this.absorbs = absorbs;
  }

  number(value: number): Term {
    if (this.width !== TOY_WIDTH) return bv(floatFormat(this.width).encode(value), this.width);
    const bits = Number(floatFormat(16).encode(value)) / 2 ** (16 - TOY_WIDTH);
    if (!Number.isInteger(bits)) throw new Error(`${value} needs more than ${TOY_WIDTH} bits`);
    return bv(bits, TOY_WIDTH);
  }

  neg(a: Term): Term {
    return this.signed(not(this.sign(a)), a);
  }

  abs(a: Term): Term {
    return ['concat', '#b0', slice(a, this.width - 2, 0)];
  }

  sign(a: Term): Term {
    return isSet(a, this.width - 1);
  }

  signed(isNegative: Term, magnitude: Term): Term {
    return ['concat', ite(isNegative, '#b1', '#b0'), slice(magnitude, this.width - 2, 0)];
  }

  add(a: Term, b: Term): Term {
    const { sum, difference } = this.circuits();
    const [x, y] = [this.abs(a), this.abs(b)];
    const signOfLarger = or(and(['bvugt', x, y], this.sign(a)), and(['bvugt', y, x], this.sign(b)));
    return ite(
      equal(this.sign(a), this.sign(b)),
      this.signed(this.sign(a), this.onMagnitudes(sum, a, b)),
      this.signed(signOfLarger, this.onMagnitudes(difference, a, b)),
    );
  }

  mul(a: Term, b: Term): Term {
    return this.signed(this.signOfProduct(a, b), this.onMagnitudes(this.circuits().product, ...this.factors(a, b)));
  }

  div(a: Term, b: Term): Term {
    return this.signed(this.signOfProduct(a, b), this.onMagnitudes(this.circuits().quotient, a, b));
  }

  fused(a: Term, b: Term, c: Term): Term {
    const [x, y] = this.factors(a, b).map((factor) => this.magnitude(factor));
    const isNegative = this.signOfProduct(a, b);
    const flipped = (value: Term): Term => this.signed(['xor', isNegative, this.sign(value)], value);
    const { fused, negatedFused } = this.circuits();
    const result = this.wire(fused, x, y, this.canonical(flipped(c)));
    // Negating both terms negates their sum, unless they cancel.
    const zero = this.signed(this.sign(this.wire(negatedFused, x, y, c)), result);
    return ite(and(isNegative, this.isZero(result)), zero, flipped(result));
  }

  sqrt(a: Term): Term {
    const root = this.signed(this.sign(a), this.onMagnitudes(this.circuits().root, a));
    return ite(this.less(a, this.number(0)), this.number(Number.NaN), root);
  }

  whole(a: Term, rounding: Rounding): Term {
    return this.bitsOf(['fp.roundToIntegral', ROUNDING_MODES[rounding], this.fp(a)]);
  }

  elementary(name: string, operands: Term[]): Term {
    const sorts = operands.map(() => this.sort);
    return [this.script.declare(`${name}.${this.width}`, this.sort, sorts), ...operands.map((a) => this.canonical(a))];
  }

  less(a: Term, b: Term): Term {
    return and(this.precedes(a, b), not(and(this.isZero(a), this.isZero(b))));
  }

  equal(a: Term, b: Term): Term {
    return or(and(equal(a, b), not(this.isNaN(a))), and(this.isZero(a), this.isZero(b)));
  }

  precedes(a: Term, b: Term): Term {
    const [x, y] = [this.abs(a), this.abs(b)];
    const [isNegative, isPositive] = [this.sign(a), not(this.sign(b))];
    const isBefore = ite(isNegative, or(isPositive, ['bvult', y, x]), and(isPositive, ['bvult', x, y]));
    return and(not(this.isNaN(a)), not(this.isNaN(b)), isBefore);
  }

  isNaN(a: Term): Term {
    return ['bvugt', this.abs(a), this.number(Infinity)];
  }

  isInfinite(a: Term): Term {
    return equal(this.abs(a), this.number(Infinity));
  }

  isZero(a: Term): Term {
    return equal(this.abs(a), this.number(0));
  }

  same(a: Term, b: Term): Term {
    return or(equal(a, b), and(this.isNaN(a), this.isNaN(b)));
  }

  fromFloat(a: Term, source: Ieee): Term {
    const exact = (x: Term): Term => this.bitsOf([this.toFloat, 'RNE', source.fp(x)]);
    return this.wire({ name: 'resize', operandWidths: [source.width], width: this.width, exact }, source.canonical(a));
  }

  fromInteger(a: Term, width: number, isSigned: boolean): Term {
    const isNegative = isSigned ? isSet(a, width - 1) : 'false';
    const whole = resized(a, width, 64, isSigned);
    return this.signed(isNegative, this.wire(this.circuits().ofInteger, ite(isNegative, ['bvneg', whole], whole)));
  }

  /** Unspecified if it does not fit. */
  toInteger(a: Term, width: number): Term {
    const exact = (x: Term): Term => ['(_ fp.to_ubv 64)', 'RTZ', this.fp(x)];
    const circuit = { name: 'toInteger', operandWidths: [this.width], width: 64, exact };
    const size = resized(this.onMagnitudes(circuit, this.whole(a, 'trunc')), 64, width);
    return ite(this.sign(a), ['bvneg', size], size);
  }

  /** The exponent is a signed integer of 64 bits. */
  scaled(a: Term, exponent: Term): Term {
    const bias = 2 ** (WIDE_EXPONENT_BITS - 1) - 1;
    const least = bv(-4096, 64);
    const biased = ['bvadd', ite(['bvslt', exponent, least], least, exponent), bv(bias, 64)];
    const power = ['fp', '#b0', resized(biased, 64, WIDE_EXPONENT_BITS), bv(0, this.fractionBits)];
    const wide = [`(_ to_fp ${WIDE_EXPONENT_BITS} ${this.fractionBits + 1})`, 'RNE', this.fp(a)];
    return this.bitsOf([this.toFloat, 'RNE', ['fp.mul', 'RNE', wide, power]]);
  }

  /** Those that have laws. Only the addend of a fused product has a sign. */
  circuits(): Record<string, Circuit> {
    const { width } = this;
    const [zero, one] = [this.number(0), this.number(1)];
    const isBounded = (x: Term): Term => ['bvult', x, this.number(Infinity)];
    const circuit = (
      name: string,
      arity: number,
      commutes: boolean,
      float: (...operands: Term[]) => Term,
      laws: Circuit['laws'],
    ): Circuit => ({
      name,
      operandWidths: new Array(arity).fill(width),
      width,
      commutes,
      exact: (...operands) => this.bitsOf(float(...operands.map((operand) => this.fp(operand)))),
      laws: (result, ...operands) => [
        implies(or(...operands.map((operand) => this.isNaN(operand))), this.isNaN(result)),
        ...laws(result, ...operands),
      ],
    });
    const keeps = (result: Term, x: Term, y: Term, neutral: Term): Term =>
      implies(equal(y, neutral), this.same(result, x));
    const vanishes: Circuit['laws'] = (result, x, y, z) => [
      implies(equal(y, zero), ite(isBounded(x), or(this.same(result, z), this.equal(result, z)), this.isNaN(result))),
    ];
    const rounded =
      (name: string) =>
      (...operands: Term[]): Term => [name, 'RNE', ...operands];
    return {
      sum: circuit('sum', 2, true, rounded('fp.add'), (result, x, y) => [
        keeps(result, x, y, zero),
        implies(this.isZero(result), equal(x, zero)),
      ]),
      difference: circuit(
        'difference',
        2,
        true,
        (x, y) => ['fp.abs', ['fp.sub', 'RNE', x, y]],
        (result, x, y) => [
          keeps(result, x, y, zero),
          equal(this.isZero(result), and(equal(x, y), isBounded(x))),
          implies(and(equal(x, y), not(isBounded(x))), this.isNaN(result)),
        ],
      ),
      product: circuit('product', 2, true, rounded('fp.mul'), (result, x, y) => [
        keeps(result, x, y, one),
        implies(and(equal(y, zero), isBounded(x)), equal(result, zero)),
        implies(and(equal(y, zero), not(isBounded(x))), this.isNaN(result)),
      ]),
      quotient: circuit('quotient', 2, false, rounded('fp.div'), (result, x, y) => [keeps(result, x, y, one)]),
      root: circuit('root', 1, false, rounded('fp.sqrt'), (result, x) => [
        equal(this.isZero(result), equal(x, zero)),
        implies(this.isNaN(result), this.isNaN(x)),
      ]),
      ofInteger: {
        name: 'ofInteger',
        operandWidths: [64],
        width,
        exact: (x) => this.bitsOf([this.toFloat.replace('to_fp', 'to_fp_unsigned'), 'RNE', x]),
        laws: (result, x) => [and(not(this.isNaN(result)), equal(this.isZero(result), equal(x, bv(0, 64))))],
      },
      fused: circuit('fused', 3, true, rounded('fp.fma'), vanishes),
      negatedFused: circuit('negatedFused', 3, true, (x, y, z) => ['fp.fma', 'RNE', ['fp.neg', x], y, z], vanishes),
    };
  }

  private onMagnitudes(circuit: Circuit, ...operands: Term[]): Term {
    return this.wire(circuit, ...operands.map((operand) => this.magnitude(operand)));
  }

  private factors(a: Term, b: Term): [Term, Term] {
    const beside = (x: Term, y: Term): Term => (this.absorbs(y) ? ite(this.isZero(y), y, x) : x);
    return [beside(a, b), beside(b, a)];
  }

  private signOfProduct(a: Term, b: Term): Term {
    return ['xor', this.sign(a), this.sign(b)];
  }

  private magnitude(a: Term): Term {
    return this.canonical(this.abs(a));
  }

  private canonical(a: Term): Term {
    return ite(this.isNaN(a), this.number(Number.NaN), a);
  }

  private fp(bits: Term): Term {
    return [this.toFloat, bits];
  }

  private bitsOf(float: Term): Term {
    return ite(['fp.isNaN', float], this.number(Number.NaN), ['fp.to_ieee_bv', float]);
  }
}
