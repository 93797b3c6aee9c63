/**
 * Gives back faces their own colours. A read of the input at `front[i]` becomes a choice, by
 * `FrontFacing`, between it and a new input at `back[i]` that is interpolated in the same way.
 */

import { decoration } from '../../ir/decorations.ts';
import { BurnishError } from '../../ir/error.ts';
import type { Instruction } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import { stepsOf } from '../../ir/pointers.ts';
import { bodyOf } from '../../ir/region.ts';
import { BOOL } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import { modulePass } from '../../passes/pass.ts';
import { eachStage, type LocatedPort, type Stage } from './stage.ts';

export const twoSidedColor = modulePass(
  {
    name: 'two-sided-color',
    summary: 'Reads the inputs at the `back` locations in place of those at the `front` ones, on back faces.',
    defaults: { front: [] as readonly number[], back: [] as readonly number[] },
  },
  ({ module }, { front, back }) => {
    if (front.length !== back.length || new Set([...front, ...back]).size !== 2 * front.length) {
      throw new BurnishError('two-sided-color: front and back need as many locations, all different');
    }
    return eachStage(module, ['Fragment'], (stage) => {
      const inputs = stage.located('in');
      const colours = inputs.filter((port) => front.includes(port.location) && stage.uses(port));
      for (const colour of colours) {
        const location = back[front.indexOf(colour.location)];
        if (inputs.some((port) => port.location === location))
          stage.refuse(`it already has an input at location ${location}`);
        addBackColour(stage, colour, location);
      }
      return colours.length > 0;
    });
  },
);

function addBackColour(stage: Stage, { variable, path, type, location }: LocatedPort, backLocation: number): void {
  if (path.length > 0) stage.refuse(`the colour at location ${location} is part of a larger input`);
  const decorations = variable.decorations.filter(({ kind }) => kind !== 'Location' && kind !== 'UserSemantic');
  const name = variable.name && `${variable.name}_back`;
  const back = stage.declare('in', type, name, [...decorations, decoration('Location', backLocation)]).variable;
  back.flags = variable.flags;
  const facing = stage.requireBuiltIn('in', 'FrontFacing', BOOL);

  for (const user of readersOf(variable).filter((reader) => stage.bodies.has(bodyOf(reader)))) {
    const read = user.op === Op.Copy ? loadInPlaceOf(user, stage) : user;
    const [pointer, ...rest] = read.operands;
    const users = read.users();
    stage.replacing(read).after(read);
    const other = stage.emitAs(read.type, read.op, [stage.access(back, stepsOf(pointer)), ...rest]);
    other.flags = read.flags;
    const isFront = stage.load(stage.pointer(facing));
    const colour = stage.widened(read, (value) =>
      stage.apply(Op.Select, isFront, value, stage.convert(Op.F2F, other, value.type.scalar)),
    );
    for (const reader of users) reader.setOperand(reader.operands.indexOf(read), colour);
  }
}

function readersOf(pointer: Value): Instruction[] {
  return pointer.users().flatMap((user) => (user.op === Op.Access ? readersOf(user) : user));
}

function loadInPlaceOf(copy: Instruction, stage: Stage): Instruction {
  const load = stage.replacing(copy).load(copy.operands[1]);
  stage.store(copy.operands[0], load);
  copy.remove();
  return load;
}
