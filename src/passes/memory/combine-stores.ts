/**
 * Makes one store of several that write lanes of the same vector.
 *
 *     store %v.x, %a
 *     store %v.y, %b                  store<3> %v, (%a, %b, undef, undef)
 *
 * The earlier stores move down to the last, so a group ends at a fence, at a construct, and at any
 * access that may alias one of its stores. Lanes that were not written stay unwritten, since
 * another invocation may own them.
 */

import { mayRead, mayWrite } from '../../analysis/alias.ts';
import { Builder } from '../../ir/builder.ts';
import { Wake } from '../../ir/edit.ts';
import type { Instruction } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import { Effect } from '../../ir/ops/op.ts';
import {
  allLanes,
  isPlainAccess,
  laneOf,
  lanesWritten,
  rootOf,
  stepsOf,
  vectorAround,
  writeMask,
} from '../../ir/pointers.ts';
import type { Region } from '../../ir/region.ts';
import type { Type } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import { blend, pathAlong, setWriteMask } from '../../simplify/memory-rewrites.ts';
import { functionPass } from '../pass.ts';
import { hasMode } from '../variables/variables.ts';
import { isOrdinaryMemory } from './access-log.ts';

export const combineStores = functionPass(
  {
    name: 'combine-stores',
    summary: 'Makes one store of several that write lanes of the same vector.',
    wakesOn: Wake.Memory,
    // SPIR-V has no write mask, so its writer would split a partial store again.
    defaults: { modes: ['all'] as readonly string[], partial: true as boolean },
  },
  (func, { module }, { modes, partial }) => new Combiner(new Builder(module), modes, partial).run(func.body),
);

const MAX_OPEN_GROUPS = 16;
const MAX_GROUP_STORES = 16;

/** Stores to one vector, in order. */
interface Group {
  readonly root: Value;
  readonly steps: readonly Value[];
  readonly vector: Type;
  readonly stores: Instruction[];
}

class Combiner {
  private readonly builder: Builder;
  private readonly modes: readonly string[];
  private readonly partial: boolean;
  private open: Group[] = [];
  private progress = false;

  constructor(builder: Builder, modes: readonly string[], partial: boolean) {
    this.builder = builder;
    this.modes = modes;
    this.partial = partial;
  }

  run(region: Region): boolean {
    for (let inst = region.first; inst !== undefined; inst = inst.next) {
      if (inst.op === Op.Store) this.visitStore(inst);
      else if (this.open.length > 0 && !isInert(inst)) this.closeBefore(inst, undefined);
      for (let i = 0; i < inst.regions.length; i++) this.run(inst.regions[i]);
    }
    return this.progress;
  }

  private visitStore(store: Instruction): void {
    const { mode } = store.operands[0].type;
    const alone = hasMode(this.modes, mode) && isOrdinaryMemory(mode) ? groupOf(store) : undefined;
    const joined = alone && this.open.find((group) => isSameVector(group, alone));
    this.closeBefore(store, joined);
    if (joined !== undefined) joined.stores.push(store);
    else if (alone !== undefined) this.open.push(alone);
    if (this.open.length > MAX_OPEN_GROUPS) this.close(this.open[0]);
    if (joined?.stores.length === MAX_GROUP_STORES) this.close(joined);
  }

  private closeBefore(inst: Instruction, spared: Group | undefined): void {
    for (const group of this.open) if (group !== spared && isStoppedBy(group, inst)) this.close(group);
  }

  private close(group: Group): void {
    this.open = this.open.filter((other) => other !== group);
    const { root, steps, vector, stores } = group;
    if (stores.length < 2) return;
    const mask = stores.reduce((lanes, store) => lanes | lanesWritten(store), 0);
    if (!this.partial && mask !== allLanes(vector)) return;
    // A store that starts at the vector's own address knows its alignment.
    const aligned = stores.find((store) => (laneOf(store.operands[0]) ?? 0) === 0);
    if (root.type.mode === 'global' && (aligned === undefined || mask !== allLanes(vector))) return;

    const last = stores[stores.length - 1];
    const builder = this.builder.replacing(last);
    const whole = stores.find((store) => store.operands[1].type.kind === 'vector');
    const pointer = whole?.operands[0] ?? pathAlong(builder, last.operands[0], steps.length);
    const value = whole === undefined ? gatherLanes(builder, group) : overlay(builder, group);
    const combined = builder.store(pointer, value);
    setWriteMask(combined, mask);
    if (root.type.mode === 'global' && aligned !== undefined) combined.decorations = aligned.decorations;
    for (const store of stores) store.remove();
    this.progress = true;
  }
}

function groupOf(store: Instruction): Group | undefined {
  const [pointer] = store.operands;
  const isLane = laneOf(pointer) !== undefined;
  const vector = isLane ? (vectorAround(pointer) as Type) : pointer.type.element;
  if (vector.kind !== 'vector' || !isPlainAccess(store)) return undefined;
  const steps = stepsOf(pointer);
  return { root: rootOf(pointer), steps: isLane ? steps.slice(0, -1) : steps, vector, stores: [store] };
}

function isSameVector(a: Group, b: Group): boolean {
  return a.root === b.root && a.steps.length === b.steps.length && a.steps.every((step, i) => step === b.steps[i]);
}

function isInert({ op }: Instruction): boolean {
  return !op.isConstruct && !op.isTerminator && !op.has(Effect.Reads | Effect.Writes);
}

function isStoppedBy({ stores }: Group, inst: Instruction): boolean {
  if (inst.op.isConstruct || inst.op.isTerminator) return true;
  for (let i = 0; i < stores.length; i++) {
    const pointer = stores[i].operands[0];
    if (mayRead(inst, pointer) || mayWrite(inst, pointer)) return true;
  }
  return false;
}

function gatherLanes(builder: Builder, { vector, stores }: Group): Value {
  const lanes = new Array<Value>(vector.lanes).fill(builder.constants.undef(vector.scalar));
  for (const { operands } of stores) lanes[laneOf(operands[0]) as number] = operands[1];
  return builder.construct(vector, lanes);
}

function overlay(builder: Builder, { vector, stores }: Group): Value {
  let value: Value = builder.constants.undef(vector);
  for (const store of stores) {
    const [pointer, written] = store.operands;
    const lane = laneOf(pointer);
    if (lane !== undefined) value = builder.emit(Op.Insert, [value, written], [lane]);
    else value = store === stores[0] ? written : blend(builder, value, written, writeMask(store));
  }
  return value;
}
