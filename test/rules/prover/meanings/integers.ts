import * as Op from '../../../../src/ir/ops/index.ts';
import type { OpInfo } from '../../../../src/ir/ops/op.ts';
import type { Circuit } from '../circuits.ts';
import { and, bv, equal, isSet, ite, joined, not, range, resized, slice, type Term } from '../terms.ts';
import { type Meaning, type Meanings, pairOf, perLane } from './meaning.ts';

/** The integers of an op's first operand. */
interface Words {
  readonly width: number;
  k(value: number | bigint): Term;
  require(condition: Term): void;
  /** One of SMT-LIB's products or quotients. */
  costly(name: string, a: Term, b: Term): Term;
  /** An operand that counts bits, at this width. The op is undefined if it is above `most`. */
  count(operand: Term, index: number, most: number): Term;
}

function onWords(compute: (words: Words, ...operands: Term[]) => Term): Meaning {
  return perLane((model, site) => {
    const { width } = site.operands[0].type;
    const circuit = (name: string): Circuit => ({
      name,
      operandWidths: [width, width],
      width,
      commutes: name === 'bvmul',
      exact: (a, b) => [name, a, b],
    });
    const words: Words = {
      width,
      k: (value) => bv(value, width),
      require: (condition) => model.require(condition),
      costly: (name, a, b) => model.wire(circuit(name), a, b),
      count(operand, index, most) {
        const ownWidth = site.operands[index].type.width;
        model.require(['bvule', operand, bv(most, ownWidth)]);
        return resized(operand, ownWidth, width);
      },
    };
    return (...operands) => compute(words, ...operands);
  });
}

const native = (name: string): Meaning => onWords((_, ...operands) => [name, ...operands]);
const product = onWords(({ costly }, a, b) => costly('bvmul', a, b));

function highHalf(isSigned: boolean): Meaning {
  return onWords(({ width }, ...factors) =>
    slice(['bvmul', ...factors.map((factor) => resized(factor, width, 2 * width, isSigned))], 2 * width - 1, width),
  );
}

function division(name: string): Meaning {
  return onWords(({ k, width, require, costly }, a, b) => {
    require(not(equal(b, k(0))));
    if (name.startsWith('bvs')) require(not(and(equal(b, k(-1)), equal(a, k(1n << BigInt(width - 1))))));
    return costly(name, a, b);
  });
}

const totalDivision = (name: string, byZero: (a: Term, zero: Term) => Term): Meaning =>
  onWords(({ k, costly }, a, b) => ite(equal(b, k(0)), byZero(a, k(0)), costly(name, a, b)));

function extrema(less: string, [min, max, clamp, totalClamp]: OpInfo[]): Meanings {
  const lesser = (a: Term, b: Term): Term => ite([less, a, b], a, b);
  const greater = (a: Term, b: Term): Term => ite([less, a, b], b, a);
  return [
    [min, onWords((_, a, b) => lesser(a, b))],
    [max, onWords((_, a, b) => greater(a, b))],
    [totalClamp, onWords((_, x, low, high) => lesser(greater(x, low), high))],
    [
      clamp,
      onWords(({ require }, x, low, high) => {
        require(not([less, high, low]));
        return lesser(greater(x, low), high);
      }),
    ],
  ];
}

const shift = (name: string): Meaning => onWords(({ count, width }, a, by) => [name, a, count(by, 1, width - 1)]);

/** Its offset and count are the operands from `index` on. */
function field({ count, width, require, k }: Words, index: number, ...operands: Term[]): Record<string, Term> {
  const [offset, size] = operands.map((operand, at) => count(operand, index + at, width));
  const end = ['bvadd', offset, size];
  require(['bvule', end, k(width)]);
  return { offset, size, end, lowMask: ['bvnot', ['bvshl', k(-1), size]] };
}

function part(size: number, isSigned: boolean): Meaning {
  return onWords(({ count, k }, a, index) => {
    const lowest = slice(['bvlshr', a, ['bvmul', count(index, 1, 32 / size - 1), k(size)]], size - 1, 0);
    return resized(lowest, size, 32, isSigned);
  });
}

