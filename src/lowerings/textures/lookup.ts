/** A sample or gather, taken apart so that it can be edited and emitted again. */
import type { Instruction } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import type { OpInfo } from '../../ir/ops/op.ts';
import { I32, type ImageShape, type Type, vectorOf } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import type { Scalarizer } from '../scalar/scalarizer.ts';

const AXES: Readonly<Record<string, number>> = { '1D': 1, '2D': 2, Rect: 2, '3D': 3, Cube: 3 };

export class Lookup {
  op: OpInfo;
  readonly texture: Value;
  readonly shape: ImageShape;
  /** How many lanes of the coordinate come before the layer or the projector. */
  readonly axes: number;
  readonly coordinate: Value[];
  /** The depth reference, or the component to gather. */
  extra: Value | undefined;
  /** By `ImageOperand` bit. */
  readonly optional = new Map<number, Value[]>();
  private readonly s: Scalarizer;

  /** Puts the cursor before the instruction. A coordinate needs full precision, whatever the texel has. */
  constructor(inst: Instruction, s: Scalarizer) {
    const { op, operands, literals } = inst;
    s.replacing(inst).flags = 0;
    this.s = s;
    this.op = op;
    this.texture = operands[0];
    this.shape = shapeOf(inst);
    this.axes = AXES[this.shape.dim];
    this.coordinate = s.lanes(operands[1]);
    let next = Op.fixedImageOperands(op) as number;
    this.extra = next > 2 ? operands[2] : undefined;
    for (let rest = literals[0] ?? 0; rest !== 0; rest &= rest - 1) {
      const bit = rest & -rest;
      const end = next + Op.operandsAnnounced(bit);
      this.optional.set(bit, operands.slice(next, end));
      next = end;
    }
  }

  /** Removes an optional operand, and gives it. */
  take(bit: number): Value | undefined {
    const [operand] = this.optional.get(bit) ?? [];
    this.optional.delete(bit);
    return operand;
  }

  /** Of the first level along each axis, as floats. */
  size(): Value[] {
    const { s } = this;
    s.module.capabilities.add('ImageQuery');
    const type = vectorOf(I32, this.axes + Number(this.shape.arrayed));
    const image = s.emit(Op.ImageOf, [this.texture]);
    const size =
      this.shape.dim === 'Rect'
        ? s.emitAs(type, Op.ImageSize, [image])
        : s.emitAs(type, Op.ImageSizeLod, [image, s.constants.i32(0)]);
    return s
      .lanes(size)
      .slice(0, this.axes)
      .map((texels) => s.convert(Op.U2F, texels, this.coordinate[0].type));
  }

  /** It takes the flags of `model`. */
  emit(model: Instruction, type: Type = model.type): Instruction {
    const { s, extra } = this;
    const bits = [...this.optional.keys()].sort((a, b) => a - b);
    const operands = [this.texture, s.vector(this.coordinate), ...(extra === undefined ? [] : [extra])];
    for (const bit of bits) operands.push(...(this.optional.get(bit) as Value[]));
    const inst = s.emitAs(type, this.op, operands, bits.length === 0 ? [] : [bits.reduce((mask, bit) => mask | bit)]);
    inst.flags = model.flags;
    return inst;
  }
}

export function shapeOf({ operands: [image] }: Instruction): ImageShape {
  return image.type.image as ImageShape;
}

export function isGather({ op }: Instruction): boolean {
  return op === Op.Gather || op === Op.GatherDref;
}
