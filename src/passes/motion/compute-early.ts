/**
 * Computes a value as soon as it can free its operands, where registers are scarce.
 *
 *     %a = …; %b = …                  %a = …; %b = …; %sum = fadd %a, %b
 *     loop { … }                      loop { … }
 *     %sum = fadd %a, %b
 *
 * An instruction that frees only as much as it takes moves too, since the next may then free more. It never leaves its region.
 */
import { isSpeculatable } from '../../analysis/effects.ts';
import { type Instruction, isInstruction } from '../../ir/instruction.ts';
import { isParam } from '../../ir/join.ts';
import type { Func } from '../../ir/module.ts';
import { peerOf } from '../../ir/order.ts';
import type { Value } from '../../ir/value.ts';
import { functionPass } from '../pass.ts';
import { Blocks } from './blocks.ts';
import { Pressure } from './pressure.ts';
import { onlyPicksLanes } from './registers.ts';
import { isSchedulable, isTooShortToSchedule, SHORTEST_MOVE } from './schedulable.ts';

export const computeEarly = functionPass(
  {
    name: 'compute-early',
    summary: 'Computes a value as soon as it can free its operands, where registers are scarce.',
  },
  (func) => !isTooShortToSchedule(func) && new Advancer(func).run(),
);

/** An operand with more uses is taken to stay live. */
const MOST_USES = 16;

class Advancer {
  private readonly blocks: Blocks;
  private readonly pressure: Pressure;
  /** For each step that anything has moved to, the last instruction there. */
  private readonly tails = new Map<number, Instruction>();

  constructor(func: Func) {
    this.blocks = new Blocks(func);
    this.pressure = new Pressure(func, this.blocks);
  }

  run(): boolean {
    if (this.pressure.isAmple) return false;
    let progress = false;
    for (const inst of this.blocks.instructions) if (isSchedulable(inst) && this.advance(inst)) progress = true;
    return progress;
  }

  private advance(inst: Instruction): boolean {
    const { blocks, pressure } = this;
    const { operands } = inst;
    // To pick lanes sooner changes nothing in itself, but lets their users follow.
    const isFree = onlyPicksLanes(inst);
    let more = isFree ? 0 : pressure.registers.sizeOf(inst);
    let anchor: Instruction | undefined;
    for (let i = 0; i < operands.length; i++) {
      const operand = operands[i];
      const source = isParam(operand) ? operand.join.owner : isInstruction(operand) ? operand : undefined;
      if (source?.region === inst.region) anchor = this.later(anchor, source);
      if (isFree || operands.indexOf(operand) < i || !this.diesAt(operand, inst)) continue;
      more -= pressure.registers.sizeOf(operand);
      for (let use = operand.firstUse; use !== undefined; use = use.next) {
        if (use.user !== inst) anchor = this.later(anchor, peerOf(use.user.host, inst));
      }
    }
    if (anchor === undefined || more > 0) return false;
    const from = blocks.stepOf(inst);
    const to = blocks.stepAfter(anchor);
    if (from - to < SHORTEST_MOVE || !pressure.isTight(to, from)) return false;
    const previous = this.tails.get(to) ?? anchor;
    if (previous.next === inst || !isSpeculatable(inst)) return false;
    blocks.placeAfter(inst, previous);
    this.tails.set(to, inst);
    pressure.add(more, to, from);
    return true;
  }

  private diesAt(operand: Value, user: Instruction): boolean {
    const { blocks } = this;
    if (this.pressure.registers.sizeOf(operand) === 0) return false;
    const step = blocks.stepOf(user);
    let uses = 0;
    for (let use = operand.firstUse; use !== undefined; use = use.next) {
      if (++uses > MOST_USES || blocks.stepOf(use.user) > step) return false;
    }
    return blocks.of(user).preheader?.last.encloses(operand) ?? true;
  }

  private later(a: Instruction | undefined, b: Instruction | undefined): Instruction | undefined {
    return a === undefined || (b !== undefined && this.blocks.stepOf(b) > this.blocks.stepOf(a)) ? b : a;
  }
}
