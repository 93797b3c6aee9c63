/** Reading built-in inputs, whether or not `io` has run. */

import type { Builder } from '../../ir/builder.ts';
import { type BuiltIn, builtInDecoration, builtInOf } from '../../ir/decorations.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Func } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import { isChangingInput } from '../../ir/pointers.ts';
import type { Type } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import { walk } from '../../ir/walk.ts';

/** Declares no variable, so it does not turn on sample shading. */
export function loadSystemValue(builder: Builder, name: BuiltIn, type: Type): Instruction {
  const op = isChangingInput(name) ? Op.LoadCurrentSystemValue : Op.LoadSystemValue;
  const load = builder.emitAs(type, op, [builder.constants.i32(0)], [0, 0]);
  load.decorations = [builtInDecoration(name)];
  return load;
}

/** Gives each read of a scalar built-in the value that `compute` builds in its place. */
export function replaceBuiltIn(
  builder: Builder,
  functions: readonly Func[],
  name: BuiltIn,
  compute: () => Value,
): boolean {
  let progress = false;
  for (const func of functions) {
    walk(func.body, (inst) => {
      if (builtInRead(inst) !== name) return;
      builder.replacing(inst);
      if (inst.op === Op.Copy) builder.store(inst.operands[0], compute()).decorations = inst.decorations;
      else inst.replaceUsesWith(compute());
      inst.remove();
      progress = true;
    });
  }
  return progress;
}

function builtInRead(inst: Instruction): string | undefined {
  const { op, operands } = inst;
  if (op === Op.LoadSystemValue || op === Op.LoadCurrentSystemValue) return builtInOf(inst);
  const source = op === Op.Load ? operands[0] : op === Op.Copy ? operands[1] : undefined;
  return source?.op === Op.Variable && source.type.mode === 'in' ? builtInOf(source as Instruction) : undefined;
}
