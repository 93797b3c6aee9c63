/** Which of two instructions comes first, in about constant time. */
import type { Instruction } from './instruction.ts';
import { isParam } from './join.ts';
import * as Op from './ops/index.ts';
import type { Region } from './region.ts';
import type { Value } from './value.ts';

/** An inserted instruction shares its neighbour's position. A longer run of those has the region numbered anew. */
const LONGEST_TIE = 32;

/** Of two instructions in one region. */
export function isBefore(a: Instruction, b: Instruction): boolean {
  if (a.position !== b.position) return a.position < b.position;
  let inst = a.next;
  for (let steps = 0; steps < LONGEST_TIE; steps++, inst = inst.next) {
    if (inst === undefined || inst.position !== a.position) return false;
    if (inst === b) return true;
  }
  let position = 0;
  for (inst = (a.region as Region).first; inst !== undefined; inst = inst.next) inst.position = position++;
  return a.position < b.position;
}

/** Whether the result of `a` is visible at `b`. */
export function dominates(a: Instruction, b: Instruction): boolean {
  const peer = peerOf(b, a);
  return peer !== undefined && isBefore(a, peer);
}

/** The same for any value of a function, or a constant. One that has been removed is visible nowhere. */
export function isVisibleAt(value: Value, inst: Instruction): boolean {
  if (value.op.isConstant) return true;
  if (!isParam(value)) return hasPassed(value as Instruction, inst);
  const { owner, region, params } = value.join;
  if (params[value.index] !== value) return false;
  if (region === undefined) return hasPassed(owner as Instruction, inst);
  const isHeader = owner?.op === Op.Loop && region === owner.regions[0];
  return isHeader ? owner.encloses(inst) : region.contains(inst.region);
}

function hasPassed(a: Instruction, b: Instruction): boolean {
  const peer = a.region && peerOf(b, a);
  return peer !== undefined && peer !== a && isBefore(a, peer);
}

/** The instruction in the region of `neighbour` that is or holds `inst`. */
export function peerOf(inst: Instruction, neighbour: Instruction): Instruction | undefined {
  let peer: Instruction | undefined = inst;
  while (peer !== undefined && peer.region !== neighbour.region) peer = peer.region?.owner;
  return peer;
}
