import { isConstant } from '../../ir/constants.ts';
import { NONE } from '../../ir/decorations.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import type { Region } from '../../ir/region.ts';
import type { Type } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import { tracePart } from '../../simplify/composites/aggregates.ts';
import { isTransparent, laneOf, traceLane, WHOLE } from '../../simplify/composites/lanes.ts';
import { Calculator } from '../calculator.ts';

/**
 * Takes composites apart without leaving anything to clean up: a part is found where it was put in,
 * and failing that is extracted once. Its cursor must move in program order.
 */
export class Scalarizer extends Calculator {
  /** Whether a formula must round as the op that it replaces does. */
  isExact = false;
  private readonly extracts = new Map<Value, Map<number | string, Instruction>>();
  private scope: Region | undefined = undefined;

  constructor(module: Module) {
    super(module);
  }

  override before(inst: Instruction): this {
    this.scope = inst.host.region;
    return super.before(inst);
  }

  /** A scalar serves as each of its own lanes. */
  lane(value: Value, index: number): Value {
    return value.type.isScalar ? value : this.part(value, [index]);
  }

  lanes(value: Value): Value[] {
    return times(value.type.lanes, (index) => this.lane(value, index));
  }

  columns(matrix: Value): Value[][] {
    const { count, element } = matrix.type;
    return times(count, (column) => times(element.lanes, (row) => this.part(matrix, [column, row])));
  }

  /** `existing` is an `extract` of that part at the cursor, to be used if no earlier value is known. */
  part(composite: Value, indices: readonly number[], existing?: Instruction): Value {
    let { whole, path } = tracePart({ whole: composite, path: indices }, this.constants);
    if (whole.type.kind === 'vector' && path.length === 1) {
      const lane = traceLane(laneOf(whole, path[0], this.constants), this.constants);
      whole = lane.source;
      path = lane.index === WHOLE ? NONE : [...lane.path, lane.index];
    }
    if (path.length === 0 || isConstant(whole)) return this.extract(whole, path);

    const known = this.extracts.get(whole) ?? new Map<number | string, Instruction>();
    const key = path.length === 1 ? path[0] : path.join();
    const earlier = known.get(key);
    if (earlier?.region?.contains(this.scope)) return earlier;
    const extract = existing?.operands[0] === whole ? existing : this.emit(Op.Extract, [whole], path);
    // It may come to serve users of any precision.
    if (extract !== existing) extract.flags = 0;
    this.extracts.set(whole, known.set(key, extract));
    return extract;
  }

  /** A value of any type from the scalars that it holds, in order. */
  assemble(type: Type, leaves: readonly Value[]): Value {
    let next = 0;
    const build = (part: Type): Value =>
      part.isComposite
        ? this.construct(
            part,
            times(part.count, (index) => build(part.part(index))),
          )
        : leaves[next++];
    return build(type);
  }

  /** Replaces an `extract` with the part that it reads, if that is known. To be shown every instruction that stays. */
  forward(inst: Instruction): void {
    if (inst.op !== Op.Extract || !isTransparent(inst)) return;
    const part = this.replacing(inst).part(inst.operands[0], inst.literals, inst);
    if (part !== inst) inst.replaceWith(part);
  }
}

export function times<T>(count: number, make: (index: number) => T): T[] {
  const made = new Array<T>(count);
  for (let index = 0; index < count; index++) made[index] = make(index);
  return made;
}

/** Removes the composites that all their users now see through, and the lanes that only those held. */
export function removeUnusedArithmetic(region: Region): void {
  for (let inst = region.last; inst !== undefined; inst = inst.previous) {
    for (let i = inst.regions.length - 1; i >= 0; i--) removeUnusedArithmetic(inst.regions[i]);
    if (inst.op.evaluator !== undefined && !inst.hasUses()) inst.remove();
  }
}
