/**
 * Keeps only what effects need.
 *
 *     %unused = iadd %a, %b     goes
 *
 * Everything is dead until something live needs it, so params that only feed each other go, and so
 * do constructs with no effect, no outward jump and no live result.
 */
import { Wake } from '../../ir/edit.ts';
import { type Instruction, producedBy } from '../../ir/instruction.ts';
import { isParam, type Join, type Param } from '../../ir/join.ts';
import type { Func } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import { isDeclared } from '../../ir/pointers.ts';
import type { Region } from '../../ir/region.ts';
import { hasSideEffects } from '../../ir/side-effects.ts';
import { freshMark, type Value } from '../../ir/value.ts';
import { functionPass } from '../pass.ts';

export const dce = functionPass(
  {
    name: 'dce',
    summary: 'Removes instructions, params and constructs that no effect depends on.',
    wakesOn: Wake.Anything,
  },
  removeDeadCode,
);

export function removeDeadCode({ body }: Func): boolean {
  const liveness = new Liveness();
  liveness.markFrom(body, undefined);
  return liveness.sweep(body);
}

class Liveness {
  private readonly live = freshMark();
  private readonly pending: Value[] = [];

  /** Marks the region's effects and all that they need. `loop` is the innermost one around it. */
  markFrom(region: Region, loop: Instruction | undefined): void {
    for (let inst = region.first; inst !== undefined; inst = inst.next) {
      if (isRoot(inst)) this.trace(inst);
      else if (loop !== undefined && isPoll(inst)) this.trace(loop);
      for (let i = 0; i < inst.regions.length; i++) this.markFrom(inst.regions[i], inst.op === Op.Loop ? inst : loop);
    }
  }

  sweep(region: Region): boolean {
    let progress = false;
    for (let inst = region.first; inst !== undefined; inst = inst.next) {
      if (inst.mark !== this.live && !inst.op.isTerminator) {
        inst.remove();
        progress = true;
      } else if (inst.op.isConstruct) {
        if (this.sweepParams(inst.target)) progress = true;
        for (const nested of inst.regions) {
          if (nested.join !== undefined && this.sweepParams(nested.join)) progress = true;
          if (this.sweep(nested)) progress = true;
        }
      }
    }
    return progress;
  }

  private sweepParams(join: Join): boolean {
    return join.params.length > 0 && join.removeParams((param) => param.mark !== this.live);
  }

  private trace(root: Instruction): void {
    this.need(root);
    for (let value = this.pending.pop(); value !== undefined; value = this.pending.pop()) {
      if (isParam(value)) this.traceParam(value);
      else this.traceInstruction(value as Instruction);
    }
  }

  private traceParam({ join, index }: Param): void {
    this.need(join.owner);
    for (let i = 0; i < join.jumps.length; i++) this.need(join.jumps[i].operands[index]);
  }

  private traceInstruction(inst: Instruction): void {
    this.need(inst.region?.owner);
    // A jump's operands are needed one by one, through the params that they feed.
    if (inst.op.isJump) return;
    for (let i = 0; i < inst.operands.length; i++) this.need(inst.operands[i]);
    if (!inst.op.isConstruct || inst.op === Op.If) return;
    this.needJumps(inst.target);
    for (const { join } of inst.regions) if (join !== undefined) this.needJumps(join);
  }

  private needJumps(join: Join): void {
    for (const jump of join.jumps) this.need(jump.host);
  }

  private need(value: Value | undefined): void {
    if (value === undefined || value.mark === this.live || value.op.isConstant) return;
    value.mark = this.live;
    this.pending.push(value);
  }
}

function isRoot(inst: Instruction): boolean {
  // Without a loop that never ends, control would reach the `unreachable` after it.
  if (inst.op === Op.Loop) return inst.exits.length === 0;
  return inst.op === Op.Return || hasSideEffects(inst);
}

/** A loop around such a read may be waiting for another invocation. */
function isPoll(inst: Instruction): boolean {
  if ((inst.op !== Op.Load && inst.op !== Op.ImageRead) || !inst.hasUses()) return false;
  const [source] = inst.operands;
  if (inst.op === Op.ImageRead) {
    if (Op.imageOperandIndex(inst, Op.ImageOperand.MakeTexelVisible) !== undefined) return true;
    const image = producedBy(source, Op.Load);
    return image !== undefined && isDeclared(image.operands[0], 'Coherent');
  }
  if (inst.decorations.some(({ kind }) => kind === 'MakePointerVisible')) return true;
  return (source.type.mode === 'ssbo' || source.type.mode === 'global') && isDeclared(source, 'Coherent');
}
