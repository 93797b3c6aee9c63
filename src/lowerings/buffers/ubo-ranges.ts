/**
 * Reads from the constant file the parts of uniform buffers that are read at fixed places.
 *
 *     %x: f32 = load_ubo 1, 200          %x: f32 = load_uniform<8> 0       bytes 192 to 256 of block 1
 *
 * Ranges are rounded out to `granule` bytes, joined where they touch, and packed from the start of
 * the file while they fit in `limit`. Each is recorded on its buffer's variable, for the driver to upload.
 */
import { roundUp, sizeOf } from '../../analysis/byte-sizes.ts';
import { blockAt, blocksOf, CONSTANT_RANGE, constantRangeBytes } from '../../analysis/driver-state.ts';
import { Builder } from '../../ir/builder.ts';
import { constantIndex } from '../../ir/constants.ts';
import { decoration } from '../../ir/decorations.ts';
import { BurnishError } from '../../ir/error.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import { Flag } from '../../ir/value.ts';
import { walkModule } from '../../ir/walk.ts';
import { modulePass } from '../../passes/pass.ts';
import { markLowered } from '../access/marks.ts';

export const uboRanges = modulePass(
  {
    name: 'ubo-ranges',
    summary: 'Packs the parts of uniform buffers that are read at fixed places into the constant file.',
    defaults: { granule: 64 as number, limit: 16384 as number },
  },
  ({ module }, { granule, limit }) => {
    if (!(granule > 0 && granule % 16 === 0))
      throw new BurnishError(`ubo-ranges: granule takes a multiple of 16, not ${granule}`);
    const builder = new Builder(module);
    const blocks = blocksOf(module, 'ubo');
    const taken = constantRangeBytes(module);
    let size = taken;
    for (const { block, start, end, loads } of rangesOf(fixedLoads(module), granule)) {
      const variable = blockAt(blocks, block)?.variable;
      if (variable === undefined || size + end - start > limit) continue;
      markLowered(variable, decoration(CONSTANT_RANGE, block, start, end, size));
      for (const { inst, offset } of loads) {
        const base = size + offset - start;
        inst.replaceWith(builder.replacing(inst).emitAs(inst.type, Op.UNIFORM.load, [module.constants.i32(0)], [base]));
      }
      size += end - start;
    }
    return size > taken;
  },
);

interface FixedLoad {
  readonly inst: Instruction;
  readonly block: number;
  readonly offset: number;
}

interface Range {
  readonly block: number;
  readonly start: number;
  end: number;
  readonly loads: FixedLoad[];
}

function fixedLoads(module: Module): FixedLoad[] {
  const loads: FixedLoad[] = [];
  walkModule(module, (inst) => {
    if (inst.op !== Op.UBO.load || inst.has(Flag.Volatile)) return;
    const [block, offset] = inst.operands.map(constantIndex);
    if (block !== undefined && offset !== undefined) loads.push({ inst, block, offset: offset + Op.baseOf(inst) });
  });
  return loads.sort((a, b) => a.block - b.block || a.offset - b.offset);
}

function rangesOf(sorted: readonly FixedLoad[], granule: number): Range[] {
  const ranges: Range[] = [];
  for (const load of sorted) {
    const { block, offset, inst } = load;
    const start = offset - (offset % granule);
    const end = roundUp(offset + sizeOf(inst.type), granule);
    const last = ranges.at(-1);
    if (last?.block !== block || start > last.end) ranges.push({ block, start, end, loads: [load] });
    else {
      last.end = Math.max(last.end, end);
      last.loads.push(load);
    }
  }
  return ranges;
}
