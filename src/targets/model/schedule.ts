/**
 * A list scheduler. Each cycle it issues the ready instruction with the longest path after it, and
 * beside it whatever fits on the ports that are left. It chooses only among the oldest instructions
 * that are still waiting, which keeps it linear, and keeps live ranges near those of the source.
 */

import { type Block, isRegister, KEEP, type Machine, type MachineInstruction, type Program } from './machine.ts';

const WINDOW = 24;
const ALL_PORTS = [-1];

export interface Timing {
  /** Instruction words, of which one may hold several instructions. The nops are among them. */
  words: number;
  nops: number;
  /** Cycles in which the hardware waits by itself. */
  stalls: number;
}

interface Node {
  readonly inst: MachineInstruction;
  readonly readers: { readonly node: Node; readonly latency: number; readonly isInterlocked: boolean }[];
  /** How many of the instructions that it follows have not been issued. */
  waitsFor: number;
  height: number;
  /** The first word that may hold it, and the first cycle in which it would not stall. */
  legalAt: number;
  readyAt: number;
}

/** Reorders each block, and says what the result takes. */
export function schedule(program: Program, machine: Machine): Timing {
  const nodes = graphOf(program);
  const timing = { words: 0, nops: 0, stalls: 0 };
  for (const block of program.blocks) scheduleBlock(block, nodes, machine, timing);
  return timing;
}

function graphOf({ blocks }: Program): Map<MachineInstruction, Node> {
  const nodes = new Map<MachineInstruction, Node>();
  let lastAccess: Node | undefined;
  for (const block of blocks) {
    for (const inst of block.instructions) {
      const node: Node = { inst, readers: [], waitsFor: 0, height: 0, legalAt: 0, readyAt: 0 };
      const follow = (before: Node | undefined, latency: number, isInterlocked: boolean): void => {
        if (before === undefined) return;
        before.readers.push({ node, latency, isInterlocked });
        node.waitsFor++;
      };
      const { readDelays = [] } = inst.form;
      for (const [index, source] of inst.sources.entries()) {
        // A phi's writers are in other blocks, with a branch between.
        if (!isRegister(source) || source.writers.length !== 1) continue;
        const { latency = 1, isInterlocked = false } = source.writers[0].form;
        const delay = inst.form === KEEP ? latency : (readDelays[index] ?? readDelays.at(-1) ?? 0);
        follow(nodes.get(source.writers[0]), Math.max(latency - delay, 0), isInterlocked);
      }
      if (inst.isAccess) {
        follow(lastAccess, inst.form === KEEP ? 0 : 1, false);
        lastAccess = node;
      }
      nodes.set(inst, node);
    }
  }
  for (const node of [...nodes.values()].reverse())
    for (const reader of node.readers) node.height = Math.max(node.height, reader.latency + reader.node.height);
  return nodes;
}

function scheduleBlock(block: Block, nodes: Map<MachineInstruction, Node>, machine: Machine, timing: Timing): void {
  const waiting = block.instructions;
  const window: Node[] = [];
  let next = 0;
  let busyPorts = 0;
  block.instructions = [];
  while (block.instructions.length < waiting.length) {
    while (window.length < WINDOW && next < waiting.length) window.push(nodes.get(waiting[next++]) as Node);
    const node = choose(window, machine, cycleOf(timing) - Number(busyPorts !== 0), busyPorts);
    if (node === undefined) {
      busyPorts = 0;
      continue;
    }
    if (busyPorts === 0 && node.inst.form !== KEEP) startWord(node, timing);
    busyPorts |= freePorts(node.inst, machine, busyPorts) as number;
    release(node, timing);
    window.splice(window.indexOf(node), 1);
    block.instructions.push(node.inst);
  }
}

function cycleOf({ words, stalls }: Timing): number {
  return words + stalls;
}

/** What is not ready may start a word, if nothing else can, but may not join one. */
function choose(window: readonly Node[], machine: Machine, cycle: number, busyPorts: number): Node | undefined {
  let best: Node | undefined;
  for (const node of window) {
    if (node.waitsFor > 0) continue;
    if (busyPorts !== 0 && (node.readyAt > cycle || freePorts(node.inst, machine, busyPorts) === undefined)) continue;
    const sooner = best === undefined ? 1 : Math.max(best.readyAt, cycle) - Math.max(node.readyAt, cycle);
    if (sooner > 0 || (sooner === 0 && node.height > (best as Node).height)) best = node;
  }
  return best;
}

function freePorts({ form, hasLiteral }: MachineInstruction, machine: Machine, busyPorts: number): number | undefined {
  const literal = hasLiteral ? (machine.literalPorts ?? 0) : 0;
  for (const ports of form.ports ?? ALL_PORTS) if (((ports | literal) & busyPorts) === 0) return ports | literal;
  return undefined;
}

function startWord({ legalAt, readyAt }: Node, timing: Timing): void {
  const nops = Math.max(legalAt - timing.words, 0);
  timing.nops += nops;
  timing.words += nops;
  timing.stalls += Math.max(readyAt - cycleOf(timing), 0);
  timing.words++;
}

function release({ readers }: Node, timing: Timing): void {
  for (const { node, latency, isInterlocked } of readers) {
    node.waitsFor--;
    node.readyAt = Math.max(node.readyAt, cycleOf(timing) - 1 + latency);
    if (!isInterlocked) node.legalAt = Math.max(node.legalAt, timing.words - 1 + latency);
  }
}
