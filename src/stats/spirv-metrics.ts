/** The metrics of a run with no target: facts about the SPIR-V. */
import { componentsOf, livenessOf, pressureOf } from '../analysis/liveness.ts';
import type { Func, Module } from '../ir/module.ts';
import * as Op from '../ir/ops/index.ts';
import { calleesFirst } from '../ir/walk.ts';
import type { Metrics } from '../targets/target.ts';
import { Census } from './census.ts';

/** One for each entry point of `module`, which is `binary` as read. */
export function spirvMetrics(binary: Uint8Array, module: Module): Metrics[] {
  const census = new Census(binary);
  const peaks = peakLiveComponents(module);
  return module.entryPoints.map(({ func }, index) => ({
    ...census.countsOf(census.entries[index]),
    'max-live': peaks.get(func) as number,
    // The first entry point carries the file's size, so that totals count it once.
    bytes: index === 0 ? binary.length : 0,
    'code-bytes': index === 0 ? census.codeBytes : 0,
  }));
}

/** During a call, what the caller keeps adds to the callee's own peak. */
function peakLiveComponents(module: Module): Map<Func, number> {
  const peaks = new Map<Func, number>();
  for (const func of calleesFirst(module.entryPoints.map((entry) => entry.func))) {
    const liveness = livenessOf(func);
    const pressure = pressureOf(liveness, (value) => componentsOf(value.type));
    let peak = func.params.reduce((sum, param) => sum + (param.hasUses() ? componentsOf(param.type) : 0), 0);
    for (const [step, inst] of liveness.steps.entries()) {
      peak = Math.max(peak, pressure[step]);
      if (inst.op !== Op.Call) continue;
      const kept = pressure[step] - (inst.hasUses() ? componentsOf(inst.type) : 0);
      peak = Math.max(peak, kept + (peaks.get(inst.callee) as number));
    }
    peaks.set(func, peak);
  }
  return peaks;
}
