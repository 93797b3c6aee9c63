/** Which of two instructions comes first, in about constant time. */
import type { Instruction } from './instruction.ts';
import type { Region } from './region.ts';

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

/** The instruction in the region of `neighbour` that is or holds `inst`. */
export function peerOf(inst: Instruction, neighbour: Instruction): Instruction | undefined {
  let peer: Instruction | undefined = inst;
  while (peer !== undefined && peer.region !== neighbour.region) peer = peer.region?.owner;
  return peer;
}
