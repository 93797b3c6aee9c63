/** The order of a function's instructions, and where in it storage buffers and function variables may change. */
import { mayChange, spaceOf } from '../../analysis/alias.ts';
import type { Instruction } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import { accessesOf, rootOf } from '../../ir/pointers.ts';
import type { Region } from '../../ir/region.ts';
import { Numbering, type Value } from '../../ir/value.ts';
import { walk } from '../../ir/walk.ts';

/** Good until the next edit, or use of marks. */
export class Timeline {
  private readonly positions = new Numbering();
  /** Ascending positions. Any two buffers may alias, so they share one list. */
  private readonly bufferChanges: number[] = [];
  /** Only for the variables whose address does not escape. */
  private readonly localChanges = new Map<Value, number[]>();

  constructor(body: Region) {
    walk(body, (inst) => {
      const position = this.positions.add(inst);
      if (inst.op === Op.Store || inst.op === Op.Copy) this.changesOf(rootOf(inst.operands[0]))?.push(position);
      else if (mayChange(inst, 'ssbo')) this.bufferChanges.push(position);
      else if (inst.op === Op.Variable && accessesOf(inst) !== undefined) this.localChanges.set(inst, []);
    });
  }

  isBefore(a: Instruction, b: Instruction): boolean {
    return this.positions.of(a) < this.positions.of(b);
  }

  /** `from` dominates `to`. All of a loop that starts between them can run between them. */
  staysSame(variable: Value, from: Instruction, to: Instruction): boolean {
    let end = to;
    for (let region = to.region as Region; region !== from.region; region = region.parent as Region) {
      if (region.owner?.op === Op.Loop) end = region.owner.next as Instruction;
    }
    const changes = this.changesOf(variable);
    return changes !== undefined && firstFrom(changes, this.positions.of(from)) >= this.positions.of(end);
  }

  private changesOf(root: Value): number[] | undefined {
    return spaceOf(root.type.mode) === 'ssbo' ? this.bufferChanges : this.localChanges.get(root);
  }
}

function firstFrom(ascending: readonly number[], least: number): number {
  let low = 0;
  for (let high = ascending.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (ascending[middle] < least) low = middle + 1;
    else high = middle;
  }
  return ascending[low] ?? Infinity;
}
