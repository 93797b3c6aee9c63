/**
 * Forwards what was stored, loaded or copied to later loads, lane by lane and into constructs.
 *
 *     store %p, %x
 *     %y = load %p                    uses of %y become %x
 *
 * A store of what the memory already holds goes too. Knowledge ends at a write that may alias and
 * at a fence; a loop's writes and fences count from its start. Loads of read-only memory are left
 * to `cse`.
 */

import { type Alias, alias, mayChange } from '../../analysis/alias.ts';
import { Builder } from '../../ir/builder.ts';
import { NONE } from '../../ir/decorations.ts';
import { Wake } from '../../ir/edit.ts';
import type { Instruction } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import { Effect } from '../../ir/ops/op.ts';
import {
  acceptsSteps,
  allLanes,
  constantPrefix,
  isPlainAccess,
  isReadOnly,
  picksRowMajorColumn,
  rootOf,
  stepsOf,
} from '../../ir/pointers.ts';
import type { Region } from '../../ir/region.ts';
import { stricterFlags, type Value } from '../../ir/value.ts';
import { forwardLoad, partOf } from '../../simplify/memory-rewrites.ts';
import { functionPass } from '../pass.ts';
import {
  AccessLog,
  type Entry,
  type History,
  isCertain,
  isExcluded,
  lanesCovered,
  SEARCH_WINDOW,
} from './access-log.ts';

export const copyPropVars = functionPass(
  {
    name: 'copy-prop-vars',
    summary: 'Forwards what was stored, loaded or copied to later loads.',
    wakesOn: Wake.Memory,
  },
  (func, { module }) => new Forwarder(new Builder(module)).run(func.body),
);

/** A loop with more writes than this is taken to write everything. */
const MAX_LOOP_WRITES = 64;

/** Where a value is to be found: in `whole`, at `indices`. */
interface Source {
  readonly whole: Value;
  readonly indices: readonly number[];
}

class Forwarder {
  private readonly builder: Builder;
  private readonly log = new AccessLog();
  private readonly loopWrites = new Map<Instruction, Instruction[] | undefined>();
  /** Entries from before this time say nothing. */
  private horizon = 0;
  private hasCopies = false;
  private progress = false;

  constructor(builder: Builder) {
    this.builder = builder;
  }

  run(body: Region): boolean {
    this.visitRegion(body);
    return this.progress;
  }

  visitRegion(region: Region): void {
    for (let inst = region.first; inst !== undefined; inst = inst.next) {
      if (inst.op === Op.Load) this.visitLoad(inst);
      else if (inst.op === Op.Store) this.visitStore(inst);
      else if (inst.op === Op.Copy) this.visitCopy(inst);
      else if (inst.op.has(Effect.Writes)) this.logWrite(inst, false);
      else if (inst.op.isConstruct) {
        if (inst.op === Op.Loop) this.anticipateWrites(inst);
        this.log.visitRegions(inst, this);
      }
    }
  }

  private anticipateWrites(loop: Instruction): void {
    if (!this.loopWrites.has(loop)) collectWrites(loop, [], this.loopWrites);
    const writes = this.loopWrites.get(loop);
    if (writes === undefined) this.horizon = this.log.time;
    else for (const write of writes) this.logWrite(write, false);
  }

  private logWrite(write: Instruction, isKnown: boolean): void {
    if (write.op === Op.Store || write.op === Op.Copy) {
      const [pointer] = write.operands;
      const history = this.log.historyOf(pointer);
      if (history !== undefined) this.log.add(history, pointer, isKnown ? write : undefined, true);
    } else this.log.addFence(write, mayChange, true);
  }

  private visitLoad(load: Instruction): void {
    const [pointer] = load.operands;
    const history = this.log.historyOf(pointer);
    if (history === undefined || !isPlainAccess(load)) return;
    const value = this.valueAt(history, pointer, load);
    if (value !== undefined) {
      if (value.op === Op.Load) value.flags = stricterFlags(value.flags, load.flags);
      forwardLoad(load, value);
      this.progress = true;
      return;
    }
    const original = this.hasCopies ? this.copiedFrom(history, load) : undefined;
    if (original === undefined) this.log.add(history, pointer, load, false);
    else {
      load.setOperand(0, original);
      this.progress = true;
      this.visitLoad(load);
    }
  }

  private visitStore(store: Instruction): void {
    const [pointer, value] = store.operands;
    const history = this.log.historyOf(pointer);
    if (history === undefined) return;
    const isPlain = isPlainAccess(store);
    const held = isPlain ? this.find(history, pointer) : NONE;
    if (held.length === 1 && held[0].whole === value && held[0].indices.length === 0) {
      store.remove();
      this.progress = true;
    } else this.logWrite(store, isPlain);
  }

  private visitCopy(copy: Instruction): void {
    const [destination, source] = copy.operands;
    const isPlain = isPlainAccess(copy) && copy.decorations.length === 0;
    // Asking for the history also starts it, so that it logs the fences from here on.
    const history = isPlain ? this.log.historyOf(source) : undefined;
    const value = history && this.valueAt(history, source, copy);
    if (isPlain && alias(destination, source) === 'must') copy.remove();
    else if (value !== undefined) {
      const store = this.builder.replacing(copy).store(destination, value);
      copy.remove();
      this.visitStore(store);
    } else {
      this.logWrite(copy, isPlain);
      this.hasCopies = true;
      return;
    }
    this.progress = true;
  }

