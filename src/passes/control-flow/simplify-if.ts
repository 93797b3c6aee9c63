/**
 * Brings ifs into their plainest form.
 *
 *     if %c { } else { A }                       becomes if (not %c) { A }
 *     if %c { call f(%c) }                       becomes if %c { call f(true) }
 *     if %c { A }; if %c { B }                   becomes if %c { A; B }
 *     if %c { break } else { A }                 becomes if %c { break }; A
 *     if %c { A; yield true } else { yield false }     gives %c
 *
 * It also peels an `if` on a loop's first iteration. None of this changes which invocations run
 * an instruction together.
 */

import { Builder } from '../../ir/builder.ts';
import { Wake } from '../../ir/edit.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Join } from '../../ir/join.ts';
import type { Func } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import type { Region } from '../../ir/region.ts';
import { BOOL } from '../../ir/types.ts';
import type { Worklist } from '../../ir/worklist.ts';
import { functionPass } from '../pass.ts';
import { bindParams, choice, invert, isIdle, onlyArm, yields } from './edit.ts';
import { Funnel } from './funnel.ts';
import { KnownConditions } from './known-conditions.ts';
import { Headroom } from './nesting.ts';
import { peelFirstIteration } from './peel-first-iteration.ts';
import { joinNeighbour } from './threading.ts';

type Options = {
  /** Fill the then-arm of a one-armed `if`, at the price of a `not`. If false, no `if` is left testing a `not`. */
  readonly invert: boolean;
  /** Where a loop has one early `continue`, move the rest of its body into the opposite arm. */
  readonly lastContinue: boolean;
};

export const simplifyIf = functionPass<Options>(
  {
    name: 'simplify-if',
    summary: 'Inverts, joins and peels ifs, and uses what their conditions say inside them.',
    wakesOn: Wake.Ifs,
    defaults: { invert: true, lastContinue: false },
  },
  (func, { module, worklist }, options) => {
    const reshaped = new Simplifier(func, new Builder(module), worklist, options).simplify(func.body);
    return new KnownConditions(module.constants, worklist).propagate(func.body) || reshaped;
  },
);

class Simplifier {
  private readonly headroom: Headroom;
  private readonly builder: Builder;
  private readonly worklist: Worklist;
  private readonly options: Options;

  constructor(func: Func, builder: Builder, worklist: Worklist, options: Options) {
    this.worklist = worklist;
    this.headroom = new Headroom(func);
    this.builder = builder;
    this.options = options;
  }

  /** Outer first, so that code moves out of a ladder of leaving arms once. */
  simplify(region: Region): boolean {
    if (!this.worklist.hasConstructsToSee(region)) return false;
    let progress = false;
    for (let inst = region.firstLandmark; inst !== undefined; inst = inst.nextLandmark) {
      if (inst.op === Op.If && this.simplifyBranch(inst)) progress = true;
      for (let i = 0; i < inst.regions.length; i++) if (this.simplify(inst.regions[i])) progress = true;
      if (inst.op === Op.Loop && this.simplifyLoop(inst)) progress = true;
    }
    return progress;
  }

  private simplifyBranch(branch: Instruction): boolean {
    let progress = this.forwardConditions(branch);
    while (joinNeighbour(branch)) progress = true;
    if (this.liftContinuingArm(branch)) progress = true;
    while (this.isInverted(branch)) {
      invert(this.builder, branch);
      progress = true;
    }
    return progress;
  }

  private isInverted(branch: Instruction): boolean {
    const arm = this.options.invert ? onlyArm(branch) : undefined;
    return arm === undefined ? branch.operands[0].op === Op.Not : arm === branch.regions[1];
  }

  /** Replaces the results that only tell which arm ran. */
  private forwardConditions(branch: Instruction): boolean {
    if (branch.exits.length < 2) return false;
    let progress = false;
    for (const result of branch.results) {
      if (result.type !== BOOL || !result.hasUses()) continue;
      const [a, b] = branch.regions.map((arm) => arm.terminator.operands[result.index]);
      if (a.op !== Op.Constant || b.op !== Op.Constant) continue;
      result.replaceUsesWith(choice(this.builder.replacing(branch), branch.operands[0], a, b));
      progress = true;
    }
    return progress;
  }

  /** When one arm leaves, the code of the other can follow the `if`. */
  private liftContinuingArm(branch: Instruction): boolean {
    if (branch.exits.length === 2) return false;
    const region = branch.region as Region;
    const arm = branch.regions.find(yields) ?? armToLift(branch);
    if (arm === undefined || (isIdle(arm) && branch.results.length === 0)) return false;
    if (yields(arm)) {
      bindParams(branch.target, arm.terminator.operands);
      region.insertRange(arm.first, arm.last, branch.next);
    } else {
      region.removeFrom(branch.next);
      region.insertRange(arm.first, undefined);
    }
    branch.target.removeParams(() => true);
    if (arm.first === undefined) this.builder.atEnd(arm).jump(branch.target);
    return true;
  }

  private simplifyLoop(loop: Instruction): boolean {
    const peeled = peelFirstIteration(loop);
    return (this.options.lastContinue && this.foldLastContinue(loop)) || peeled;
  }

  private foldLastContinue({ regions: [body, continuing] }: Instruction): boolean {
    const latch = continuing.join as Join;
    if (latch.jumps.length !== 2) return false;
    const funnel = new Funnel(body, latch);
    if (funnel.merges !== 1 || !this.headroom.allows(funnel.addedDepth)) return false;
    funnel.apply(this.builder);
    return true;
  }
}

/** Of two arms that both leave, the one that carries on with the loop, or else the one with code in it. */
function armToLift({ regions: [whenTrue, whenFalse], next }: Instruction): Region | undefined {
  // In a continuing region, what follows must stay even though it is never reached.
  if (next?.op !== Op.Unreachable) return undefined;
  if (whenFalse.terminator.op === Op.Continue) return whenFalse;
  return whenTrue.terminator.op === Op.Continue || (whenFalse.isEmpty && !whenTrue.isEmpty) ? whenTrue : whenFalse;
}
