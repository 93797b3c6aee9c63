/**
 * Computes a value just before its first use, if that frees registers where they are scarce, or spares the paths
 * that do not use it.
 *
 *     %s = fadd %a, %b; %t = fmul %s, %s          …
 *     …                                           if %c { %s = fadd %a, %b; %t = fmul %s, %s
 *     if %c { use(%t, %a, %b) }                           use(%t, %a, %b) }
 *
 * What a moved instruction reads lives longer in place of its result, so it takes along as much of what serves
 * it alone as leaves the least to keep.
 */
import { workOf } from '../../analysis/work.ts';
import { type Instruction, isInstruction } from '../../ir/instruction.ts';
import type { Func } from '../../ir/module.ts';
import type { Value } from '../../ir/value.ts';
import { functionPass } from '../pass.ts';
import { type Block, Blocks } from './blocks.ts';
import { Pressure } from './pressure.ts';
import { onlyPicksLanes, type Register } from './registers.ts';
import { isSchedulable, isTooShortToSchedule, SHORTEST_MOVE, WIDEST } from './schedulable.ts';
import { latestBlock } from './sink.ts';
import { tethersOf } from './tethers.ts';

export const computeLate = functionPass(
  {
    name: 'compute-late',
    summary: 'Computes a value just before its first use, if that frees scarce registers or spares a path the work.',
  },
  (func) => (func.body.firstLandmark !== undefined || !isTooShortToSchedule(func)) && new Postponer(func).run(),
);

/** The most instructions that move as one. */
const LARGEST_CONE = 24;

/** Less work than this in a branch costs more than it saves: it can no longer fill a wait, or the branch be flattened. */
const WORTH_SPARING = 32;

/** A root and some of what serves it alone, last first. */
interface Cone {
  readonly instructions: readonly Instruction[];
  /** The words that must live longer if it moves. */
  readonly cost: number;
}

class Postponer {
  private readonly blocks: Blocks;
  private readonly pressure: Pressure;
  /** For each step that anything has moved to, the first instruction there. */
  private readonly heads = new Map<number, Instruction>();
  private readonly tethers: ReadonlyMap<Value, Instruction>;

  constructor(func: Func) {
    this.blocks = new Blocks(func);
    this.pressure = new Pressure(func, this.blocks);
    this.tethers = tethersOf(this.blocks);
  }

  /** Last first, so that operands follow their users. */
  run(): boolean {
    const { blocks } = this;
    for (let step = blocks.instructions.length - 1; step >= 0; step--) {
      const inst = blocks.instructions[step];
      if (blocks.stepOf(inst) === step && isSchedulable(inst)) this.postpone(inst);
    }
    return this.heads.size > 0;
  }

  private postpone(root: Instruction): void {
    const { blocks, pressure } = this;
    const size = pressure.registers.sizeOf(root);
    // Some drivers compute what is uniform once for all invocations, but only if its loads are in no branch.
    if (size === 0) return;
    const anchor = this.firstUseOf(root);
    const from = blocks.stepOf(root);
    const to = blocks.stepOf(anchor);
    if (anchor.region === root.region && (to - from < SHORTEST_MOVE || standsAmongOperands(root, anchor))) return;
    const isTight = pressure.isTight(from, to);
    const sparesWork = anchor.region !== root.region && isWorthSparing(root);
    if (!isTight && !sparesWork) return;
    // To pick lanes later changes nothing in itself, but lets their source follow.
    const cone = onlyPicksLanes(root) ? { instructions: [root], cost: 0 } : this.coneOf(root, anchor);
    const more = cone.cost - size;
    if (more > 0 && (!sparesWork || pressure.isTight(from, to, more))) return;
    for (const inst of cone.instructions) {
      blocks.placeBefore(inst, this.heads.get(to) ?? anchor);
      this.heads.set(to, inst);
      if (!onlyPicksLanes(inst)) this.updateLives(inst, to);
    }
  }

  /** The instruction that it has to precede: a user, or a construct that holds some. */
  private firstUseOf(inst: Instruction): Instruction {
    const { blocks } = this;
    let first = this.tethers.get(inst);
    if (first === undefined) {
      const block = latestBlock(inst, blocks);
      // An empty arm takes no branch.
      first = (block.region.isEmpty ? (block.parent as Block) : block).last;
    }
    for (let use = inst.firstUse; use !== undefined; use = use.next) {
      if (blocks.stepOf(use.user) < blocks.stepOf(first)) first = use.user.host;
    }
    return first;
  }

  /** Grows from the root, latest operand first, and keeps the cheapest stage. */
  private coneOf(root: Instruction, anchor: Instruction): Cone {
    const { blocks } = this;
    const to = blocks.stepOf(anchor);
    const { registers } = this.pressure;
    const cone: Instruction[] = [];
    const candidates = [root];
    const kept = new Set<Register>();
    let cost = 0;
    let best = { length: 0, cost: Infinity };
    while (candidates.length > 0 && cone.length < LARGEST_CONE && best.cost > 0) {
      const inst = candidates.sort((a, b) => blocks.stepOf(a) - blocks.stepOf(b)).pop() as Instruction;
      if (inst !== root && !this.mayFollow(inst, cone, anchor)) continue;
      cone.push(inst);
      for (const register of registers.of(inst))
        if (register?.owner === inst && kept.delete(register)) cost -= register.size;
      for (const operand of inst.operands) {
        for (const register of registers.of(operand)) {
          if (register === undefined || register.end >= to) continue;
          if (isInstruction(operand) && !candidates.includes(operand)) candidates.push(operand);
          if (onlyPicksLanes(inst) || kept.has(register)) continue;
          kept.add(register);
          cost += register.size;
        }
      }
      if (cost <= best.cost) best = { length: cone.length, cost };
    }
    return { instructions: cone.slice(0, best.length), cost: best.cost };
  }

  private mayFollow(inst: Instruction, cone: readonly Instruction[], anchor: Instruction): boolean {
    for (let use = inst.firstUse; use !== undefined; use = use.next) if (!cone.includes(use.user)) return false;
    const { blocks } = this;
    const tether = this.tethers.get(inst);
    if (tether !== undefined && blocks.stepOf(tether) < blocks.stepOf(anchor)) return false;
    return isSchedulable(inst) && blocks.of(inst).preheader === blocks.of(anchor).preheader;
  }

  private updateLives(inst: Instruction, step: number): void {
    const { pressure } = this;
    for (const register of pressure.registers.of(inst)) {
      if (register !== undefined) pressure.setLife(register, step, Math.max(register.end, step));
    }
    for (const operand of inst.operands) {
      for (const register of pressure.registers.of(operand)) {
        if (register !== undefined && register.end < step) pressure.setLife(register, register.start, step);
      }
    }
  }
}

/** The operands of one instruction are all live at it, in whichever order they come. */
function standsAmongOperands(root: Instruction, user: Instruction): boolean {
  let inst = root.next as Instruction;
  for (let passed = 0; inst !== user && inst.firstUse?.user === user; passed++) {
    if (passed === WIDEST) return true;
    inst = inst.next as Instruction;
  }
  return inst === user;
}

/** By its own work and that of the tree that serves it alone. */
function isWorthSparing(root: Instruction): boolean {
  const tree = [root];
  let work = 0;
  for (let i = 0; i < tree.length && i < LARGEST_CONE && work < WORTH_SPARING; i++) {
    work += workOf(tree[i]);
    for (const operand of tree[i].operands) {
      if (operand.hasOneUse() && isInstruction(operand) && isSchedulable(operand)) tree.push(operand);
    }
  }
  return work >= WORTH_SPARING;
}
