/** The built-in functions on textures. A layer becomes the last lane of the coordinate, as in SPIR-V. */
import type { Builder } from '../../../ir/builder.ts';
import * as Op from '../../../ir/ops/index.ts';
import type { OpInfo } from '../../../ir/ops/op.ts';
import * as Ir from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import { fail } from '../../source/fault.ts';
import { coordinateLanes, sizeLanes } from '../textures.ts';
import { convertLanes, describeArguments } from './constructors.ts';
import type { Context } from './context.ts';
import { Operand } from './operand.ts';
import { COMPARISON_SAMPLER, converts, F32, I32, SAMPLER, type Type, U32, VOID, vectorOf } from './types.ts';

const { Bias, Lod, Grad, ConstOffset, Sample } = Op.ImageOperand;

const FILTERED = /^texture_(\dd|cube)(_array)?<f32/;
const FILTERED_2D_UP = /^texture_([23]d|cube)(_array)?<f32/;
const DEPTH = /^texture_depth_(2d|cube)/;
const FILTERED_OR_DEPTH = new RegExp(`${FILTERED.source}|${DEPTH.source}`);

/** For each function, the names of the texture types that it takes, and how to read the rest. */
const FUNCTIONS = new Map<string, readonly [RegExp, (call: TextureCall) => Operand]>([
  ['textureSample', [FILTERED_OR_DEPTH, (call) => call.sample(Op.Sample, 0)]],
  ['textureSampleBias', [FILTERED_2D_UP, (call) => call.sample(Op.Sample, Bias)]],
  ['textureSampleLevel', [FILTERED_OR_DEPTH, (call) => call.sample(Op.SampleLod, Lod)]],
  ['textureSampleGrad', [FILTERED_2D_UP, (call) => call.sample(Op.SampleLod, Grad)]],
  ['textureSampleCompare', [DEPTH, (call) => call.compare(Op.SampleDref)]],
  ['textureSampleCompareLevel', [DEPTH, (call) => call.compare(Op.SampleDrefLod)]],
  ['textureSampleBaseClampToEdge', [/^texture_(2d<f32|external)/, (call) => call.sampleClamped()]],
  ['textureGather', [/^texture_(depth_)?(2d|cube)/, (call) => call.gather()]],
  ['textureGatherCompare', [DEPTH, (call) => call.compare(Op.GatherDref)]],
  ['textureLoad', [/^(?!.*(cube| write))/, (call) => call.load()]],
  ['textureStore', [/write>/, (call) => call.store()]],
  ['textureDimensions', [/./, (call) => call.dimensions()]],
  ['textureNumLayers', [/_array/, (call) => call.layers()]],
  ['textureNumLevels', [/^(?!.*(storage|multisampled|external|texel))/, (call) => call.query(Op.ImageLevels)]],
  ['textureNumSamples', [/multisampled/, (call) => call.query(Op.ImageSamples)]],
]);

/** Undefined if there is no such function. */
export function callOnTexture(cx: Context, name: string, args: readonly Operand[], at: number): Operand | undefined {
  const [textures, read] = FUNCTIONS.get(name) ?? [];
  if (textures === undefined || read === undefined) return undefined;
  if (/^textureSample(Bias|Compare)?$/.test(name)) cx.restrictTo(['fragment'], at, name);
  const call = new TextureCall(cx, name, args, at, textures);
  const result = read(call);
  call.finish();
  return result;
}

/** Takes the arguments of one call from left to right. */
class TextureCall {
  private readonly cx: Context;
  private readonly builder: Builder;
  private readonly name: string;
  private readonly args: readonly Operand[];
  private readonly at: number;
  private readonly texture: Operand;
  private readonly shape: Ir.ImageShape;
  private readonly rest: Operand[];

  constructor(cx: Context, name: string, args: readonly Operand[], at: number, textures: RegExp) {
    this.cx = cx;
    this.builder = cx.emitter.builder;
    this.name = name;
    this.args = args;
    this.at = at;
    const position = name === 'textureGather' && args[0]?.type.isInteger ? 1 : 0;
    this.texture = args[position];
    if (this.texture?.type.kind !== 'texture' || !textures.test(this.texture.type.name)) this.mismatch();
    this.shape = this.texture.type.ir.image as Ir.ImageShape;
    if (name === 'textureGather' && position === this.shape.depth) this.mismatch();
    this.rest = args.toSpliced(position, 1);
    cx.emitter.begin(at, args);
  }

  sample(op: OpInfo, mask: number): Operand {
    const operands = [this.combined(SAMPLER), this.coordinate(F32)];
    const gradient = vectorOf(F32, coordinateLanes(this.shape));
    if (mask === Grad) operands.push(this.take(gradient).value, this.take(gradient).value);
    else if (mask !== 0) operands.push(this.shape.depth === 1 ? this.integerAsFloat() : this.take(F32).value);
    return this.texel(this.withOffset(op, operands, mask));
  }

  sampleClamped(): Operand {
    return this.texel(this.builder.emit(Op.SampleClamped, [this.combined(SAMPLER), this.coordinate(F32)]));
  }

