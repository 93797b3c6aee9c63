/**
 * Finds the data races that only the second shader has.
 *
 * One run logs who writes each cell, and between which barriers. In a second run, a read of a cell
 * that another invocation may be writing gives an undefined value, and so does a write that clashes
 * with another's. The two shaders are then compared as usual. So a race counts only if it reaches
 * an output, and only where the first shader's own races leave that output defined.
 */
import type { Data } from '../../ir/bits.ts';
import * as Op from '../../ir/ops/index.ts';
import { hasWorkgroups } from '../../ir/stages.ts';
import type { Type } from '../../ir/types.ts';
import { mix } from '../inputs/hash.ts';
import type { Rival } from '../interpreter/launch.ts';
import { type Memory, Pointer } from '../interpreter/memory.ts';
import type { Subject } from '../interpreter/run.ts';
import type { Thread, Traffic } from '../interpreter/thread.ts';
import type { Trial } from '../trial.ts';
import type { Difference } from '../verdict.ts';

/** Stands for more than one invocation, or for one that ran apart from those at hand. */
const OTHERS = -1;
/** The phase of the writes that no barrier orders. */
const ANY_PHASE = -1;

/** All writes to one cell between two barriers. */
interface Writes {
  writer: number;
  /** Of those that are not atomic. */
  plainWriter: number | undefined;
  /** Undefined unless all wrote the same. */
  value: Data;
}

export function mayRace({ entry, cooperation }: Subject, acrossWorkgroups: boolean): boolean {
  return hasWorkgroups(entry?.stage) && (acrossWorkgroups || cooperation.workgroups);
}

/** With `acrossWorkgroups`, the next workgroup runs too, and so does a neighbour of an invocation that runs alone. */
export function findRace(trial: Trial, acrossWorkgroups: boolean): Difference | undefined {
  const { pair, before } = trial;
  const isAlone = before.launch.isAlone;
  if (!mayRace(pair.after, acrossWorkgroups)) return undefined;
  const near: Rival[] = isAlone && before.launch.invocationsPerWorkgroup > 1 ? ['invocation'] : [];
  // A shader that is meant for one workgroup races with a second in any case, which hides the rest.
  for (const rivals of acrossWorkgroups ? [[...near, 'workgroup' as const], near] : [near]) {
    const exposed = exposing(trial, pair.after, rivals);
    trial.run(exposed);
    if (!exposed.traffic.hasRaced) return undefined;
    const difference = trial.compare({ ...pair, before: exposing(trial, pair.before, rivals), after: exposed });
    if (difference !== undefined) return { ...difference, output: `${difference.output}, by a data race` };
  }
  return undefined;
}

function exposing(trial: Trial, subject: Subject, rivals: readonly Rival[]): Subject & { traffic: Races } {
  const log = new WriteLog();
  for (const rival of [...rivals, undefined]) trial.run({ ...subject, rival, traffic: log });
  return { ...subject, traffic: new Races(log) };
}

/** Sees each scalar that an invocation moves to or from memory that others can reach. */
abstract class ScalarTraffic implements Traffic {
  through(pointer: Pointer, invocation: Thread): Pointer {
    const { memory, address, layout } = pointer;
    if (memory.key === 0) return pointer;
    const { op } = invocation.run.program.instructions[invocation.pc - 1];
    const isAtomic = op.name.includes('atomic') || op === Op.UniformLoad;
    const watched: Memory = {
      isExternal: memory.isExternal,
      key: memory.key,
      read: (at: number, type: Type) =>
        this.mayRead(memory, at, invocation, isAtomic) ? memory.read(at, type) : undefined,
      write: (at: number, type: Type, value: Data) =>
        memory.write(at, type, this.written(memory, at, invocation, isAtomic, value)),
    };
    return new Pointer(watched, address, layout);
  }

  protected abstract mayRead(memory: Memory, address: number, by: Thread, isAtomic: boolean): boolean;
  protected abstract written(memory: Memory, address: number, by: Thread, isAtomic: boolean, value: Data): Data;
}

class WriteLog extends ScalarTraffic {
  /** By memory and phase, and then by address. */
  private readonly cells = new Map<number, Map<number, Writes>>();

  writesTo(memory: Memory, address: number, phase: number): Writes | undefined {
    return this.cells.get(mix(memory.key, phase))?.get(address);
  }

  protected mayRead(): boolean {
    return true;
  }

  protected written(memory: Memory, address: number, by: Thread, isAtomic: boolean, value: Data): Data {
    const { rival, isRivalReal } = by.run.launch;
    if (rival !== undefined && !(isRivalReal && memory.isExternal)) return value;
    const [phase, writer] = rival === undefined ? [by.barriers, by.index] : [ANY_PHASE, OTHERS];
    const key = mix(memory.key, phase);
    const cells = this.cells.get(key) ?? new Map<number, Writes>();
    const writes = cells.get(address) ?? { writer, plainWriter: undefined, value };
    this.cells.set(key, cells.set(address, writes));
    if (writes.writer !== writer) writes.writer = OTHERS;
    if (!isAtomic) writes.plainWriter = (writes.plainWriter ?? writer) === writer ? writer : OTHERS;
    if (writes.value !== value) writes.value = undefined;
    return value;
  }
}

class Races extends ScalarTraffic {
  hasRaced = false;
  private readonly log: WriteLog;

  constructor(log: WriteLog) {
    super();
    this.log = log;
  }

  protected mayRead(memory: Memory, address: number, by: Thread, isAtomic: boolean): boolean {
    return !this.races(memory, address, by, isAtomic, () => true);
  }

  protected written(memory: Memory, address: number, by: Thread, isAtomic: boolean, value: Data): Data {
    return this.races(memory, address, by, isAtomic, (writes) => writes.value !== value) ? undefined : value;
  }

  private races(
    memory: Memory,
    address: number,
    { index, barriers }: Thread,
    isAtomic: boolean,
    matters: (writes: Writes) => boolean,
  ): boolean {
    for (const phase of [barriers, ANY_PHASE]) {
      const writes = this.log.writesTo(memory, address, phase);
      if (writes === undefined || ((isAtomic ? writes.plainWriter : writes.writer) ?? index) === index) continue;
      if (!matters(writes)) continue;
      this.hasRaced = true;
      return true;
    }
    return false;
  }
}
