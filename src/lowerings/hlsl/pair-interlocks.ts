/**
 * A fragment shader must begin and end its critical section exactly once. HLSL's front ends put a pair around each access
 * to an ordered view, so this puts one pair around them all.
 *
 *     if %c { begin; store %a; end }        begin; if %c { store %a }
 *     begin; store %b; end                  store %b; end
 *
 * A longer section orders more, and never less.
 */

import { Builder } from '../../ir/builder.ts';
import { Cloner } from '../../ir/clone.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Func } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import { calleesFirst, someInstruction, walk } from '../../ir/walk.ts';
import { hasSingleExit, makeSingleExit } from '../../passes/module/single-exit.ts';
import { modulePass } from '../../passes/pass.ts';

const MARKS = ['OpBeginInvocationInterlockEXT', 'OpEndInvocationInterlockEXT'];

export const pairInterlocks = modulePass(
  { name: 'pair-interlocks', summary: 'Makes one critical section of all those of a fragment shader.' },
  ({ module }) => {
    const entries = [...new Set(module.entryPoints.map(({ func }) => func))];
    const marksOf = new Map(entries.map((func) => [func, marksReachedFrom(func)]));
    const unpaired = [...marksOf].filter(([func, marks]) => marks.length > 0 && !isOnePair(func, marks));
    for (const [func, [example]] of unpaired) enclose(func, example, new Builder(module));
    for (const mark of new Set(unpaired.flatMap(([, marks]) => marks))) mark.remove();
    return unpaired.length > 0;
  },
);

function isMark(inst: Instruction): boolean {
  return inst.op.isOpaque && MARKS.includes(inst.opaque.name);
}

function marksReachedFrom(entry: Func): Instruction[] {
  const marks: Instruction[] = [];
  for (const { body } of calleesFirst([entry])) walk(body, (inst) => isMark(inst) && marks.push(inst));
  return marks;
}

function isOnePair({ body }: Func, marks: readonly Instruction[]): boolean {
  return marks.length === 2 && marks.every((mark, index) => mark.region === body && mark.opaque.name === MARKS[index]);
}

function enclose(func: Func, example: Instruction, builder: Builder): void {
  if (!hasSingleExit(func)) makeSingleExit(func, builder);
  const locking = new Set<Func>();
  const locks = (inst: Instruction): boolean => isMark(inst) || (inst.op === Op.Call && locking.has(inst.callee));
  for (const callee of calleesFirst([func])) if (someInstruction(callee.body, locks)) locking.add(callee);
  const section = func.body
    .instructions()
    .filter((inst) => locks(inst) || inst.regions.some((region) => someInstruction(region, locks)));
  const [begin, end] = MARKS.map((name) =>
    Object.assign(new Cloner().instruction(example), { payload: { ...example.opaque, name } }),
  );
  builder.before(section[0]).insert(begin);
  builder.after(section[section.length - 1]).insert(end);
}
