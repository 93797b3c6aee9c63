/**
 * Moves values down to the block that their uses have in common, which shortens their lives.
 *
 *     %t = flt %a, %b                if %c {
 *     if %c { use(%t) }                %t = flt %a, %b
 *                                      use(%t) }
 *
 * Nothing moves into a loop, and only loads of memory that nothing writes move at all. A value
 * that a convergent op reads stays, since that op may read it from invocations that the branch leaves out.
 */
import { isMovable } from '../../analysis/effects.ts';
import { BurnishError } from '../../ir/error.ts';
import type { Instruction } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import { Effect } from '../../ir/ops/op.ts';
import { functionPass } from '../pass.ts';
import { type Block, Blocks, commonDominator } from './blocks.ts';

type Filter = (inst: Instruction) => boolean;

const KINDS = new Map<string, Filter>([
  ['const-undef', ({ op }) => op === Op.Materialize],
  ['compares', isCompare],
  ['copies', ({ op }) => op === Op.Construct || op === Op.Extract || op === Op.Insert || op === Op.Shuffle],
  ['loads', ({ op }) => op === Op.Load || op === Op.Access],
]);

export const sink = functionPass(
  {
    name: 'sink',
    summary: 'Moves constants, comparisons, copies and read-only loads down to the block that uses them.',
    defaults: { kinds: [...KINDS.keys()] as readonly string[] },
  },
  (func, _, { kinds }) => {
    const filters = kinds.map(filterNamed);
    return sinkValues(new Blocks(func), (inst) => filters.some((filter) => filter(inst)));
  },
);

function filterNamed(kind: string): Filter {
  const filter = KINDS.get(kind);
  if (filter === undefined)
    throw new BurnishError(`sink has no kind '${kind}': it has ${[...KINDS.keys()].join(', ')}`);
  return filter;
}

export function isCompare({ op, type, operands }: Instruction): boolean {
  return op.lanewise && type.scalar.kind === 'bool' && op !== Op.Select && operands[0].type.scalar.kind !== 'bool';
}

export function sinkValues(blocks: Blocks, isWanted: Filter): boolean {
  let progress = false;
  // Last first, so that operands follow their users.
  for (const inst of blocks.instructions.toReversed()) {
    if (!inst.hasUses() || !isWanted(inst) || !isMovable(inst)) continue;
    const block = latestBlock(inst, blocks);
    if (block === blocks.of(inst)) continue;
    blocks.placeAtStart(inst, block);
    progress = true;
  }
  return progress;
}

/** The last block that all the uses see, short of a loop. */
export function latestBlock(inst: Instruction, blocks: Blocks): Block {
  const home = blocks.of(inst);
  let latest: Block | undefined;
  for (let use = inst.firstUse; use !== undefined && latest !== home; use = use.next) {
    if (use.user.op.has(Effect.Convergent)) return home;
    const block = blocks.of(use.user);
    latest = latest === undefined ? block : commonDominator(latest, block);
  }
  let block = latest ?? home;
  while (block.preheader !== home.preheader) block = block.preheader as Block;
  return block;
}
