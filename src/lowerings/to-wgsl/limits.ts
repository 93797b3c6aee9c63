/** What is valid in SPIR-V, has a spelling in WGSL, and is refused there all the same. */
import { decorationNumber } from '../../ir/decorations.ts';
import type { Func, Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import type { Type } from '../../ir/types.ts';
import { walkModule } from '../../ir/walk.ts';
import { unsupported } from '../../ir/wgsl.ts';

/** Dawn's, which the specification leaves to it. */
const MAX_ELEMENTS = 65535;
const MAX_LISTED_ELEMENTS = 32767;

export function checkLimits(module: Module): void {
  for (const { func } of module.entryPoints) checkBindings(module, func);
  walkModule(module, (inst) => {
    const { op, type, operands } = inst;
    if (longestArray(op === Op.Variable && type.mode !== 'ssbo' ? type.element : type) > MAX_ELEMENTS)
      unsupported(`an array of more than ${MAX_ELEMENTS} elements outside a storage buffer`);
    for (const value of [inst, ...operands])
      if ((value.op === Op.Constant || value.op === Op.Construct) && longestArray(value.type) > MAX_LISTED_ELEMENTS)
        unsupported(`a list of more than ${MAX_LISTED_ELEMENTS} elements`);
  });
}

function checkBindings(module: Module, { body }: Func): void {
  const places = new Set<string>();
  for (const variable of module.variables()) {
    const [group = 0, binding] = (['DescriptorSet', 'Binding'] as const).map((kind) =>
      decorationNumber(variable, kind),
    );
    if (binding === undefined || !variable.users().some(({ region }) => body.contains(region))) continue;
    const place = `@group(${group}) @binding(${binding})`;
    if (places.has(place)) unsupported(`two resources at ${place}`);
    places.add(place);
  }
}

function longestArray({ kind, count, element, members }: Type): number {
  if (kind === 'array') return Math.max(count, longestArray(element));
  return members.reduce((longest, { type }) => Math.max(longest, longestArray(type)), 0);
}
