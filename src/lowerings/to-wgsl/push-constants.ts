/**
 * WGSL's immediate data holds no arrays, so each becomes a struct with a member at the place of each element.
 *
 *     push { vec4 corners[2] }     push { struct { vec4 e0; vec4 e1 } corners }
 *
 * A constant index is then a member's. For any other, the array is put together in a variable.
 */

import { Builder } from '../../ir/builder.ts';
import { type Decoration, decoration, NONE } from '../../ir/decorations.ts';
import type { Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import { constantPrefix, stepsOf, typeAt } from '../../ir/pointers.ts';
import { member, structOf, type Type } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import { unsupported } from '../../ir/wgsl.ts';
import { usersWithin } from '../wgsl/parts.ts';

export function spellOutPushArrays(module: Module): void {
  const builder = new Builder(module);
  for (const original of module.variables()) {
    const { mode, element: block } = original.type;
    if (mode !== 'push' || !holdsArray(block)) continue;
    const variable = builder.before(original).variable(mode, withoutArrays(block, NONE), original.name);

    const read = (steps: readonly Value[]): Value => {
      const type = typeAt(block, steps);
      if (!holdsArray(type)) return builder.load(builder.access(variable, steps));
      const part = (_: unknown, index: number): Value => read([...steps, builder.constants.i32(index)]);
      return builder.construct(type, Array.from({ length: type.count }, part));
    };
    const users = usersWithin(builder, original);
    for (const load of users.filter(({ op }) => op !== Op.Access)) {
      if (load.op !== Op.Load) unsupported('this use of a pointer into push constants');
      const steps = stepsOf(load.operands[0]);
      const fixed = steps.slice(0, constantPrefix(block, steps).length);
      const type = typeAt(block, fixed);
      builder.before(load);
      if (fixed.length === steps.length || type.kind !== 'array') load.replaceWith(read(steps));
      else {
        const copy = builder.variable('function', type);
        builder.store(copy, read(fixed));
        load.setOperand(0, builder.access(copy, steps.slice(fixed.length)));
      }
    }
    for (const user of users.reverse()) if (user.op === Op.Access) user.remove();
    original.remove();
  }
}

function holdsArray({ kind, members }: Type): boolean {
  return kind === 'array' || members.some(({ type }) => holdsArray(type));
}

/** `layout` is that of the member around it, which says how matrices lie. */
function withoutArrays(type: Type, layout: readonly Decoration[]): Type {
  if (!holdsArray(type)) return type;
  if (type.kind === 'struct') {
    const members = type.members.map((field) => ({ ...field, type: withoutArrays(field.type, field.decorations) }));
    return structOf(members, type.name, type.decorations);
  }
  if (type.count === 0) unsupported('an array among push constants whose length can be specialized');
  const element = withoutArrays(type.element, layout);
  const shared = layout.filter(({ kind }) => kind !== 'Offset');
  const members = Array.from({ length: type.count }, (_, index) =>
    member(element, `e${index}`, [decoration('Offset', index * type.stride), ...shared]),
  );
  return structOf(members, 'Elements');
}
