/** The scalars of one run that depend on its input, each with how it came about. */
import { type Bits, type Data, floatFormat, signedValue, wrap } from '../../ir/bits.ts';
import { ConstantPool } from '../../ir/constants.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { partOf } from '../../ir/ops/evaluators.ts';
import { Dot } from '../../ir/ops/index.ts';
import type { Evaluator, OpInfo, Site } from '../../ir/ops/op.ts';
import { BOOL, type Type } from '../../ir/types.ts';
import type { Choice } from '../inputs/inputs.ts';

export type Scalar = Bits | undefined;

/** An op as a function from a flat list of scalars to one of the scalars of its result. */
export interface Formula {
  /** Undefined for a test that the shader does not make. */
  readonly op?: OpInfo;
  readonly types: readonly Type[];
  evaluate(args: readonly Scalar[], lane: number): Scalar;
}

export type Origin =
  /** It is a choice of the input, or moves with one. One from a buffer has its place as its source, if that can move. */
  | { readonly kind: 'input'; readonly choice: Choice; readonly cell?: { buffer: number; address: number } }
  | { readonly kind: 'computed'; readonly formula: Formula }
  /** How far a pointer has moved: the sum of its sources' changes, each times a stride. */
  | { readonly kind: 'offset'; readonly strides: readonly number[] }
  /** A constant that a branch chose. */
  | { readonly kind: 'steered'; readonly decision: Decision }
  /** It depends on its sources in a way that cannot be followed. */
  | { readonly kind: 'opaque' };

export class Term {
  readonly origin: Origin;
  readonly type: Type;
  readonly value: Scalar;
  /** The operands, and the terms of those that have one. */
  readonly args: readonly Scalar[];
  readonly sources: readonly (Term | undefined)[];
  /** Whether some input reaches it as data, and not only by steering. */
  readonly isFree: boolean;
  /** Of the choice, for an input. */
  readonly key: number | undefined;
  /** Its place in the trace. Sources come first. */
  index = Infinity;
  /** The address of its instruction, and which scalar of the result it is. */
  pc = -1;
  lane = 0;
  guard: Decision | undefined = undefined;
  /** Whether it reached an output, an address or a branch. */
  isObserved = false;
  /** The solver's own: its value under the changes so far, the solver that follows it, and when it last changed. */
  now: Scalar;
  follower: unknown = undefined;
  changedAt = 0;

  constructor(
    origin: Origin,
    type: Type,
    value: Scalar,
    args: readonly Scalar[],
    sources: readonly (Term | undefined)[],
  ) {
    this.origin = origin;
    this.key = origin.kind === 'input' ? origin.choice.key : undefined;
    this.type = type;
    this.value = value;
    this.now = value;
    this.args = args;
    this.sources = sources;
    let isFree = origin.kind === 'input';
    for (let i = 0; i < sources.length && !isFree; i++) isFree = sources[i]?.isFree === true;
    this.isFree = isFree;
  }

  /** Whether it is NaN or undefined, though none of its operands is. */
  get makesNaN(): boolean {
    const { origin, args } = this;
    if (origin.kind !== 'computed' || !Number.isNaN(numberOf(this.value, this.type))) return false;
    return args.every((arg, slot) => !Number.isNaN(numberOf(arg, origin.formula.types[slot])));
  }

  get argsNow(): Scalar[] {
    const { sources } = this;
    const args = this.args.slice();
    for (let slot = 0; slot < sources.length; slot++) {
      const source = sources[slot];
      if (source !== undefined) args[slot] = source.now;
    }
    return args;
  }
}

/** That a term have a value. */
export interface Demand {
  readonly term: Term;
  readonly value: Bits;
}

/** A branch, as it was taken. */
export interface Decision extends Demand {
  readonly branch: Instruction;
  /** The latest decision but for which the run would not have come here. */
  readonly guard: Decision | undefined;
  /** How many guards it has in all. */
  readonly depth: number;
}

/** That some scalars of one type pass a test. */
export function demandThat(
  test: (args: readonly Scalar[]) => boolean,
  type: Type,
  args: readonly Scalar[],
  sources: readonly (Term | undefined)[],
): Demand {
  const formula: Formula = { types: args.map(() => type), evaluate: (values) => Number(test(values)) };
  return { term: new Term({ kind: 'computed', formula }, BOOL, Number(test(args)), args, sources), value: 1 };
}

/** Integers are read as signed. */
export function numberOf(bits: Scalar, { kind, width }: Type): number {
  if (bits === undefined) return Number.NaN;
  return kind === 'float' ? floatFormat(width).decode(bits) : Number(kind === 'int' ? signedValue(bits, width) : bits);
}

export function bitsOf(number: number, { kind, width }: Type): Bits {
  if (kind === 'float') return floatFormat(width).encode(number);
  return wrap(BigInt(Number.isFinite(number) ? Math.round(number) : 0), width);
}

const STAND_INS = new ConstantPool();

export function scalarFormula(
  op: OpInfo,
  type: Type,
  types: readonly Type[],
  literals: readonly number[] = [],
): Formula {
  const evaluate = (op.evaluator as Evaluator)({ type, operands: types.map((one) => STAND_INS.undef(one)), literals });
  return { op, types, evaluate: (args) => evaluate(args) as Scalar };
}

export function wholeFormula(op: OpInfo, site: Site): Formula {
  const evaluate = (op.evaluator as Evaluator)(site);
  const types = site.operands.map(({ type }) => type);
  return {
    op,
    types: types.flatMap(scalarTypesOf),
    evaluate(args, lane) {
      const operands = new Array<Data>(types.length);
      for (let i = 0, next = 0; i < types.length; i++) {
        const type = types[i];
        if (!type.isComposite) operands[i] = args[next++];
        else if (type.kind !== 'vector') operands[i] = shaped(type, () => args[next++]);
        else {
          operands[i] = args.slice(next, next + type.lanes);
          next += type.lanes;
        }
      }
      const result = evaluate(operands);
      return site.type.isScalarOrVector ? (partOf(result, lane) as Scalar) : flattened(result, site.type)[lane];
    },
  };
}

export function dotFormula(vector: Type): Formula {
  const operand = STAND_INS.undef(vector);
  return wholeFormula(Dot, { type: vector.scalar, operands: [operand, operand], literals: [] });
}

export function scalarTypesOf(type: Type): Type[] {
  if (!type.isComposite) return [type];
  return Array.from({ length: type.count }, (_, index) => scalarTypesOf(type.part(index).signless)).flat();
}

export function flattened(data: Data, type: Type, scalars: Scalar[] = []): Scalar[] {
  if (!type.isComposite) scalars.push(data as Scalar);
  else for (let i = 0; i < type.count; i++) flattened(partOf(data, i), type.part(i), scalars);
  return scalars;
}

export function shaped(type: Type, next: () => Data): Data {
  if (!type.isComposite) return next();
  const parts = new Array<Data>(type.count);
  for (let i = 0; i < type.count; i++) parts[i] = shaped(type.part(i), next);
  return parts;
}