export const INTEGER_MEANINGS: Meanings = [
  [Op.IAdd, native('bvadd')],
  [Op.ISub, native('bvsub')],
  [Op.INeg, native('bvneg')],
  [Op.IAnd, native('bvand')],
  [Op.IOr, native('bvor')],
  [Op.IXor, native('bvxor')],
  [Op.INot, native('bvnot')],
  [Op.IEq, native('=')],
  [Op.INe, native('distinct')],
  [Op.ULt, native('bvult')],
  [Op.ULe, native('bvule')],
  [Op.SLt, native('bvslt')],
  [Op.SLe, native('bvsle')],
  [Op.IAbs, onWords(({ k }, a) => ite(['bvslt', a, k(0)], ['bvneg', a], a))],
  [Op.ISign, onWords(({ k }, a) => ite(['bvslt', a, k(0)], k(-1), ite(equal(a, k(0)), k(0), k(1))))],
  ...extrema('bvult', [Op.UMin, Op.UMax, Op.UClamp, Op.UClampTotal]),
  ...extrema('bvslt', [Op.SMin, Op.SMax, Op.SClamp, Op.SClampTotal]),

  [Op.IMul, product],
  [Op.UMulHigh, highHalf(false)],
  [Op.SMulHigh, highHalf(true)],
  [Op.UMulExtended, pairOf(product, highHalf(false))],
  [Op.SMulExtended, pairOf(product, highHalf(true))],
  [
    Op.IAddCarry,
    pairOf(
      native('bvadd'),
      onWords(({ k }, a, b) => ite(['bvugt', a, ['bvnot', b]], k(1), k(0))),
    ),
  ],
  [
    Op.ISubBorrow,
    pairOf(
      native('bvsub'),
      onWords(({ k }, a, b) => ite(['bvult', a, b], k(1), k(0))),
    ),
  ],

  [Op.UDiv, division('bvudiv')],
  [Op.UMod, division('bvurem')],
  [Op.SDiv, division('bvsdiv')],
  [Op.SRem, division('bvsrem')],
  [Op.SMod, division('bvsmod')],
  [Op.UDivTotal, totalDivision('bvudiv', (a) => a)],
  [Op.SDivTotal, totalDivision('bvsdiv', (a) => a)],
  [Op.UModTotal, totalDivision('bvurem', (_, zero) => zero)],
  [Op.SRemTotal, totalDivision('bvsrem', (_, zero) => zero)],

  [Op.IShl, shift('bvshl')],
  [Op.UShr, shift('bvlshr')],
  [Op.SShr, shift('bvashr')],
  [
    Op.RotateLeft,
    onWords(({ k, width }, a, count) => {
      const by = ['bvand', count, k(width - 1)];
      return ['bvor', ['bvshl', a, by], ['bvlshr', a, ['bvsub', k(width), by]]];
    }),
  ],
  [
    Op.BitReverse,
    onWords(({ width }, a) => joined(range(width).map((at) => slice(a, width - 1 - at, width - 1 - at)))),
  ],
  [
    Op.FindLsb,
    onWords(({ k, width }, a) => range(width).reduceRight((higher, at) => ite(isSet(a, at), k(at), higher), k(-1))),
  ],
  [
    Op.UFindMsb,
    onWords(({ k, width }, a) => range(width).reduce((lower, at) => ite(isSet(a, at), k(at), lower), k(-1))),
  ],
  [
    Op.SFindMsb,
    onWords(({ k, width }, a) => {
      const differsAt = (at: number): Term => ite(isSet(a, width - 1), not(isSet(a, at)), isSet(a, at));
      return range(width).reduce((lower, at) => ite(differsAt(at), k(at), lower), k(-1));
    }),
  ],
  [
    Op.BitCount,
    perLane((_, { type, operands }) => (a) => {
      // By halves, in as few bits as each sum takes.
      const count = (low: number, levels: number): Term => {
        if (levels === 0) return slice(a, low, low);
        const halves = [low, low + 2 ** (levels - 1)].map((start) => count(start, levels - 1));
        return ['bvadd', ...halves.map((half) => resized(half, levels, levels + 1))];
      };
      const levels = Math.log2(operands[0].type.width);
      return resized(count(0, levels), levels + 1, type.width);
    }),
  ],

  [
    Op.UBitfieldExtract,
    onWords((words, a, ...place) => {
      const { offset, lowMask } = field(words, 1, ...place);
      return ['bvand', ['bvlshr', a, offset], lowMask];
    }),
  ],
  [
    Op.SBitfieldExtract,
    onWords((words, a, ...place) => {
      const { size, end } = field(words, 1, ...place);
      const above = (bits: Term): Term => ['bvsub', words.k(words.width), bits];
      return ite(equal(size, words.k(0)), words.k(0), ['bvashr', ['bvshl', a, above(end)], above(size)]);
    }),
  ],
  [
    Op.BitfieldInsert,
    onWords((words, a, b, ...place) => {
      const { offset, lowMask } = field(words, 2, ...place);
      const mask = ['bvshl', lowMask, offset];
      return ['bvor', ['bvand', a, ['bvnot', mask]], ['bvand', ['bvshl', b, offset], mask]];
    }),
  ],
  [Op.ExtractU8, part(8, false)],
  [Op.ExtractI8, part(8, true)],
  [Op.ExtractU16, part(16, false)],
  [Op.ExtractI16, part(16, true)],
];
