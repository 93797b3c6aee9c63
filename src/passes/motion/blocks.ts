/** The region tree seen as basic blocks, for passes that choose where a value is computed. */
import type { Instruction } from '../../ir/instruction.ts';
import type { Func } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import type { Region } from '../../ir/region.ts';

/** A run of instructions in one region, up to and including the next construct. */
export interface Block {
  readonly region: Region;
  /** The construct that it follows, unless it starts its region. */
  readonly after: Instruction | undefined;
  /** The block that ends in the construct that holds this one. */
  readonly parent: Block | undefined;
  /** In program order. */
  readonly index: number;
  readonly depth: number;
  /** The block that ends in the innermost loop round this one. */
  readonly preheader: Block | undefined;
}

/** It stays true as long as no construct changes, and instructions are placed through it. Uses `Value.mark`. */
export class Blocks {
  /** In the order in which they first stood. */
  readonly instructions: Instruction[] = [];
  private readonly blocks: Block[] = [];

  constructor(func: Func) {
    this.scan(func.body, undefined, undefined);
  }

  of(inst: Instruction): Block {
    return this.blocks[~inst.host.mark];
  }

  placeAtStart(inst: Instruction, block: Block): void {
    block.region.insert(inst, block.after === undefined ? block.region.first : block.after.next);
    inst.mark = ~block.index;
  }

  placeBefore(inst: Instruction, next: Instruction): void {
    inst.moveBefore(next);
    inst.mark = next.host.mark;
  }

  private scan(region: Region, parent: Block | undefined, preheader: Block | undefined): void {
    const depth = parent === undefined ? 0 : parent.depth + 1;
    let block: Block = { region, after: undefined, parent, index: this.blocks.length, depth, preheader };
    this.blocks.push(block);
    for (let inst = region.first; inst !== undefined; inst = inst.next) {
      this.instructions.push(inst);
      inst.mark = ~block.index;
      if (!inst.op.isConstruct) continue;
      for (const nested of inst.regions) this.scan(nested, block, inst.op === Op.Loop ? block : preheader);
      block = { region, after: inst, parent, index: this.blocks.length, depth, preheader };
      this.blocks.push(block);
    }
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
  return a.index < b.index ? a : b;
}

/** The construct that ends `ancestor`, given a block somewhere inside it. */
export function constructBetween(ancestor: Block, block: Block): Instruction {
  let inner = block;
  while (inner.parent !== ancestor) inner = inner.parent as Block;
  return inner.region.owner as Instruction;
}
