/** A rule at each of its types, with the replacement and conditions as the real instantiator builds them. */
import { NoSignedZero, Reassociate } from '../../../src/analysis/float-freedom.ts';
import { Builder } from '../../../src/ir/builder.ts';
import { ALL_FEATURES } from '../../../src/ir/features.ts';
import { Instruction } from '../../../src/ir/instruction.ts';
import { Func, Module } from '../../../src/ir/module.ts';
import * as Op from '../../../src/ir/ops/index.ts';
import type { OpInfo, Site } from '../../../src/ir/ops/op.ts';
import { BOOL, F16, F32, F64, I8, I16, I32, I64, matrixOf, type Type, VOID, vectorOf } from '../../../src/ir/types.ts';
import { Value } from '../../../src/ir/value.ts';
import { Instantiator } from '../../../src/rules/instantiator.ts';
import {
  type Condition,
  type Expression,
  isSamePattern,
  type Pattern,
  type Rule,
  suitsWidths,
  type Variable,
} from '../../../src/rules/pattern.ts';
import { type Typed, typingsOf } from '../checker/typings.ts';

/** A constant whose value is not known: one that the search matches, or the result of folding `folded`. */
export class UnknownConstant extends Value {
  readonly folded: Instruction | undefined;

  constructor(type: Type, folded?: Instruction) {
    super(Op.Constant, type);
    this.folded = folded;
  }
}

export interface Instance {
  readonly root: Instruction;
  readonly replacement: Value;
  /** Every node of the search. */
  readonly searched: readonly Value[];
  readonly variables: ReadonlyMap<Variable, Value>;
  /** The literals that match a zero of either sign. */
  readonly zeros: readonly Value[];
  /** The conditions on values, each with its operands. */
  readonly conditions: readonly (readonly [Condition, Value[]])[];
}

export function instancesOf(rule: Rule): Instance[] {
  const module = new Module();
  module.version = 0x10600;
  module.features = ALL_FEATURES;
  const typings = typingsOf(rule.search, [paletteFor(rule)], Infinity);
  return typings.flatMap((typed) => instantiate(rule, typed, module) ?? []);
}

const SCALARS = [BOOL, I8, I16, I32, I64, F16, F32, F64];
/** Their results are alike in all lanes, but they tell a vector from a scalar. */
const SPREADING = [Op.Construct, Op.Extract, Op.FScale];

/**
 * A rule of lanewise ops holds of vectors if it holds of scalars, and one that also spreads scalars, if it holds of two
 * lanes. The rest gets every length. Real numbers have no width, so one stands for all.
 */
function paletteFor({ search, replacement, needs }: Rule): Type[] {
  const ops = [...expressionsIn(search), ...expressionsIn(replacement)].map(({ op }) => op);
  const scalars = needs & Reassociate ? [BOOL, I32, F32] : SCALARS;
  const vectors = (...lengths: number[]): Type[] =>
    lengths.flatMap((lanes) => scalars.map((of) => vectorOf(of, lanes)));
  if (ops.every((op) => op.lanewise && !SPREADING.includes(op))) return scalars;
  if (ops.every((op) => op.lanewise || SPREADING.includes(op))) return [...scalars, ...vectors(2)];
  const columns = vectors(2, 3, 4).filter(({ scalar }) => scalar.kind === 'float');
  // The squares, and the least pair of shapes that tells rows from columns.
  const matrices = columns.flatMap((column) =>
    (column.lanes < 4 ? [2, 3] : [4]).map((count) => matrixOf(column, count)),
  );
  return [...scalars, ...vectors(2, 3, 4), ...matrices];
}

/** Each once, though a lowering may mention it many times. */
export function expressionsIn(pattern: Pattern, seen = new Set<Pattern>()): Expression[] {
  if (pattern.kind !== 'expression' || seen.has(pattern)) return [];
  seen.add(pattern);
  return [pattern, ...pattern.operands.flatMap((operand) => expressionsIn(operand, seen))];
}

/** Undefined if the rule does not apply at these types. */
function instantiate(rule: Rule, typing: Typed, module: Module): Instance | undefined {
  const func = new Func(undefined, VOID);
  const builder = new Builder(module).atEnd(func.body);
  const variables = new Map<Variable, Value>();
  const matched: [Pattern, Value][] = [];
  const zeros: Value[] = [];
  const scope = {
    bound: (variable: Variable) => variables.get(variable),
    matchedBy: (part: Pattern) => matched.slice(0, -1).find(([pattern]) => isSamePattern(part, pattern))?.[1],
    matchedFeatures: () => ALL_FEATURES,
  };
  const construct = ({ pattern, type, operands }: Typed): Value => {
    if (pattern.kind === 'variable') {
      if (!variables.has(pattern))
        variables.set(pattern, pattern.isConstant ? new UnknownConstant(type) : func.entry.addParam(type));
      return scope.bound(pattern);
    }
    if (pattern.kind === 'literal') {
      const number = pattern.number(type.width, scope);
      const isAnyZero = number === 0 && type.scalar.kind === 'float' && rule.needs & NoSignedZero;
      return isAnyZero ? zeros[zeros.push(new UnknownConstant(type)) - 1] : module.constants.of(type, number);
    }
    const values = operands.map(build);
    return builder.emitAs(
      type,
      pattern.op,
      pattern.op === Op.Construct ? new Array(type.lanes).fill(values[0]) : values,
    );
  };
  const build = (typed: Typed): Value => {
    const value = construct(typed);
    matched.push([typed.pattern, value]);
    return value;
  };
  const root = build(typing) as Instruction;
  if (!suitsWidths(rule, root)) return undefined;

  const folder = {
    evaluate: (op: OpInfo, { type, operands, literals }: Site) =>
      new UnknownConstant(type, new Instruction(op, type, operands, literals)),
  };
  const instantiator = new Instantiator(module, folder, scope);
  const conditions: [Condition, Value[]][] = [];
  for (const condition of rule.conditions) {
    const operands = instantiator.evaluateOperands(condition);
    if (operands === undefined) return undefined;
    if (condition.kind !== 'predicate' || condition.property.subject === 'values')
      conditions.push([condition, operands]);
    else if (!condition.property.holds({ root, module }, ...operands)) return undefined;
  }
  // With no freedoms, the instantiator does not look into the constants that it folds.
  const replacement = instantiator.replace(root, { ...rule, needs: 0 }, 0)?.value;
  return (
    replacement && { root, replacement, searched: matched.map(([, value]) => value), variables, zeros, conditions }
  );
}
