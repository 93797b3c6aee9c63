/**
 * Loads what the driver supplies from tables, each value by a table and an offset.
 *
 *     %n: i32x3 = load_system_value<0, 0> 0 @BuiltIn(NumWorkgroups)       %n: i32x3 = load_table<0, 0> 0
 *     %s = ssbo_size 1                                                    %s: i32 = load_table<1, 4> 0
 *
 * The parameters of the draw are in table 0, and each stage's buffers in a table of its own. The
 * entry points list what the tables hold. Run this after `io` and `explicit-io`.
 */
import { type BuiltIn, builtInOf } from '../../ir/decorations.ts';
import * as Op from '../../ir/ops/index.ts';
import { I32 } from '../../ir/types.ts';
import { modulePass } from '../../passes/pass.ts';
import { Offset } from '../access/offset.ts';
import { ROOT_TABLE, Tables } from './tables.ts';

/** The built-ins that no hardware counter gives, with their numbers of words. */
const DRAW_PARAMETERS = new Map<BuiltIn, number>([
  ['NumWorkgroups', 3],
  ['BaseVertex', 1],
  ['BaseInstance', 1],
  ['DrawIndex', 1],
  ['ViewIndex', 1],
]);

export const sysvalTableLoad = modulePass(
  { name: 'sysval-table-load', summary: 'Loads draw parameters and the addresses and sizes of buffers from tables.' },
  ({ module }) => {
    const tables = new Tables(module);
    return tables.replaceAll((inst) => {
      const { op, type, operands, literals } = inst;
      if (op === Op.UboAddress || op === Op.SsboAddress || op === Op.SsboSize)
        return tables.loadForBlock(op, operands[0]);
      const name = op === Op.LoadSystemValue && type.width === 32 ? builtInOf(inst) : undefined;
      const words = name === undefined ? undefined : DRAW_PARAMETERS.get(name);
      if (name === undefined || words === undefined) return undefined;
      return tables.load(
        ROOT_TABLE,
        name,
        words,
        type,
        new Offset(I32, 4 * literals[1]).plusScaled(tables.builder, operands[0], 4),
      );
    });
  },
);
