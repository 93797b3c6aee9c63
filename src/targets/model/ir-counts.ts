import { componentsOf, livenessOf, pressureOf } from '../../analysis/liveness.ts';
import type { EntryPoint, Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import type { Metrics } from '../target.ts';

/** For a target that has no instruction set of its own: counts of the IR that it hands on. */
export function irCounts(_: Module, { func }: EntryPoint): Metrics {
  const liveness = livenessOf(func);
  return {
    'ir-instructions': liveness.steps.length,
    loops: liveness.steps.filter(({ op }) => op === Op.Loop).length,
    'max-live': pressureOf(liveness, ({ type }) => componentsOf(type)).reduce((a, b) => Math.max(a, b), 0),
  };
}
