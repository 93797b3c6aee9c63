/** Finds the loads, and the stores, that lie at known distances from each other and may be done at one time. */
import { mayChange, mayObserve, spaceOf } from '../../analysis/alias.ts';
import { sizeOf } from '../../analysis/byte-sizes.ts';
import { signedValue } from '../../ir/bits.ts';
import type { Constant } from '../../ir/constants.ts';
import type { Instruction } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import { Effect } from '../../ir/ops/op.ts';
import type { Region } from '../../ir/region.ts';
import { I64, type Mode } from '../../ir/types.ts';
import { Flag, type Value } from '../../ir/value.ts';
import { withConstant } from '../access/offset.ts';
import { isPlainMove } from './beside.ts';

export interface Neighbour {
  readonly inst: Instruction;
  /** Its bytes, counted from the part of the offset that its group shares. */
  readonly start: number;
  readonly end: number;
  /** Its place in the region. */
  readonly order: number;
}

/** Accesses by one op to one block, each at `term * scale` plus a constant. */
export interface Group {
  readonly term: Value | undefined;
  readonly scale: number;
  readonly members: Neighbour[];
}

const MOST_STEPS = 6;

/** An offset as `term * scale + constant`, in its own wrapping arithmetic. */
function linearForm(offset: Value): { term: Value | undefined; scale: number; constant: number } {
  const numberOf = ({ bits, type }: Constant): number => Number(type === I64 ? signedValue(bits, 64) : bits);
  let term = offset;
  let scale = 1;
  let constant = 0;
  for (let step = 0; step < MOST_STEPS; step++) {
    const isScaled = (term.op === Op.IShl || term.op === Op.IMul) && term.type !== I64;
    const parts = isScaled || term.op === Op.IAdd ? withConstant(term, term.op) : undefined;
    const operand = parts === undefined ? Number.NaN : numberOf(parts[1]);
    if (parts === undefined || Math.abs(operand) >= (term.op === Op.IShl ? 32 : 2 ** 32)) break;
    if (isScaled) scale = Math.imul(scale, term.op === Op.IShl ? 1 << operand : operand);
    else constant = term.type === I64 ? constant + operand : (constant + Math.imul(scale, operand)) >>> 0;
    term = parts[0];
  }
  if (term.op !== Op.Constant || term.type === I64) return { term, scale, constant };
  return { term: undefined, scale: 0, constant: (constant + Math.imul(scale, numberOf(term as Constant))) >>> 0 };
}

/** The groups that can still grow in one space. Stores under different keys may overlap, so only one group of them is open. */
class OpenGroups {
  readonly loads = new Map<string, Group>();
  stores: Group | undefined = undefined;
  storeKey = '';
  readonly storedBytes = new Set<number>();

  closeStores(): void {
    this.stores = undefined;
    this.storedBytes.clear();
  }

  mayOverlapStores(key: string, { start, end }: Neighbour): boolean {
    if (key !== this.storeKey) return true;
    for (let byte = start; byte < end; byte++) if (this.storedBytes.has(byte)) return true;
    return false;
  }
}

/** Within a group, the loads may all move up to the first, or the stores down to the last. Nested regions are not searched. */
export function groupsIn(region: Region, modes: readonly string[]): Group[] {
  const groups: Group[] = [];
  const spaces = new Map<Mode, OpenGroups>();
  const open = (term: Value | undefined, scale: number): Group => groups[groups.push({ term, scale, members: [] }) - 1];
  let order = 0;
  for (let inst = region.first; inst !== undefined; inst = inst.next) {
    const addressing = isPlainMove(inst.op) ? Op.explicitAccess(inst.op)?.addressing : undefined;
    if (addressing === undefined || !modes.includes(addressing.mode) || !isOrdinary(inst)) {
      if (spaces.size > 0) closeAt(inst, spaces);
      continue;
    }
    const space = spaces.get(spaceOf(addressing.mode)) ?? new OpenGroups();
    spaces.set(spaceOf(addressing.mode), space);
    const { term, scale, constant } = linearForm(inst.operands[addressing.offset]);
    const key = `${addressing.name} ${addressing.offset > 0 ? inst.operands[0].id : ''} ${term?.id} ${scale}`;
    const start = term?.type === I64 ? constant + Op.baseOf(inst) : (constant + Op.baseOf(inst)) >>> 0;
    const member = { inst, start, end: start + sizeOf(Op.typeMoved(inst)), order: order++ };
    if (space.mayOverlapStores(key, member)) space.closeStores();
    if (inst.op === addressing.load) {
      const group = space.loads.get(key) ?? open(term, scale);
      space.loads.set(key, group);
      group.members.push(member);
    } else {
      space.loads.clear();
      space.stores ??= open(term, scale);
      space.storeKey = key;
      space.stores.members.push(member);
      for (let byte = start; byte < member.end; byte++) space.storedBytes.add(byte);
    }
  }
  return groups.filter(({ members }) => members.length > 1);
}

/** Whether nobody else is promised to see it as it is. */
function isOrdinary(access: Instruction): boolean {
  return (
    !access.has(Flag.Volatile) &&
    access.decorations.every(({ kind }) => kind === 'Aligned' || kind === 'MayBeUnbound' || kind === 'Nontemporal')
  );
}

function closeAt(inst: Instruction, spaces: Map<Mode, OpenGroups>): void {
  const { op } = inst;
  if (op.isConstruct || op.has(Effect.Kills)) spaces.clear();
  if (!op.has(Effect.Reads | Effect.Writes)) return;
  const isMove = op === Op.Load || op === Op.Store || op === Op.Copy;
  for (const [mode, space] of spaces) {
    const isNamed = isMove && inst.operands.some(({ type }) => type.kind === 'pointer' && spaceOf(type.mode) === mode);
    if (isNamed || mayObserve(inst, mode)) space.closeStores();
    if ((isNamed && op !== Op.Load) || mayChange(inst, mode)) space.loads.clear();
  }
}
