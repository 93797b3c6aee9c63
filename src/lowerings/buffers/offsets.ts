/**
 * Moves a constant out of an access's offset and into its base, which costs no instruction.
 *
 *     %o = iadd %i, 16
 *     %x: f32 = load_shared %o          %x: f32 = load_shared<16> %i
 *
 * The base is added without wrapping, so a 32-bit sum must be known not to wrap either.
 */
import { Facts } from '../../analysis/facts.ts';
import { asUnsigned } from '../../analysis/integer-range.ts';
import { type Constant, constantIndex } from '../../ir/constants.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import { I64 } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import { walk } from '../../ir/walk.ts';
import { functionPass } from '../../passes/pass.ts';
import { withConstant } from '../access/offset.ts';

const MODES: readonly string[] = ['ubo', 'ssbo', 'push', 'shared', 'global', 'uniform', 'stack'];

export const offsets = functionPass(
  {
    name: 'offsets',
    summary: "Moves a constant addend of an access's offset into its base, up to a limit.",
    defaults: { modes: MODES, limit: 4095 as number },
    choices: { modes: MODES },
  },
  (func, { module }, { modes, limit }) => {
    const facts = new Facts();
    return walk(func.body, (inst) => {
      const addressing = Op.explicitAccess(inst.op)?.addressing;
      if (addressing === undefined || addressing === Op.SSBO_DWORDS || !modes.includes(addressing.mode)) return false;
      let progress = false;
      while (foldAddend(inst, addressing.offset, limit, facts, module)) progress = true;
      return progress;
    });
  },
);

function foldAddend(access: Instruction, index: number, limit: number, facts: Facts, { constants }: Module): boolean {
  const offset = access.operands[index];
  const parts = offset.op === Op.Constant ? [constants.zero(offset.type), offset] : withConstant(offset, Op.IAdd);
  if (parts === undefined) return false;
  const [rest, addend] = parts;
  const base = Op.baseOf(access) + (constantIndex(addend) as number);
  if (base === Op.baseOf(access) || base > limit || mayWrap(rest, addend as Constant, facts)) return false;
  access.setOperand(index, rest);
  access.literals = [base];
  return true;
}

function mayWrap(value: Value, addend: Constant, facts: Facts): boolean {
  if (value.type === I64 || facts.areDisjoint(value, addend)) return false;
  return asUnsigned(facts.integers.of(value), 32).high + addend.number >= 2 ** 32;
}
