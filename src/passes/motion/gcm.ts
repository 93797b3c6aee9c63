/**
 * Global code motion: places each pure op outside as many loops as it can, and then inside as many ifs.
 *
 *     loop { %t = fmul %a, %b; use(%t) }        %t = fmul %a, %b; loop { use(%t) }
 *
 * Leaving a loop runs an op where the input may not have, so one that may fault only ever moves
 * down. With `valueNumber`, equal ops on a common value become one though neither dominates the other, unless they are
 * too expensive to run on paths that had neither. Either way an op moves up only if there are registers
 * to spare for its result, and `room` scales how many those are. `moveDown` can cost some, since an op's operands then live longer in its place.
 */

import { isSpeculatable } from '../../analysis/effects.ts';
import { computesSame } from '../../analysis/value-table.ts';
import { NONE } from '../../ir/decorations.ts';
import { CONSTRUCTS } from '../../ir/edit.ts';
import { type Instruction, isInstruction } from '../../ir/instruction.ts';
import { isParam } from '../../ir/join.ts';
import type { Func } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import type { Region } from '../../ir/region.ts';
import type { Value } from '../../ir/value.ts';
import { mergeInto } from '../../simplify/visitors/cse.ts';
import { functionPass } from '../pass.ts';
import { type Block, Blocks, commonDominator } from './blocks.ts';
import { Pressure } from './pressure.ts';
import { sinkValues } from './sink.ts';

export const gcm = functionPass(
  {
    name: 'gcm',
    summary: 'Moves pure ops out of loops and into the branches that use them.',
    wakesOn: CONSTRUCTS,
    defaults: { valueNumber: false as boolean, moveDown: true as boolean, room: 1 as number },
  },
  (func, { module }, { valueNumber, moveDown, room }) => {
    const blocks = new Blocks(func);
    const hoister = new Hoister(func, blocks, module.globals, room);
    let progress = false;
    for (const inst of blocks.instructions) {
      if (!inst.isRemoved && isSpeculatable(inst) && hoister.hoist(inst, valueNumber)) progress = true;
    }
    return (moveDown && sinkValues(blocks, () => true)) || progress;
  },
);

/** Twins are looked for among this many users of an operand. */
const MOST_USERS = 256;

class Hoister {
  private readonly func: Func;
  private readonly blocks: Blocks;
  private readonly globals: Region;
  private readonly room: number;
  private measured: Pressure | undefined = undefined;

  constructor(func: Func, blocks: Blocks, globals: Region, room: number) {
    this.func = func;
    this.blocks = blocks;
    this.globals = globals;
    this.room = room;
  }

  hoist(inst: Instruction, meetsTwins: boolean): boolean {
    const { blocks } = this;
    const home = blocks.of(inst);
    if (home.depth === 0) return false;
    const twins = this.twinsOf(inst);
    const preheader = this.outermostPreheader(inst, home);
    if (preheader !== undefined) this.moveUp(inst, preheader, twins, true);
    for (const twin of meetsTwins && !inst.op.expensive ? twins : NONE) {
      if (twin.isRemoved) continue;
      const common = commonDominator(blocks.of(inst), blocks.of(twin));
      if (common === blocks.of(inst) || common === blocks.of(twin)) continue;
      // A loop's body and its continuing region share params that do not exist before it.
      if (inst.operands.some(common.last.encloses, common.last)) continue;
      if (!this.moveUp(inst, common, twins, false)) break;
    }
    return blocks.of(inst) !== home;
  }

  /**
   * To the end of `block`, if there are registers for it. It must live on for every twin that it then dominates,
   * since any driver would merge those.
   */
  private moveUp(inst: Instruction, block: Block, twins: readonly Instruction[], leavesLoop: boolean): boolean {
    const { blocks } = this;
    const start = blocks.stepOf(block.last);
    const merged = twins.filter(
      (twin) => !twin.isRemoved && blocks.stepOf(twin) > start && block.region.contains(twin.region),
    );
    const end = Math.max(leavesLoop ? block.end : 0, blocks.stepOf(inst), blocks.stepOf(merged.at(-1) ?? inst));

    this.measured ??= new Pressure(this.func, blocks);
    const pressure = this.measured;
    let more = pressure.registers.sizeOf(inst);
    for (const operand of new Set(inst.operands)) {
      if (isReadOnlyBy(operand, inst, merged)) more -= pressure.registers.sizeOf(operand);
    }
    if (!pressure.hasRoom(start, end, more, leavesLoop, this.room)) return false;
    pressure.add(more, start, end);
    blocks.placeBefore(inst, block.last);
    for (const twin of merged) twin.replaceWith(mergeInto(inst, twin));
    return true;
  }

  /** In program order. */
  private twinsOf(inst: Instruction): readonly Instruction[] {
    const { blocks } = this;
    if (inst.operands.some((operand) => operand.hasOneUse())) return NONE;
    let twins: Set<Instruction> | undefined;
    let use = inst.operands.findLast(({ op }) => !op.isConstant)?.firstUse;
    for (let seen = 0; use !== undefined && seen < MOST_USERS; use = use.next, seen++) {
      const { user } = use;
      if (user === inst || !computesSame(user, inst) || blocks.indexOf(user) < 0 || !isSpeculatable(user)) continue;
      twins ??= new Set();
      twins.add(user);
    }
    return twins === undefined ? NONE : [...twins].sort((a, b) => blocks.stepOf(a) - blocks.stepOf(b));
  }

  private outermostPreheader({ op, type, operands }: Instruction, home: Block): Block | undefined {
    // An address is no work in itself, and no load from a buffer can follow it.
    if (home.preheader === undefined || (op === Op.Access && type.mode !== 'in' && type.mode !== 'push'))
      return undefined;
    let ready = 0;
    for (let i = 0; i < operands.length; i++) ready = Math.max(ready, this.readyAt(operands[i]));
    let block = home;
    while (block.preheader !== undefined && block.preheader.start >= ready) block = block.preheader;
    return block === home ? undefined : block;
  }

  /** The start of a block that tells, of each loop round a user, whether the value exists before it. */
  private readyAt(value: Value): number {
    if (!isParam(value)) return isInstruction(value) && value.region !== this.globals ? this.blocks.of(value).start : 0;
    const { owner } = value.join;
    return owner === undefined ? 0 : this.blocks.of(owner).start + 1;
  }
}

function isReadOnlyBy({ firstUse }: Value, inst: Instruction, twins: readonly Instruction[]): boolean {
  for (let use = firstUse; use !== undefined; use = use.next)
    if (use.user !== inst && !twins.includes(use.user)) return false;
  return true;
}
