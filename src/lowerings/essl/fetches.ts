/** In WebGL, `texelFetch` outside its texture gives zero. */
import { Builder } from '../../ir/builder.ts';
import { constantIndex } from '../../ir/constants.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import { walkModule } from '../../ir/walk.ts';

export function zeroStrayFetches(module: Module): void {
  const builder = new Builder(module);
  const fetches: Instruction[] = [];
  walkModule(module, (inst) => inst.op === Op.Fetch && fetches.push(inst));
  for (const fetch of fetches) guard(builder.replacing(fetch), fetch);
}

function guard(builder: Builder, fetch: Instruction): void {
  const { constants } = builder;
  const [image, start, level, offset] = fetch.operands;
  const { type } = start;
  // An offset does not move the layer.
  const step = offset?.type.lanes < type.lanes ? builder.emit(Op.Construct, [offset, constants.i32(0)]) : offset;
  const position = step === undefined ? start : builder.emit(Op.IAdd, [start, step]);
  const isBase = constantIndex(level) === 0;
  const lastLevel = isBase ? level : builder.emit(Op.ISub, [builder.emit(Op.ImageLevels, [image]), constants.i32(1)]);
  const size = builder.emitAs(type, Op.ImageSizeLod, [image, builder.emit(Op.UMin, [level, lastLevel])]);
  const isWithin = builder.emit(Op.All, [builder.emit(Op.ULt, [position, size])]);
  const exists = builder.emit(Op.And, [isWithin, builder.emit(Op.ULe, [level, lastLevel])]);
  const texel = builder.emit(Op.Fetch, [image, position, level], [Op.ImageOperand.Lod]);
  fetch.replaceWith(builder.emit(Op.Select, [exists, texel, constants.zero(fetch.type)]));
}
