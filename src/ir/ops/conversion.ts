import { type Bits, type Data, floatFormat, signedValue, wrap } from '../bits.ts';
import { F32, F64, I32, type Type, vectorOf } from '../types.ts';
import { isDefined, onFloats, perLane, roundToEven, widthOf } from './evaluators.ts';
import { defineOp, type Evaluator, type OpInfo, type Signature } from './op.ts';
import {
  always,
  both,
  type Constraint,
  exactly,
  floats,
  int,
  ints,
  pointer,
  sameLanes,
  stated,
  typed,
} from './signatures.ts';

function conversion(name: string, from: Constraint, to: Constraint, evaluator: Evaluator): OpInfo {
  return defineOp(name, stated([from], both(to, sameLanes)), { lanewise: true, evaluator });
}

const resized: Constraint = (type, site) => type.width !== widthOf(site);

export const F2F = conversion(
  'f2f',
  floats,
  both(floats, resized),
  onFloats((a) => a),
);
export const U2U = conversion(
  'u2u',
  ints,
  both(ints, resized),
  perLane((site) => (a) => wrap(a, site.type.width)),
);
export const S2S = conversion(
  's2s',
  ints,
  both(ints, resized),
  perLane((site) => (a) => wrap(signedValue(a, widthOf(site)), site.type.width)),
);

/** Truncates. Undefined if the result does not fit. */
function floatToInteger(name: string, signed: boolean): OpInfo {
  const evaluator = perLane((site) => {
    const { decode } = floatFormat(widthOf(site));
    const { width } = site.type;
    const limit = 2 ** (signed ? width - 1 : width);
    return (a) => {
      const whole = Math.trunc(decode(a));
      return whole < limit && whole >= (signed ? -limit : 0) ? wrap(whole, width) : undefined;
    };
  });
  return conversion(name, floats, ints, evaluator);
}

function integerToFloat(name: string, signed: boolean): OpInfo {
  const evaluator = perLane((site) => {
    const { encode } = floatFormat(site.type.width);
    return (a) => {
      const value = signed ? signedValue(a, widthOf(site)) : a;
      return encode(typeof value === 'bigint' && site.type.width < 64 ? roundedToOdd(value) : Number(value));
    };
  });
  return conversion(name, ints, floats, evaluator);
}

/** Fits an integer in a double in such a way that rounding it again gives the correctly rounded float. */
function roundedToOdd(value: bigint): number {
  const fits = BigInt(Number(value)) === value;
  return Number(fits ? value : (value & ~0x7ffn) | 0x800n);
}

export const F2U = floatToInteger('f2u', false);
export const F2S = floatToInteger('f2s', true);
export const U2F = integerToFloat('u2f', false);
export const S2F = integerToFloat('s2f', true);

const half: Constraint = (type) => type.width === 16;
const halfFloats = both(floats, both(half, resized));

/** `f2f` to 16 bits with a stated rounding, where `f2f` itself leaves that to the driver. */
export const F2F16Rtne = conversion('f2f16_rtne', floats, halfFloats, F2F.evaluator as Evaluator);
export const F2F16Rtz = conversion(
  'f2f16_rtz',
  floats,
  halfFloats,
  perLane((site) => (a) => {
    const value = floatFormat(widthOf(site)).decode(a);
    const { encode, decode } = floatFormat(16);
    const nearest = encode(value) as number;
    return Math.abs(decode(nearest)) > Math.abs(value) ? nearest - 1 : nearest;
  }),
);

const twins = new Map<OpInfo, OpInfo>();

/** A conversion to medium precision: it acts as its twin does at 16 bits, but rules may let it keep more. */
function mediump(name: string, twin: OpInfo): OpInfo {
  const signature: Signature = {
    ...twin.signature,
    accepts: (site) => half(site.type, site) && twin.signature.accepts(site),
  };
  const op = defineOp(name, signature, { lanewise: true, evaluator: twin.evaluator as Evaluator });
  twins.set(op, twin);
  return op;
}

export const F2FMp = mediump('f2fmp', F2F);
export const F2SMp = mediump('f2smp', F2S);
export const F2UMp = mediump('f2ump', F2U);
export const S2FMp = mediump('s2fmp', S2F);
export const U2FMp = mediump('u2fmp', U2F);
export const I2IMp = mediump('i2imp', U2U);

