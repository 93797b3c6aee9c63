/**
 * Turns accesses to inputs and outputs into loads and stores by location, component and offset.
 *
 *     %p = access %colors, %i            %o = ishl %i, 2
 *     %c = load %p                       %c: f32x4 = load_input<1, 0, 3> %o
 *
 * The variables stay, marked as lowered, since they are still the shader's interface. A pointer
 * that goes to a call or to an unmodelled instruction stays too, and reaches the same slots.
 */
import { isPerVertexArray } from '../../analysis/locations.ts';
import { Builder } from '../../ir/builder.ts';
import { type Decorated, hasDecoration } from '../../ir/decorations.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Module } from '../../ir/module.ts';
import { rootOf } from '../../ir/pointers.ts';
import type { Value } from '../../ir/value.ts';
import { walkModule } from '../../ir/walk.ts';
import { modulePass } from '../../passes/pass.ts';
import { markLowered } from '../access/marks.ts';
import { AccessLowering } from '../access/places.ts';
import { type Port, SlotPlace } from './slot-place.ts';
import { stagesOf } from './stages.ts';

export const io = modulePass(
  {
    name: 'io',
    summary: 'Turns accesses to inputs, outputs and system values into loads and stores by slot.',
    defaults: { modes: ['in', 'out'] as readonly string[], barycentrics: false as boolean },
    choices: { modes: ['in', 'out'] },
  },
  ({ module }, { modes, barycentrics }) => {
    const variables = module.variables().filter((it) => modes.includes(it.type.mode) && it.hasUses() && hasSlots(it));
    if (variables.length === 0) return false;
    const lowering = new IoLowering(module, variables, barycentrics);
    const progress = walkModule(module, (inst) => lowering.lowerAccess(inst));
    lowering.removePaths();
    return progress;
  },
);

function hasSlots(variable: Instruction): boolean {
  const isPlaced = (holder: Decorated): boolean =>
    hasDecoration(holder, 'Location') || hasDecoration(holder, 'BuiltIn');
  const { element } = variable.type;
  const [first] = (element.kind === 'array' ? element.element : element).members;
  return isPlaced(variable) || (first !== undefined && isPlaced(first));
}

class IoLowering extends AccessLowering<SlotPlace> {
  private readonly ports = new Map<Value, Port>();

  constructor(module: Module, variables: readonly Instruction[], barycentrics: boolean) {
    super(new Builder(module));
    for (const variable of variables) {
      const stages = stagesOf(module, variable);
      this.ports.set(variable, {
        builder: this.builder,
        variable,
        isArrayed: isPerVertexArray(variable, stages.at(0)),
        interpolates: barycentrics && stages.every((stage) => stage === 'Fragment'),
      });
    }
  }

  protected covers(pointer: Value): boolean {
    return this.ports.has(rootOf(pointer));
  }

  protected placeOfRoot(root: Value): SlotPlace {
    markLowered(root as Instruction);
    return SlotPlace.of(this.ports.get(root) as Port);
  }
}
