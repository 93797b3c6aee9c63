/**
 * Splits the vector loads and stores that VideoCore cannot do: those whose lanes are not 32 bits.
 *
 *     %v: f16x2 = load_ssbo 0, %o          %x: f16 = load_ssbo 0, %o
 *                                          %y: f16 = load_ssbo 0, (iadd %o, 2)
 */
import { Builder } from '../../ir/builder.ts';
import * as Op from '../../ir/ops/index.ts';
import type { Value } from '../../ir/value.ts';
import { walk } from '../../ir/walk.ts';
import { functionPass } from '../../passes/pass.ts';
import { accessBeside, isPlainMove } from './beside.ts';

export const v3dScalarAccess = functionPass(
  {
    name: 'v3d-scalar-access',
    summary: 'Splits each vector load or store whose lanes are not 32 bits into one for each lane.',
  },
  (func, { module }) => {
    const builder = new Builder(module);
    return walk(func.body, (inst) => {
      if (!isPlainMove(inst.op)) return false;
      const type = Op.typeMoved(inst);
      if (type.kind !== 'vector' || type.width === 32) return false;
      builder.replacing(inst);
      const stored = inst.type === type ? undefined : inst.operands.at(-1);
      const lanes: Value[] = [];
      for (let lane = 0; lane < type.lanes; lane++) {
        const moved = stored === undefined ? type.scalar : builder.extract(stored, [lane]);
        lanes.push(accessBeside(builder, inst, (lane * type.width) / 8, moved));
      }
      if (stored === undefined) inst.replaceUsesWith(builder.construct(type, lanes));
      inst.remove();
      return true;
    });
  },
);
