/** Brings code into the shapes that GLSL has short words for. Like `formSwizzles`, it leaves IR for the writer alone. */
import { Builder } from '../../../ir/builder.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import type { Module } from '../../../ir/module.ts';
import * as Op from '../../../ir/ops/index.ts';
import { vectorOf } from '../../../ir/types.ts';
import { walk } from '../../../ir/walk.ts';
import type { Effects } from '../../structured/effects.ts';
import { formSwizzles } from '../../structured/swizzles.ts';
import { formConditionals, type Guards } from './conditionals.ts';
import { formMatrix } from './matrices.ts';
import { scalarForms } from './spellings.ts';
import { joinDepth } from './texture-calls.ts';

export function formIdioms(module: Module, effects: Effects, minify: boolean): Guards {
  const builder = new Builder(module);
  const guards: Guards = new Map();
  for (const { body } of module.functions) {
    walk(body, (inst) => {
      if (inst.op === Op.Store && inst.literals.length > 0) narrowStore(inst, builder);
      else if (inst.op === Op.Construct && inst.type.kind === 'matrix') formMatrix(inst, builder);
      else joinDepth(inst, builder);
    });
    builder.flags = 0;
    formSwizzles(body, builder, scalarForms);
    formConditionals(body, builder, effects, guards, minify);
  }
  return guards;
}

export function lanesIn(mask: number): number[] {
  return [0, 1, 2, 3].filter((lane) => mask & (1 << lane));
}

/** A store of some lanes takes only those. */
function narrowStore(store: Instruction, builder: Builder): void {
  const [, value] = store.operands;
  const lanes = lanesIn(store.literals[0]);
  const type = vectorOf(value.type.scalar, lanes.length);
  store.setOperand(1, builder.before(store).emitAs(type, type.isScalar ? Op.Extract : Op.Shuffle, [value], lanes));
}