/** The 16-bit conversion that a medium-precision one ends as. Undefined for any other op. */
export function mediumpTwin(op: OpInfo): OpInfo | undefined {
  return twins.get(op);
}

const laneWidth = (type: Type): number => (type.kind === 'pointer' ? 64 : type.width);
const castable: Constraint = (type, site) => ints(type, site) || floats(type, site) || pointer(type, site);

/** The same bits in lanes of another width, lowest lane first. */
const regrouped: Evaluator = (site) => {
  const from = laneWidth(site.operands[0].type);
  const to = laneWidth(site.type);
  if (from === to) return (args) => args[0];
  return ([source]) => {
    if (!isDefined(source)) return undefined;
    const lanes = (typeof source === 'object' ? source : [source]) as readonly Bits[];
    const all = lanes.reduceRight<bigint>((high, lane) => (high << BigInt(from)) | BigInt(lane), 0n);
    const result = Array.from({ length: site.type.lanes }, (_, index) => wrap(all >> BigInt(index * to), to));
    return site.type.lanes === 1 ? result[0] : result;
  };
};

export const Bitcast = defineOp(
  'bitcast',
  stated([castable], (type, site) => {
    const source = site.operands[0].type;
    return castable(type, site) && laneWidth(type) * type.lanes === laneWidth(source) * source.lanes;
  }),
  { evaluator: regrouped },
);
export const PointerToInt = defineOp('ptr_to_int', stated([pointer], int));
export const IntToPointer = defineOp('int_to_ptr', stated([int], pointer));

/** How a float is held in a field of a packed word. */
interface Field {
  readonly width: number;
  pack(value: number): Bits;
  unpack(bits: number): number;
}

function normalized(width: number, signed: boolean): Field {
  const scale = 2 ** (signed ? width - 1 : width) - 1;
  const low = signed ? -1 : 0;
  return {
    width,
    pack: (value) => wrap(roundToEven(Math.fround(Math.min(Math.max(value, low), 1) * scale)), width),
    unpack: (bits) => Math.max(Number(signed ? signedValue(bits, width) : bits) / scale, low),
  };
}

function packing(name: string, field: Field): [pack: OpInfo, unpack: OpInfo] {
  const type = vectorOf(F32, 32 / field.width);
  const { decode, encode } = floatFormat(32);
  const pack = ([lanes]: readonly Data[]): Data =>
    isDefined(lanes)
      ? (lanes as readonly Bits[]).reduceRight<number>(
          (high, lane) => high * 2 ** field.width + Number(field.pack(decode(lane))),
          0,
        )
      : undefined;
  const unpack = ([word]: readonly Data[]): Data =>
    word === undefined
      ? undefined
      : Array.from({ length: type.lanes }, (_, index) =>
          encode(field.unpack(Number(wrap(Number(word) >>> (index * field.width), field.width)))),
        );
  return [
    defineOp(`pack_${name}`, typed([exactly(type)], always(I32)), { approximate: true, evaluator: () => pack }),
    defineOp(`unpack_${name}`, typed([exactly(I32)], always(type)), { approximate: true, evaluator: () => unpack }),
  ];
}

export const [PackSnorm4x8, UnpackSnorm4x8] = packing('snorm4x8', normalized(8, true));
export const [PackUnorm4x8, UnpackUnorm4x8] = packing('unorm4x8', normalized(8, false));
export const [PackSnorm2x16, UnpackSnorm2x16] = packing('snorm2x16', normalized(16, true));
export const [PackUnorm2x16, UnpackUnorm2x16] = packing('unorm2x16', normalized(16, false));
export const [PackHalf2x16, UnpackHalf2x16] = packing('half2x16', {
  width: 16,
  pack: floatFormat(16).encode,
  unpack: floatFormat(16).decode,
});
export const PackDouble2x32 = defineOp('pack_double2x32', typed([exactly(vectorOf(I32, 2))], always(F64)), {
  evaluator: regrouped,
});
export const UnpackDouble2x32 = defineOp('unpack_double2x32', typed([exactly(F64)], always(vectorOf(I32, 2))), {
  evaluator: regrouped,
});
