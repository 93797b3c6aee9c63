/** The region tree seen as basic blocks in a line, for passes that choose where a value is computed. */
import type { Instruction } from '../../ir/instruction.ts';
import type { Func } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import type { Region } from '../../ir/region.ts';
import type { Value } from '../../ir/value.ts';

/** A run of instructions in one region, up to and including the next construct. */
export interface Block {
  readonly region: Region;
  /** The construct that it follows, unless it starts its region. */
  readonly after: Instruction | undefined;
  /** Its construct or terminator. */
  last: Instruction;
  /** The block that ends in the construct that holds this one. */
  readonly parent: Block | undefined;
  /** The step of its first instruction. */
  readonly start: number;
  /** The step that follows it and its construct. */
  end: number;
  readonly depth: number;
  /** The block that ends in the innermost loop round this one. */
  readonly preheader: Block | undefined;
}

/**
 * Steps number the instructions in program order, a construct before its regions. One that moves shares
 * the step of its new neighbour. All this stays true as long as no construct changes, and instructions
 * are placed through it. Uses `Value.mark`.
 */
export class Blocks {
  /** In the order in which they first stood. */
  readonly instructions: Instruction[] = [];
  /** For each of those, where it is now. */
  private readonly steps: number[] = [];
  private readonly blocks: Block[] = [];

  constructor(func: Func) {
    this.scan(func.body, undefined, undefined);
  }

  /** The place of a value among `instructions`, or -1. */
  indexOf(value: Value): number {
    const index = ~value.mark;
    return index >= 0 && index < this.steps.length && this.instructions[index] === value ? index : -1;
  }

  stepOf(inst: Instruction): number {
    return this.steps[~inst.host.mark];
  }

  of(inst: Instruction): Block {
    return this.blocks[~inst.host.mark];
  }

  placeAtStart(inst: Instruction, block: Block): void {
    block.region.insert(inst, block.after === undefined ? block.region.first : block.after.next);
    this.record(inst, block.start, block);
  }

  placeBefore(inst: Instruction, next: Instruction): void {
    inst.moveBefore(next);
    this.record(inst, this.stepOf(next), this.of(next));
  }

  /** After a construct, it takes the last step within that. */
  placeAfter(inst: Instruction, previous: Instruction): void {
    const next = previous.next as Instruction;
    this.record(inst, this.stepAfter(previous), this.of(next));
    inst.moveBefore(next);
  }

  stepAfter(inst: Instruction): number {
    return inst.op.isConstruct ? this.of(inst).end - 1 : this.stepOf(inst);
  }

  private record(inst: Instruction, step: number, block: Block): void {
    if (this.indexOf(inst) < 0) inst.mark = ~(this.instructions.push(inst) - 1);
    this.steps[~inst.mark] = step;
    this.blocks[~inst.mark] = block;
  }

  private scan(region: Region, parent: Block | undefined, preheader: Block | undefined): void {
    const { instructions, steps, blocks } = this;
    const depth = parent === undefined ? 0 : parent.depth + 1;
    const last = region.terminator;
    let block: Block = { region, after: undefined, last, parent, start: steps.length, end: 0, depth, preheader };
    for (let inst = region.first; inst !== undefined; inst = inst.next) {
      inst.mark = ~steps.length;
      instructions.push(inst);
      steps.push(steps.length);
      blocks.push(block);
      if (!inst.op.isConstruct) continue;
      for (const nested of inst.regions) this.scan(nested, block, inst.op === Op.Loop ? block : preheader);
      block.last = inst;
      block.end = steps.length;
      block = { region, after: inst, last, parent, start: steps.length, end: 0, depth, preheader };
    }
    block.end = steps.length;
  }
}

/** The last block whose values both can see. */
export function commonDominator(first: Block, second: Block): Block {
  let a = first;
  let b = second;
  while (a.region !== b.region) {
    if (a.depth >= b.depth) a = a.parent as Block;
    else b = b.parent as Block;
  }
  return a.start < b.start ? a : b;
}
