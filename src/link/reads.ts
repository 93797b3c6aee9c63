/** Which cells of its varyings a stage reads. A lane that is loaded and then ignored does not count. */
import type { Cell, Part, Varying } from '../analysis/varyings.ts';
import type { Instruction } from '../ir/instruction.ts';
import type { Module } from '../ir/module.ts';
import * as Op from '../ir/ops/index.ts';
import { Flag } from '../ir/value.ts';
import { demandedLanes, lanesIn } from '../passes/values/composites/demand.ts';
import { accessesTo, cellsOf, mayRead } from './accesses.ts';

export function cellsRead(module: Module, varyings: readonly Varying[]): Set<Cell> {
  const read = new Set<Cell>();
  const vectors = new Map<Instruction, Part>();
  const add = (cells: readonly Cell[]): void => {
    for (const cell of cells) read.add(cell);
  };
  const follow = (value: Instruction, part: Part): void => {
    if (part.type.kind === 'vector') vectors.set(value, part);
    else for (const user of value.users()) followInto(user, part);
  };
  const followInto = (user: Instruction, whole: Part): void => {
    if (user.op !== Op.Extract || user.has(Flag.Pinned)) add(whole.cells);
    else {
      const part = user.literals.reduce((outer, index) => outer.parts[index] ?? outer, whole);
      if (part.type.kind === 'vector' && user.type.isScalar) add([part.cells[user.literals.at(-1) as number]]);
      else follow(user, part);
    }
  };

  for (const access of varyings.flatMap(accessesTo).filter(mayRead)) {
    if (access.isRigid) add(access.part.cells);
    else if (access.user.op === Op.Load && access.lane === undefined) follow(access.user, access.part);
    else add(cellsOf(access));
  }
  for (const func of vectors.size > 0 ? module.functions : []) {
    for (const [value, mask] of demandedLanes(func, module.constants, (inst) => vectors.has(inst))) {
      const part = vectors.get(value as Instruction);
      if (part !== undefined) add(lanesIn(mask).map((lane) => part.cells[lane]));
    }
  }
  return read;
}
