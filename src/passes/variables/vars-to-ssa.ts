/**
 * Turns function variables into values, with params where control flow merges.
 *
 *     store %v, %a
 *     if %c { store %v, %b }          %r = if %c { yield %b } else { yield %a }
 *     %r = load %v
 *
 * A variable stays in memory if its address escapes, or a run-time index picks anything but a
 * vector's lane. Each variable becomes one value, whose parts are reached by `extract` and
 * `insert`: the splitting passes, run first, are what makes it one value a member.
 */

import { Builder } from '../../ir/builder.ts';
import { NONE } from '../../ir/decorations.ts';
import { Wake } from '../../ir/edit.ts';
import { addToGroup } from '../../ir/groups.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Join, Param } from '../../ir/join.ts';
import * as Op from '../../ir/ops/index.ts';
import { accessesOf, constantPrefix, rootOf, stepsOf, vectorAround, writeMask } from '../../ir/pointers.ts';
import type { Region } from '../../ir/region.ts';
import { isMergeable } from '../../ir/types.ts';
import { Flag, type Value } from '../../ir/value.ts';
import { blend, expandCopy, forwardLoad, partOf } from '../../simplify/memory-rewrites.ts';
import { modulePass } from '../pass.ts';
import { joinsNeeded } from './live-ranges.ts';
import { inOrderOfUse, removeWithPaths } from './variables.ts';

export const varsToSsa = modulePass(
  {
    name: 'vars-to-ssa',
    summary: 'Turns function variables into values, with params where control flow merges.',
    wakesOn: Wake.Locals,
  },
  ({ module }) => {
    const builder = new Builder(module);
    let progress = false;
    for (const [body, locals] of module.editor.localsByBody()) if (promote(body, locals, builder)) progress = true;
    return progress;
  },
);

function promote(body: Region, locals: readonly Instruction[], builder: Builder): boolean {
  const found: { variable: Instruction; accesses: Instruction[] }[] = [];
  let progress = false;
  for (const variable of locals) {
    const accesses = accessesOf(variable);
    if (variable.has(Flag.Pinned) || accesses === undefined || !accesses.every(isStatic)) continue;
    found.push({ variable, accesses });
    for (const access of accesses) {
      if (access.op !== Op.Copy || access.isRemoved) continue;
      expandCopy(builder, access);
      progress = true;
    }
  }
  if (found.length === 0) return false;
  const candidates = inOrderOfUse(found).map(({ variable }) => variable);

  const renamer = new Renamer(builder);
  const needed = joinsNeeded(body, candidates);
  for (const variable of candidates) {
    const joins = needed.get(variable) ?? NONE;
    if (joins.length === 0 || isMergeable(variable.type.element)) renamer.add(variable, joins);
  }
  return renamer.promote(body) || progress;
}

/** Whether an access can be done on a value. */
function isStatic(access: Instruction): boolean {
  if (access.op !== Op.Access) return true;
  const steps = stepsOf(access);
  const known = constantPrefix(rootOf(access).type.element, steps).length;
  if (known === steps.length) return true;
  return known === steps.length - 1 && !steps[known].op.isConstant && vectorAround(access) !== undefined;
}

interface Slot {
  readonly variable: Instruction;
  /** What the variable holds at the current position. */
  value: Value;
}

class Renamer {
  private readonly builder: Builder;
  private readonly slots = new Map<Value, Slot>();
  /** The new params of each join, in order. */
  private readonly merges = new Map<Join, { readonly slot: Slot; readonly param: Param }[]>();
  /** The slots assigned in the open regions, and what each held before. */
  private readonly trail: Slot[] = [];
  private readonly trailValues: Value[] = [];

  constructor(builder: Builder) {
    this.builder = builder;
  }

  add(variable: Instruction, joins: readonly Join[]): void {
    const slot = { variable, value: this.builder.constants.undef(variable.type.element) };
    this.slots.set(variable, slot);
    for (let i = 0; i < joins.length; i++) {
      const param = joins[i].addParam(variable.type.element);
      param.name = variable.name;
      param.flags = variable.flags & Flag.Relaxed;
      addToGroup(this.merges, param.join, { slot, param });
    }
  }

  promote(body: Region): boolean {
    if (this.slots.size === 0) return false;
    this.visitRegion(body);
    for (const { variable } of this.slots.values()) removeWithPaths(variable);
    return true;
  }

  private visitRegion(region: Region): void {
    const trailStart = this.trail.length;
    // A loop's continuing region also sees the params of its body.
    if (region.owner?.op === Op.Loop && region !== region.owner.regions[0]) this.arriveAt(region.owner.regions[0].join);
    this.arriveAt(region.join);
    for (let inst = region.first; inst !== undefined; inst = inst.next) {
      if (inst.op === Op.Load || inst.op === Op.Store) this.visitAccess(inst);
      else if (inst.op.isJump) this.feed(inst);
      else if (inst.op.isConstruct || inst.op === Op.RepeatIf) {
        for (const edge of inst.edges) this.feed(edge);
        for (const nested of inst.regions) this.visitRegion(nested);
        this.arriveAt(inst.join);
      }
    }
    while (this.trail.length > trailStart) (this.trail.pop() as Slot).value = this.trailValues.pop() as Value;
  }

  private feed(jump: Instruction): void {
    const merges = this.merges.get(jump.target);
    if (merges !== undefined) for (let i = 0; i < merges.length; i++) jump.appendOperand(merges[i].slot.value);
  }

  private arriveAt(join: Join | undefined): void {
    const merges = join && this.merges.get(join);
    if (merges !== undefined) for (let i = 0; i < merges.length; i++) this.assign(merges[i].slot, merges[i].param);
  }

  private visitAccess(access: Instruction): void {
    const pointer = access.operands[0];
    const slot = this.slots.get(rootOf(pointer));
    if (slot === undefined) return;
    const builder = this.builder.replacing(access);
    const steps = stepsOf(pointer);
    const indices = steps.length === 0 ? NONE : constantPrefix(slot.variable.type.element, steps);
    const lane = indices.length < steps.length ? steps[indices.length] : undefined;

    if (access.op === Op.Load) {
      const part = partOf(builder, slot.value, indices);
      forwardLoad(access, lane === undefined ? part : builder.emit(Op.ExtractDynamic, [part, lane]));
      return;
    }
    builder.flags = slot.variable.flags & Flag.Relaxed;
    let part = access.operands[1];
    if (lane !== undefined) part = builder.emit(Op.InsertDynamic, [partOf(builder, slot.value, indices), part, lane]);
    else if (access.literals.length > 0) {
      part = blend(builder, partOf(builder, slot.value, indices), part, writeMask(access));
    }
    this.assign(slot, indices.length === 0 ? part : builder.emit(Op.Insert, [slot.value, part], indices));
    access.remove();
  }

  private assign(slot: Slot, value: Value): void {
    this.trail.push(slot);
    this.trailValues.push(slot.value);
    slot.value = value;
  }
}
