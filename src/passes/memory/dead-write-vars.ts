/**
 * Drops stores and copies, or lanes of a store, that are overwritten before anything can read them.
 *
 *     store %p, %a
 *     store %p, %b                    store %p, %b
 *
 * The walk goes backward. The later write must be on every way on from the earlier one, so the
 * search ends at a jump that could skip it. A function's own variables are overwritten by its end.
 */

import { alias, mayObserve } from '../../analysis/alias.ts';
import { Wake } from '../../ir/edit.ts';
import type { Instruction } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import { Effect } from '../../ir/ops/op.ts';
import { isPlainAccess, writeMask } from '../../ir/pointers.ts';
import type { Region } from '../../ir/region.ts';
import type { Value } from '../../ir/value.ts';
import { setWriteMask } from '../../simplify/memory-rewrites.ts';
import { functionPass } from '../pass.ts';
import { AccessLog, type History, isCertain, isExcluded, lanesCovered, SEARCH_WINDOW } from './access-log.ts';

export const deadWriteVars = functionPass(
  {
    name: 'dead-write-vars',
    summary: 'Drops stores and copies, or lanes of a store, that are overwritten before anything can read them.',
    wakesOn: Wake.Memory,
    // SPIR-V has no write mask, so there a store with fewer lanes is more instructions.
    defaults: { trimLanes: false as boolean },
  },
  (func, _, { trimLanes }) => new Sweeper(trimLanes).run(func.body),
);

class Sweeper {
  private readonly trimLanes: boolean;
  private readonly log = new AccessLog();
  /** The time of the nearest jump out of the innermost loop, out of the innermost switch, and out of the function. */
  private loopJump = 0;
  private switchJump = 0;
  private returnJump = 0;
  private progress = false;

  constructor(trimLanes: boolean) {
    this.trimLanes = trimLanes;
  }

  run(body: Region): boolean {
    this.visitRegion(body);
    return this.progress;
  }

  visitRegion(region: Region): void {
    for (let inst = region.last; inst !== undefined; inst = inst.previous) {
      const { op } = inst;
      if (op === Op.Load) this.logRead(inst.operands[0]);
      else if (op === Op.Store || op === Op.Copy) this.visitWrite(inst);
      else if (op.isConstruct) this.visitConstruct(inst);
      else if (op.has(Effect.Reads | Effect.Writes)) this.log.addFence(inst, mayObserve, false);
      else if (op === Op.Return) this.returnJump = this.log.time;
      else if (op === Op.Leave || op === Op.Fallthrough) this.switchJump = this.log.time;
      else if (op === Op.RepeatIf || (op.isJump && op !== Op.Yield)) this.loopJump = this.log.time;
    }
  }

  private visitConstruct(construct: Instruction): void {
    const { loopJump, switchJump } = this;
    this.log.visitRegions(construct, this);
    // Seen from before a construct, its own jumps all lead to its end.
    if (construct.op === Op.Loop) this.loopJump = loopJump;
    if (construct.op !== Op.If) this.switchJump = switchJump;
  }

  private logRead(pointer: Value): void {
    const history = this.log.historyOf(pointer);
    if (history !== undefined) this.log.add(history, pointer, undefined, false);
  }

  private visitWrite(write: Instruction): void {
    const [pointer, source] = write.operands;
    const history = this.log.historyOf(pointer);
    if (history !== undefined && isPlainAccess(write)) {
      const live = this.liveLanes(history, write);
      if (live === 0) {
        write.remove();
        this.progress = true;
        return;
      }
      if (this.trimLanes && live !== writeMask(write) && write.op === Op.Store && write.decorations.length === 0) {
        setWriteMask(write, live);
        this.progress = true;
      }
      this.log.add(history, pointer, write, true);
    } else this.logRead(pointer);
    if (write.op === Op.Copy) this.logRead(source);
  }

  private liveLanes({ space, entries }: History, write: Instruction): number {
    const [pointer] = write.operands;
    const horizon = Math.max(this.loopJump, this.switchJump, space === undefined ? 0 : this.returnJump);
    let live = writeMask(write);
    for (let i = entries.length - 1; i >= 0 && live !== 0; i--) {
      const entry = entries[i];
      if (entry.time < horizon || entries.length - i > SEARCH_WINDOW) return live;
      if (entry.isWrite) {
        if (isCertain(entry)) live &= ~(lanesCovered(entry, alias(entry.pointer as Value, pointer), pointer) ?? 0);
      } else if (!isExcluded(entry) && (entry.pointer === undefined || alias(entry.pointer, pointer) !== 'no')) {
        return live;
      }
    }
    return space === undefined && horizon === 0 ? 0 : live;
  }
}