  compare(op: OpInfo): Operand {
    const operands = [this.combined(COMPARISON_SAMPLER), this.coordinate(F32), this.take(F32).value];
    if (op === Op.SampleDrefLod) operands.push(this.builder.constants.zero(Ir.F32));
    const value = this.withOffset(op, operands, op === Op.SampleDrefLod ? Lod : 0);
    return new Operand(vectorOf(F32, value.type.lanes), value);
  }

  gather(): Operand {
    const component =
      this.shape.depth === 1 ? this.builder.constants.i32(0) : this.within(this.integers(1), 0, 3, 'component');
    const value = this.withOffset(Op.Gather, [this.combined(SAMPLER), this.coordinate(F32), component], 0);
    return new Operand(this.texelType, value);
  }

  load(): Operand {
    const { builder, shape, texture } = this;
    const operands = [texture.value, this.coordinate(I32)];
    if (shape.sampled === 2) return this.texel(builder.emit(Op.ImageRead, operands));
    operands.push(this.isExternal ? builder.constants.i32(0) : this.integers(1).value);
    return this.texel(builder.emit(Op.Fetch, operands, [shape.multisampled ? Sample : Lod]));
  }

  store(): Operand {
    const operands = [this.texture.value, this.coordinate(I32), this.take(this.texelType).value];
    return new Operand(VOID, this.builder.emit(Op.ImageWrite, operands));
  }

  dimensions(): Operand {
    const level = this.hasLevels && !this.isExternal && this.rest.length > 0 ? this.integers(1).value : undefined;
    const lanes = [0, 1, 2].slice(0, sizeLanes(this.shape));
    const size = this.size(level);
    return new Operand(vectorOf(U32, lanes.length), this.shape.arrayed ? this.cx.emitter.swizzle(size, lanes) : size);
  }

  layers(): Operand {
    return new Operand(U32, this.builder.extract(this.size(), [sizeLanes(this.shape)]));
  }

  query(op: OpInfo): Operand {
    return new Operand(U32, this.builder.emit(op, [this.texture.value]));
  }

  finish(): void {
    if (this.rest.length > 0) this.mismatch();
  }

  private get hasLevels(): boolean {
    return this.shape.sampled === 1 && !this.shape.multisampled;
  }

  private get isExternal(): boolean {
    return this.texture.type.name === 'texture_external';
  }

  private get texelType(): Type {
    return vectorOf(this.texture.type.element, 4);
  }

  private texel(value: Value): Operand {
    if (this.shape.depth === 1) return new Operand(F32, this.builder.extract(value, [0]));
    return new Operand(this.texelType, value);
  }

  private size(level: Value = this.builder.constants.i32(0)): Value {
    const { builder, shape, texture } = this;
    const type = Ir.vectorOf(Ir.I32, sizeLanes(shape) + Number(shape.arrayed));
    if (this.hasLevels) return builder.emitAs(type, Op.ImageSizeLod, [texture.value, level]);
    return builder.emitAs(type, Op.ImageSize, [texture.value]);
  }

  private combined(sampler: Type): Value {
    return this.builder.emit(Op.SampledImage, [this.texture.value, this.take(sampler).value]);
  }

  private coordinate(scalar: Type): Value {
    const lanes = coordinateLanes(this.shape);
    const { value } = scalar === F32 ? this.take(vectorOf(F32, lanes)) : this.integers(lanes);
    if (!this.shape.arrayed) return value;
    return this.builder.emit(Op.Construct, [value, scalar === F32 ? this.integerAsFloat() : this.integers(1).value]);
  }

  private withOffset(op: OpInfo, operands: Value[], mask: number): Value {
    const { builder, shape } = this;
    if (this.rest.length === 0 || shape.dim === 'Cube' || shape.dim === '1D')
      return builder.emit(op, operands, mask === 0 ? [] : [mask]);
    operands.push(this.within(this.take(vectorOf(I32, coordinateLanes(shape))), -8, 7, 'offset'));
    return builder.emit(op, operands, [mask | ConstOffset]);
  }

  private within({ knownLanes, value }: Operand, low: number, high: number, what: string): Value {
    if (knownLanes.length > 0 && knownLanes.every((lane) => lane >= low && lane <= high)) return value;
    fail(this.at, `the ${what} of ${this.name} is a const-expression from ${low} to ${high}`);
  }

  private integerAsFloat(): Value {
    const { type, value } = this.integers(1);
    return convertLanes(this.cx.emitter, value, type, F32);
  }

  private integers(lanes: number): Operand {
    return this.take(vectorOf(this.rest[0]?.type.scalar === U32 ? U32 : I32, lanes));
  }

  private take(type: Type): Operand {
    const arg = this.rest.shift();
    if (arg === undefined || !converts(arg.type, type)) this.mismatch();
    return this.cx.emitter.convert(arg, type, this.at);
  }

  private mismatch(): never {
    fail(this.at, `${this.name} does not take (${describeArguments(this.args)})`);
  }
}
