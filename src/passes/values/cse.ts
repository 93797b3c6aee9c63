/**
 * Reuses an earlier instruction that computes the same value.
 *
 *     %x = fadd %a, %b
 *     %y = fadd %b, %a      uses of %y become %x
 *
 * Dominance is lexical scope, so one walk with a scoped table finds every pair. The survivor takes
 * the stricter flags of the two. Loads count only from memory that nothing can write.
 */

import { isRepeatable } from '../../analysis/effects.ts';
import { walkChanged } from '../../ir/changes.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Region } from '../../ir/region.ts';
import { stricterFlags } from '../../ir/value.ts';
import { functionPass } from '../pass.ts';
import { computesSame, ValueTable } from './value-table.ts';

export const cse = functionPass(
  { name: 'cse', summary: 'Reuses an earlier instruction that computes the same value.' },
  ({ body }, { since }) => (!since || walkChanged(body, since, mayHaveTwin)) && mergeWithin(body, new ValueTable()),
);

const MAX_USES_SEARCHED = 64;

/** Twins share their operands, so a look at the users of one is cheaper than a table, when little has changed. */
function mayHaveTwin(inst: Instruction): boolean {
  if (!isRepeatable(inst)) return false;
  const operand = inst.operands.find((value) => value.hasOneUse()) ?? inst.operands.find((value) => value.hasUses());
  let searched = 0;
  for (let use = operand?.firstUse; use !== undefined; use = use.next) {
    const { user } = use;
    if (++searched > MAX_USES_SEARCHED) return true;
    if (user === inst || !computesSame(user, inst)) continue;
    if (inst.region?.contains(user.region) || user.region?.contains(inst.region)) return true;
  }
  return operand === undefined;
}

function mergeWithin(region: Region, visible: ValueTable): boolean {
  const outer = visible.size;
  let progress = false;
  for (let inst = region.first; inst !== undefined; inst = inst.next) {
    for (let i = 0; i < inst.regions.length; i++) if (mergeWithin(inst.regions[i], visible)) progress = true;
    if (!isRepeatable(inst)) continue;
    const earlier = visible.intern(inst);
    if (earlier === inst) continue;
    mergeInto(earlier, inst);
    progress = true;
  }
  visible.truncate(outer);
  return progress;
}

/** Lets `survivor` stand for an equal instruction as well. */
export function mergeInto(survivor: Instruction, twin: Instruction): void {
  survivor.flags = stricterFlags(survivor.flags, twin.flags);
  survivor.name ??= twin.name;
  twin.replaceWith(survivor);
}
