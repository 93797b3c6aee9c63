/** Turns arithmetic on plain numbers into evaluators on bits, for any width and number of lanes. */
import { type Bits, type Data, type FloatFormat, floatFormat, signedValue, wrap } from '../bits.ts';
import type { Evaluator, Site } from './op.ts';

type Lane = (a: Bits, b: Bits, c: Bits, d: Bits) => Bits | undefined;

/** Applies a scalar function to each lane. A scalar operand serves every lane; an undefined lane stays so. */
export function perLane(specialize: (site: Site) => Lane): Evaluator {
  return (site) => {
    const compute = specialize(site);
    const { lanes } = site.type;
    const lane = (a: Data, b: Data, c: Data, d: Data): Data =>
      a === undefined || b === undefined || c === undefined || d === undefined
        ? undefined
        : compute(a as Bits, b as Bits, c as Bits, d as Bits);
    return (args) => {
      const a = args[0];
      const b = args.length > 1 ? args[1] : 0;
      const c = args.length > 2 ? args[2] : 0;
      const d = args.length > 3 ? args[3] : 0;
      if (lanes === 1) return lane(a, b, c, d);
      const result = new Array<Data>(lanes);
      for (let i = 0; i < lanes; i++) result[i] = lane(partOf(a, i), partOf(b, i), partOf(c, i), partOf(d, i));
      return result;
    };
  };
}

/** Part `index` of a composite. A scalar, or a wholly undefined composite, is each of its own parts. */
export function partOf(data: Data, index: number): Data {
  return typeof data === 'object' ? data[index] : data;
}

/** `Array.from` does the same, many times more slowly. */
export function listOf(count: number, item: (index: number) => Data): Data[] {
  const items = new Array<Data>(count);
  for (let index = 0; index < count; index++) items[index] = item(index);
  return items;
}

export function widthOf(site: Site): number {
  return site.operands[0].type.width;
}

type Exact = (a: bigint, b: bigint, width: number) => bigint | undefined;
type Quick = (a: number, b: number, width: number) => number | undefined;

/** Arithmetic on unbounded integers, wrapped to the result. `quick` does the same up to 32 bits, where speed matters. */
export function onUnsigned(exact: Exact, quick?: Quick): Evaluator {
  return onIntegers((bits) => bits, exact, quick);
}

export function onSigned(exact: Exact, quick?: Quick): Evaluator {
  return onIntegers(signedValue, exact, quick);
}

function onIntegers(read: (bits: Bits, width: number) => Bits, exact: Exact, quick: Quick | undefined): Evaluator {
  return perLane((site) => {
    const width = widthOf(site);
    const secondWidth = site.operands[1]?.type.width ?? width;
    const resultWidth = site.type.width;
    const isQuick = quick !== undefined && width <= 32 && secondWidth <= 32;
    return (a, b) => {
      const x = read(a, width);
      const y = read(b, secondWidth);
      const result = isQuick ? quick(x as number, y as number, width) : exact(BigInt(x), BigInt(y), width);
      return result === undefined ? undefined : wrap(result, resultWidth);
    };
  });
}

export type Round = (value: number) => number;

/** Arithmetic on floats, rounded to the result. A formula of several steps rounds each with `round`. */
export function onFloats(compute: (a: number, b: number, c: number, round: Round) => number | undefined): Evaluator {
  return perLane((site) => {
    const { decode, round } = floatFormat(widthOf(site));
    const { encode } = floatFormat(site.type.width);
    const arity = site.operands.length;
    return (a, b, c) => {
      const result = compute(decode(a), arity > 1 ? decode(b) : 0, arity > 2 ? decode(c) : 0, round);
      return result === undefined ? undefined : encode(result);
    };
  });
}

/** A float, a vector of them, or a matrix as its columns. */
export type Floats = number | readonly Floats[];

/** Arithmetic on whole float vectors and matrices. One undefined lane makes the whole result undefined. */
export function onWholeFloats<Args extends Floats[]>(
  compute: (round: Round, ...args: Args) => Floats | undefined,
): Evaluator {
  return (site) => {
    const format = floatFormat(site.type.width);
    const formats = site.operands.map((operand) => floatFormat(operand.type.width));
    return (args) => {
      if (!isDefined(args)) return undefined;
      const floats = new Array<Floats>(args.length);
      for (let i = 0; i < args.length; i++) floats[i] = decoded(args[i], formats[i]);
      const result = compute(format.round, ...(floats as Args));
      return result === undefined ? undefined : encoded(result, format);
    };
  };
}

function decoded(data: Data, format: FloatFormat): Floats {
  if (typeof data !== 'object') return format.decode(data as Bits);
  const parts = new Array<Floats>(data.length);
  for (let i = 0; i < parts.length; i++) parts[i] = decoded(data[i], format);
  return parts;
}

function encoded(floats: Floats, format: FloatFormat): Data {
  if (typeof floats !== 'object') return format.encode(floats);
  const parts = new Array<Data>(floats.length);
  for (let i = 0; i < parts.length; i++) parts[i] = encoded(floats[i], format);
  return parts;
}

export function isDefined(data: Data): boolean {
  if (typeof data !== 'object') return data !== undefined;
  for (let i = 0; i < data.length; i++) if (typeof data[i] !== 'number' && !isDefined(data[i])) return false;
  return true;
}

/** An op with a struct of two results, each computed lane by lane. */
export function pairOf(first: Evaluator, second: Evaluator): Evaluator {
  return (site) => {
    const halves = [first, second].map((half, index) =>
      half({ type: site.type.part(index), operands: site.operands, literals: site.literals }),
    );
    return (args) => halves.map((half) => half(args));
  };
}

/** The nearest whole number, and the even one of two. */
export function roundToEven(value: number): number {
  const nearest = Math.round(value);
  return nearest - value === 0.5 && nearest % 2 !== 0 ? nearest - 1 : nearest;
}
