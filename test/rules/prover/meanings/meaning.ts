import type { OpInfo, Site } from '../../../../src/ir/ops/op.ts';
import type { Type } from '../../../../src/ir/types.ts';
import type { Lane, Model } from '../model.ts';
import { range, type Term } from '../terms.ts';

/** What an op computes, as terms. */
export type Meaning = (model: Model, site: Site, ...operands: Lane[][]) => Lane[];
export type Meanings = readonly (readonly [OpInfo, Meaning])[];

export function lanesIn(type: Type): number {
  return type.isScalar ? 1 : range(type.count).reduce((sum, index) => sum + lanesIn(type.part(index)), 0);
}

/** A scalar operand serves every lane. */
export function laneOf(value: Lane[], index: number): Lane {
  return value[value.length === 1 ? 0 : index];
}

export function perLane(specialize: (model: Model, site: Site) => (...operands: Term[]) => Term): Meaning {
  return (model, site, ...values) =>
    range(lanesIn(site.type)).map((index) => {
      const operands = values.map((value) => laneOf(value, index));
      model.laneIndex = index;
      return model.lane(operands, () => specialize(model, site)(...operands.map(({ term }) => term)));
    });
}

/** An op with a struct of two results. */
export function pairOf(...halves: Meaning[]): Meaning {
  return (model, { type, operands, literals }, ...values) =>
    halves.flatMap((half, index) => half(model, { type: type.part(index), operands, literals }, ...values));
}
