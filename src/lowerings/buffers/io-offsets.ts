/**
 * Gives each access to a storage buffer its offset in dwords as well, which Adreno's instructions take.
 *
 *     %o = ishl %i, 4                   %d = ishl %i, 2
 *     %x: f32 = load_ssbo 0, %o         %x: f32 = load_ssbo_dwords 0, %o, %d
 *
 * The division joins a shift or product that is already there. That changes only the top two bits
 * of the result, which no address has.
 */
import { Builder } from '../../ir/builder.ts';
import { constantIndex } from '../../ir/constants.ts';
import * as Op from '../../ir/ops/index.ts';
import type { OpInfo } from '../../ir/ops/op.ts';
import type { Value } from '../../ir/value.ts';
import { walk } from '../../ir/walk.ts';
import { functionPass } from '../../passes/pass.ts';
import { addConstant, withConstant } from '../access/offset.ts';

const WITH_DWORDS = new Map([
  [Op.SSBO.load, Op.SSBO_DWORDS.load],
  [Op.SSBO.store, Op.SSBO_DWORDS.store],
  ...[...Op.SSBO.atomics].map(([atomic, op]) => [op, Op.SSBO_DWORDS.atomics.get(atomic)] as const),
]);

export const ioOffsets = functionPass(
  { name: 'io-offsets', summary: 'Gives each access to a storage buffer its offset in dwords as well as in bytes.' },
  (func, { module }) => {
    const builder = new Builder(module);
    return walk(func.body, (inst) => {
      const op = WITH_DWORDS.get(inst.op);
      if (op === undefined) return false;
      builder.replacing(inst);
      const bytes = inst.operands[Op.SSBO.offset];
      const sum = withConstant(bytes, Op.IAdd);
      const dwords =
        sum !== undefined && sum[1].number % 4 === 0
          ? addConstant(builder, quarter(builder, sum[0]), sum[1].number / 4)
          : quarter(builder, bytes);
      inst.setOp(op);
      inst.setOperands(inst.operands.toSpliced(Op.SSBO.operands.length, 0, dwords));
      return true;
    });
  },
);

function quarter(builder: Builder, bytes: Value): Value {
  const apply = (op: OpInfo, value: Value, constant: number): Value =>
    builder.emit(op, [value, builder.constants.i32(constant)]);
  const known = constantIndex(bytes);
  if (known !== undefined) return builder.constants.i32(known >>> 2);
  const isScaled = bytes.op === Op.IShl || bytes.op === Op.UShr || bytes.op === Op.IMul;
  const parts = isScaled ? withConstant(bytes, bytes.op) : undefined;
  if (parts === undefined) return apply(Op.UShr, bytes, 2);
  const [value, { number }] = parts;
  if (bytes.op === Op.IShl && number >= 2 && number < 32)
    return number === 2 ? value : apply(Op.IShl, value, number - 2);
  if (bytes.op === Op.UShr && number < 30) return apply(Op.UShr, value, number + 2);
  if (bytes.op === Op.IMul && number % 4 === 0) return apply(Op.IMul, value, number / 4);
  return apply(Op.UShr, bytes, 2);
}
