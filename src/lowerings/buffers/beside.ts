/** Making one explicit load or store from another. */
import type { Builder } from '../../ir/builder.ts';
import { decoration, decorationNumber } from '../../ir/decorations.ts';
import type { Instruction } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import type { OpInfo } from '../../ir/ops/op.ts';
import { Type, VOID } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import { addConstant, lowestBit } from '../access/offset.ts';

/** A load or store with one offset. */
export function isPlainMove(op: OpInfo): boolean {
  const access = Op.explicitAccess(op);
  return access !== undefined && access.atomic === undefined && access.addressing !== Op.SSBO_DWORDS;
}

/** A load of a type, or a store of a value, `distance` bytes on from `model` and otherwise like it. */
export function accessBeside(builder: Builder, model: Instruction, distance: number, moved: Type | Value): Instruction {
  const { addressing } = Op.explicitAccess(model.op) as Op.ExplicitAccess;
  const address = model.operands.slice(0, addressing.operands.length);
  // A target that has put something in the base can take a little more or less there.
  const base = model.literals.length > 0 ? Math.max(Op.baseOf(model) + distance, 0) : 0;
  address[addressing.offset] = addConstant(builder, address[addressing.offset], distance + Op.baseOf(model) - base);
  const literals = base === 0 ? [] : [base];
  const access =
    moved instanceof Type
      ? builder.emitAs(moved, model.op, address, literals)
      : builder.emitAs(VOID, model.op, [...address, moved], literals);
  access.flags = model.flags;
  const alignment = Math.min(decorationNumber(model, 'Aligned') ?? 1, lowestBit(distance));
  access.decorations = model.decorations.map((it) => (it.kind === 'Aligned' ? decoration(it.kind, alignment) : it));
  return access;
}
