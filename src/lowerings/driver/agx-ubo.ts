/**
 * Reads uniform buffers through their addresses, for hardware that has no bindings.
 *
 *     %x: f32 = load_ubo 1, %o          %base: i64 = load_table<6, 8> 0
 *                                       %x: f32 = load_global_constant (iadd %base, (u2u %o))
 */
import { alignmentOf } from '../../analysis/byte-sizes.ts';
import { constantIndex } from '../../ir/constants.ts';
import { decoration } from '../../ir/decorations.ts';
import * as Op from '../../ir/ops/index.ts';
import { I64 } from '../../ir/types.ts';
import { modulePass } from '../../passes/pass.ts';
import { addConstant, lowestBit } from '../access/offset.ts';
import { BUFFER_ALIGNMENT } from '../buffers/byte-place.ts';
import { Tables } from './tables.ts';

export const agxUbo = modulePass(
  {
    name: 'agx-ubo',
    summary: 'Turns each load from a uniform buffer into its address, from a table, and a global load.',
  },
  ({ module }) => {
    const tables = new Tables(module);
    const { builder } = tables;
    return tables.replaceAll((inst) => {
      if (inst.op !== Op.UBO.load) return undefined;
      const [block, offset] = inst.operands;
      const start = tables.loadForBlock(Op.UboAddress, block);
      const known = constantIndex(offset);
      const address =
        known === undefined
          ? builder.emit(Op.IAdd, [start, builder.emitAs(I64, Op.U2U, [offset])])
          : addConstant(builder, start, known);
      const alignment =
        known === undefined ? alignmentOf(inst.type) : Math.min(lowestBit(known + Op.baseOf(inst)), BUFFER_ALIGNMENT);
      const load = builder.emitAs(inst.type, Op.GLOBAL_CONSTANT.load, [address], inst.literals);
      load.flags = inst.flags;
      load.decorations = [...inst.decorations, decoration('Aligned', alignment)];
      return load;
    });
  },
);
