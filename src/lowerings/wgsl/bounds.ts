/** In WGSL an index that is out of range still reaches its own array, and a coordinate its own texture. */
import { Builder } from '../../ir/builder.ts';
import { constantIndex } from '../../ir/constants.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import type { Value } from '../../ir/value.ts';
import { walkModule } from '../../ir/walk.ts';

export function clampIndices(module: Module): void {
  const builder = new Builder(module);
  walkModule(module, (inst) => {
    const { op, operands } = inst;
    if (op === Op.Access && !inst.hasUses()) inst.remove();
    else if (op === Op.Access) clampPath(builder.before(inst), inst);
    else if (op === Op.Fetch || op === Op.ImageRead) clampTexel(builder.before(inst), inst);
    else if (op === Op.ExtractDynamic)
      clamp(builder.before(inst), inst, 1, module.constants.i32(operands[0].type.lanes));
  });
}

function clampPath(builder: Builder, access: Instruction): void {
  const { operands } = access;
  let type = operands[0].type.element;
  for (let step = 1; step < operands.length; step++) {
    const index = constantIndex(operands[step]);
    if (index === undefined || index >= Math.max(type.count, 1)) {
      const length = type.isRuntimeArray
        ? builder.emit(Op.ArrayLength, [operands[0]], [constantIndex(operands[1]) as number])
        : (type.specLength ?? builder.constants.i32(type.count));
      clamp(builder, access, step, length);
    }
    type = type.part(index ?? 0);
  }
}

function clampTexel(builder: Builder, read: Instruction): void {
  const [image, coordinate] = read.operands;
  const level = Op.imageOperandIndex(read, Op.ImageOperand.Lod);
  const sample = Op.imageOperandIndex(read, Op.ImageOperand.Sample);
  if (level !== undefined && constantIndex(read.operands[level]) !== 0)
    clamp(builder, read, level, builder.emit(Op.ImageLevels, [image]));
  if (sample !== undefined) clamp(builder, read, sample, builder.emit(Op.ImageSamples, [image]));
  const size =
    level === undefined
      ? builder.emitAs(coordinate.type, Op.ImageSize, [image])
      : builder.emitAs(coordinate.type, Op.ImageSizeLod, [image, read.operands[level]]);
  clamp(builder, read, 1, size);
}

/** Read as unsigned, a negative index is too large. */
function clamp(builder: Builder, inst: Instruction, operand: number, length: Value): void {
  const { constants } = builder;
  const known = constantIndex(length);
  const last =
    known === undefined ? builder.emit(Op.ISub, [length, constants.of(length.type, 1)]) : constants.i32(known - 1);
  inst.setOperand(operand, builder.emit(Op.UMin, [inst.operands[operand], last]));
}
