/**
 * Computes the number of subgroups, which on VideoCore have 16 lanes.
 *
 *     NumSubgroups          ceil(invocations in a workgroup / 16)
 *
 * The module is then right for that subgroup size alone, and its entry points say so.
 */
import { SUBGROUP_WIDTH } from '../../analysis/driver-state.ts';
import { workgroupSizeOf } from '../../analysis/execution-modes.ts';
import { Builder } from '../../ir/builder.ts';
import { decoration, hasDecoration } from '../../ir/decorations.ts';
import type { Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import { I32, vectorOf } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import { modulePass } from '../../passes/pass.ts';
import { loadSystemValue, replaceBuiltIn } from './built-ins.ts';

const LANES = 16;

export const v3dSubgroups = modulePass(
  {
    name: 'v3d-subgroups',
    summary: 'Computes the number of subgroups from the size of the workgroup, at 16 lanes each.',
  },
  ({ module }) => {
    const builder = new Builder(module);
    if (!replaceBuiltIn(builder, module.functions, 'NumSubgroups', () => subgroupCount(builder))) return false;
    for (const entry of module.entryPoints) {
      if (!hasDecoration(entry, SUBGROUP_WIDTH))
        entry.decorations = [...entry.decorations, decoration(SUBGROUP_WIDTH, LANES)];
    }
    return true;
  },
);

function subgroupCount(builder: Builder): Value {
  const { constants, module } = builder;
  const known = invocationsIn(module);
  if (known !== undefined) return constants.i32(Math.ceil(known / LANES));
  const size = loadSystemValue(builder, 'WorkgroupSize', vectorOf(I32, 3));
  const invocations = [0, 1, 2]
    .map((axis) => builder.extract(size, [axis]))
    .reduce((a, b) => builder.emit(Op.IMul, [a, b]));
  const roundedUp = builder.emit(Op.IAdd, [invocations, constants.i32(LANES - 1)]);
  return builder.emit(Op.UShr, [roundedUp, constants.i32(Math.log2(LANES))]);
}

/** Undefined if it can be specialized, or differs between entry points. */
function invocationsIn(module: Module): number | undefined {
  const sizes = module.entryPoints.map((entry) => workgroupSizeOf(module, entry)).filter((size) => size !== undefined);
  const counts = sizes.map((size) => size.reduce<number>((product, length) => product * (length ?? Number.NaN), 1));
  return counts.every((count) => count === counts[0]) ? counts[0] : undefined;
}
