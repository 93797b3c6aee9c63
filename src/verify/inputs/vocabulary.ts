import { signedValue } from '../../ir/bits.ts';
import { type Constant, isConstant } from '../../ir/constants.ts';
import { decorationNumber } from '../../ir/decorations.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import type { Type } from '../../ir/types.ts';
import { walkModule } from '../../ir/walk.ts';
import type { Vocabulary } from './profiles.ts';

/** The constants of a module. Those that decide a branch are listed twice, to be drawn more often. */
export function vocabularyOf(module: Module): Vocabulary {
  const ints: (number | bigint)[] = [0];
  const floats = [1];
  const all = new Set<Constant>();
  const deciding = new Set<Constant>();
  let castsIntsToFloats = false;

  const add = (constant: Constant, seen: Set<Constant>): void => {
    if (constant.op !== Op.Constant || seen.has(constant)) return;
    seen.add(constant);
    const { kind, width } = constant.type;
    if (kind === 'int') ints.push(signedValue(constant.bits, width));
    else if (kind === 'float') floats.push(constant.number);
    else for (const part of constant.parts) add(part, seen);
  };

  walkModule(module, ({ op, type, operands, regions }) => {
    if (op === Op.Bitcast && type.scalar.kind === 'float') castsIntsToFloats = true;
    if (op === Op.Switch) for (const { labels } of regions) for (const label of labels) ints.push(label, label);
    if (op === Op.Access) return;
    for (const operand of operands) {
      if (!isConstant(operand)) continue;
      add(operand, all);
      if (type.scalar.kind === 'bool') add(operand, deciding);
    }
  });
  const buffers = module.variables().filter(({ type }) => type.mode === 'ssbo');
  const bufferLengths = new Set(buffers.flatMap(({ type }) => lengthIdsIn(type.element)));
  return { ints, floats, castsIntsToFloats, bufferLengths };
}

function lengthIdsIn({ kind, members, element, specLength }: Type): (number | undefined)[] {
  if (kind !== 'array') return members.flatMap((field) => lengthIdsIn(field.type));
  return [specLength && decorationNumber(specLength as Instruction, 'SpecId'), ...lengthIdsIn(element)];
}
