/** Records in a variable's decorations how lowered code reaches it. */
import { BLOCK_INDEX, blocksOf, descriptorCount, isLowered, LOWERED } from '../../analysis/driver-state.ts';
import { type Decoration, decoration, decorationNumber, hasDecoration } from '../../ir/decorations.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Module } from '../../ir/module.ts';
import type { Mode } from '../../ir/types.ts';

export function markLowered(variable: Instruction, ...facts: Decoration[]): void {
  variable.decorations = [...variable.decorations, ...(isLowered(variable) ? [] : [decoration(LOWERED)]), ...facts];
}

/** By set and binding, with the arrays of unknown length last. */
export function inBindingOrder(variables: readonly Instruction[]): Instruction[] {
  const rank = (variable: Instruction): number =>
    Number(variable.type.element.kind === 'array' && variable.type.element.count === 0) * 2 ** 48 +
    (decorationNumber(variable, 'DescriptorSet') ?? 0) * 2 ** 32 +
    (decorationNumber(variable, 'Binding') ?? 0);
  return variables.toSorted((a, b) => rank(a) - rank(b));
}

/** Gives block indices to the used variables of a mode that have none. */
function numberBlocks(module: Module, mode: Mode): void {
  const last = blocksOf(module, mode).at(-1);
  let next = last === undefined ? 0 : last.first + last.count;
  const unnumbered = module
    .variables()
    .filter((variable) => variable.type.mode === mode && variable.hasUses() && !hasDecoration(variable, BLOCK_INDEX));
  for (const variable of inBindingOrder(unnumbered)) {
    markLowered(variable, decoration(BLOCK_INDEX, next));
    next += descriptorCount(variable);
  }
}

export function blockIndexOf(module: Module, variable: Instruction): number {
  if (!hasDecoration(variable, BLOCK_INDEX)) numberBlocks(module, variable.type.mode);
  return decorationNumber(variable, BLOCK_INDEX) as number;
}
