/** The vocabulary in which rows of the ops table state their operand and result types. */
import { BOOL, type Type, VOID, withScalar } from '../types.ts';
import type { Signature, Site } from './op.ts';

/** Whether a type may stand in some position of an instruction. */
export type Constraint = (type: Type, site: Site) => boolean;

type Inference = Signature['infer'];

export const anything: Constraint = (type) => type !== VOID;
export const ints: Constraint = (type) => type.scalar.kind === 'int';
export const bools: Constraint = (type) => type.scalar.kind === 'bool';
export const floats: Constraint = (type) => type.scalar.kind === 'float' && type.kind !== 'matrix';
export const int: Constraint = (type) => type.kind === 'int';
export const bool: Constraint = (type) => type.kind === 'bool';
export const float: Constraint = (type) => type.kind === 'float';
export const vector: Constraint = (type) => type.kind === 'vector';
export const matrix: Constraint = (type) => type.kind === 'matrix';
export const pointer: Constraint = (type) => type.kind === 'pointer';
export const scalarOrVector: Constraint = (type) => type.isScalarOrVector;
/** The type of the first operand. */
export const same: Constraint = (type, site) => type === site.operands[0].type;
export const sameLanes: Constraint = (type, site) => type.lanes === site.operands[0].type.lanes;
export const laneOfFirst: Constraint = (type, site) => type === site.operands[0].type.scalar;
export const pointeeOfFirst: Constraint = (type, site) => type === site.operands[0].type.element.signless;

export function exactly(wanted: Type): Constraint {
  return (type) => type === wanted;
}

export function both(first: Constraint, second: Constraint): Constraint {
  return (type, site) => first(type, site) && second(type, site);
}

export const nothing: Inference = () => VOID;
export const first: Inference = (operands) => operands[0].type;
export const second: Inference = (operands) => operands[1].type;
export const firstLane: Inference = (operands) => operands[0].type.scalar;
export const firstPointee: Inference = (operands) => operands[0].type.element.signless;
export const boolPerLane: Inference = (operands) => withScalar(operands[0].type, BOOL);

export function always(type: Type): Inference {
  return () => type;
}

/** An op whose result type follows from its operands. `rest` constrains any operands after the listed ones. */
export function typed(operands: readonly Constraint[], infer: Inference, rest?: Constraint): Signature {
  return {
    infer: (values, literals) => (values.length < operands.length ? undefined : infer(values, literals)),
    accepts: (site) => satisfies(site, operands, rest) && infer(site.operands, site.literals) === site.type,
  };
}

/** An op whose instructions state their result type. `usual` gives it where it need not be spelled out. */
export function stated(
  operands: readonly Constraint[],
  result: Constraint,
  rest?: Constraint,
  usual?: Inference,
): Signature {
  return {
    infer: (values, literals) => (values.length < operands.length ? undefined : usual?.(values, literals)),
    accepts: (site) => satisfies(site, operands, rest) && result(site.type, site),
  };
}

/** `count` operands and a result, all of one type. */
export function uniform(kind: Constraint, count: number): Signature {
  return typed([kind, ...new Array<Constraint>(count - 1).fill(same)], first);
}

/** Whatever the operands and result are. */
export const unchecked: Signature = { infer: () => undefined, accepts: () => true };

function satisfies(site: Site, constraints: readonly Constraint[], rest: Constraint | undefined): boolean {
  const { operands } = site;
  if (operands.length < constraints.length) return false;
  for (let i = 0; i < operands.length; i++) {
    const constraint = i < constraints.length ? constraints[i] : rest;
    if (constraint === undefined || !constraint(operands[i].type, site)) return false;
  }
  return true;
}