  /** What the memory holds, built before `reader`. */
  private valueAt(history: History, pointer: Value, reader: Instruction): Value | undefined {
    const sources = this.find(history, pointer);
    if (sources.length === 0) return undefined;
    const builder = this.builder.replacing(reader);
    const parts = sources.map(({ whole, indices }) => partOf(builder, whole, indices));
    return parts.length === 1 ? parts[0] : builder.construct(pointer.type.element, parts);
  }

  /** One source for the whole of what the pointer leads to, one for each lane, or none. */
  private find({ entries }: History, pointer: Value): readonly Source[] {
    const type = pointer.type.element;
    let lanes: Source[] | undefined;
    let missing = allLanes(type);
    const oldest = Math.max(entries.length - SEARCH_WINDOW, 0);
    for (let i = entries.length - 1; i >= oldest && entries[i].time >= this.horizon; i--) {
      const entry = entries[i];
      if (entry.isWrite ? isExcluded(entry) : !isCertain(entry)) continue;
      const relation = entry.pointer === undefined ? 'may' : alias(entry.pointer, pointer);
      if (relation === 'no') continue;
      const mask = lanesCovered(entry, relation, pointer);
      if (mask !== undefined && (mask & missing) === 0) continue;
      const source = mask !== undefined && isCertain(entry) ? sourceIn(entry, relation, pointer) : undefined;
      if (mask === undefined || source === undefined) {
        if (entry.isWrite) break;
        continue;
      }
      if (lanes === undefined && mask === missing) return [source];
      // Lanes that were merely loaded one by one are no cheaper than a load of the vector.
      if (!entry.isWrite && relation === 'within') continue;
      lanes ??= new Array<Source>(type.lanes);
      for (let lane = 0; lane < type.lanes; lane++) {
        if ((mask & missing & (1 << lane)) === 0) continue;
        lanes[lane] = relation === 'within' ? source : { whole: source.whole, indices: [...source.indices, lane] };
      }
      missing &= ~mask;
      if (missing === 0) return lanes;
    }
    return NONE;
  }

  /** The place that the load's memory was copied from, if neither has been written since. */
  private copiedFrom(history: History, load: Instruction): Value | undefined {
    const [pointer] = load.operands;
    const entry = this.lastWrite(history, pointer, 0);
    if (entry?.access?.op !== Op.Copy || !isCertain(entry) || load.decorations.length > 0) return undefined;
    const [destination, source] = entry.access.operands;
    const relation = alias(destination, pointer);
    if (relation !== 'must' && relation !== 'contains') return undefined;
    if (this.lastWrite(history, destination, 0) !== entry) return undefined;
    if (!isReadOnly(source)) {
      const sourceHistory = this.log.historyOf(source);
      if (sourceHistory === undefined || this.lastWrite(sourceHistory, source, entry.time) !== undefined)
        return undefined;
    }
    const steps = stepsOf(pointer).slice(stepsOf(destination).length);
    if (picksRowMajorColumn(rootOf(source), [...stepsOf(source), ...steps])) return undefined;
    return acceptsSteps(source, steps) ? this.builder.replacing(load).access(source, steps) : undefined;
  }

  /** The latest write since `time` that may overlap the pointer, or the entry at which the search gave up. */
  private lastWrite({ entries }: History, pointer: Value, time: number): Entry | undefined {
    for (let i = entries.length - 1; i >= 0 && entries[i].time >= time; i--) {
      const entry = entries[i];
      if (entry.time < this.horizon || entries.length - i > SEARCH_WINDOW) return { ...entry, access: undefined };
      if (!entry.isWrite || isExcluded(entry)) continue;
      if (entry.pointer === undefined || alias(entry.pointer, pointer) !== 'no') return entry;
    }
    return undefined;
  }
}

function sourceIn({ access }: Entry, relation: Alias, pointer: Value): Source | undefined {
  if (access === undefined || access.op === Op.Copy) return undefined;
  const whole = access.op === Op.Load ? access : access.operands[1];
  if (relation !== 'contains') return { whole, indices: NONE };
  const steps = stepsOf(pointer).slice(stepsOf(access.operands[0]).length);
  const indices = constantPrefix(whole.type, steps);
  return indices.length === steps.length ? { whole, indices } : undefined;
}

/** Appends the writes and fences within a construct to `writes`, and notes each loop's share of them. */
function collectWrites(
  construct: Instruction,
  writes: Instruction[],
  byLoop: Map<Instruction, Instruction[] | undefined>,
): void {
  const start = writes.length;
  for (const region of construct.regions) {
    for (let inst = region.first; inst !== undefined; inst = inst.next) {
      if (inst.op.isConstruct) collectWrites(inst, writes, byLoop);
      else if (inst.op.has(Effect.Writes)) writes.push(inst);
    }
  }
  if (construct.op !== Op.Loop) return;
  byLoop.set(construct, writes.length - start > MAX_LOOP_WRITES ? undefined : writes.slice(start));
}
