/**
 * Gives textures and samplers WGSL's types: a combined image-sampler becomes two variables, and what is used in a
 * depth comparison becomes a depth texture or a comparison sampler.
 */
import { Builder } from '../../ir/builder.ts';
import { type Decoration, decoration, decorationNumber, hasDecoration } from '../../ir/decorations.ts';
import { type Instruction, producedBy } from '../../ir/instruction.ts';
import type { Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import { type ImageShape, imageOf, SAMPLER, vectorOf } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import { walkModule } from '../../ir/walk.ts';
import { unsupported, Wgsl } from '../../ir/wgsl.ts';

/** The sampler of a combined image-sampler has the binding of the texture plus this. WebGPU's bindings end at 1,000. */
const SAMPLER_BINDING_OFFSET = 500;

const { Offset, ConstOffset } = Op.ImageOperand;

interface Lookup {
  readonly inst: Instruction;
  readonly image: Instruction;
  readonly sampler: Instruction | undefined;
}

export function splitTextures(module: Module): void {
  const builder = new Builder(module);
  const lookups: Lookup[] = [];
  walkModule(module, (inst) => {
    const [handle] = inst.operands;
    if (inst.op === Op.TexelPointer) unsupported('atomics on images');
    if (handle?.type.image === undefined || inst.type.isHandle) return;
    if (inst.op.isOpaque) unsupported(`the operation ${inst.opaque.name}`);
    const sampler = handle.type.kind === 'sampled_image' ? variableBehind(handle, 1) : undefined;
    lookups.push({ inst, image: variableBehind(handle, 0), sampler });
  });

  const textures = new Map<Instruction, Instruction>();
  const samplers = new Map<Instruction | undefined, Instruction>();
  for (const [image, uses] of groupBy(lookups, 'image')) textures.set(image, textureFor(image, uses, builder));
  for (const [sampler, uses] of groupBy(lookups, 'sampler')) samplers.set(sampler, samplerFor(sampler, uses, builder));
  for (const { inst, image, sampler } of lookups) {
    const texture = builder.before(inst).load(textures.get(image) as Instruction);
    const own = samplers.get(sampler);
    inst.setOperand(0, own === undefined ? texture : builder.emit(Op.SampledImage, [texture, builder.load(own)]));
    if (inst.op === Op.Fetch || inst.op === Op.ImageRead || inst.op === Op.ImageWrite) fitTexelAccess(inst, builder);
  }
}

function groupBy(lookups: readonly Lookup[], key: 'image' | 'sampler'): Map<Instruction, Instruction[]> {
  const groups = new Map<Instruction, Instruction[]>();
  for (const { inst, [key]: variable } of lookups) {
    if (variable === undefined) continue;
    if (!groups.has(variable)) groups.set(variable, []);
    groups.get(variable)?.push(inst);
  }
  return groups;
}

/** `half` is 0 for the image and 1 for the sampler. */
function variableBehind(handle: Value, half: number): Instruction {
  const { op, operands } = handle as Instruction;
  if (op === Op.ImageOf) return variableBehind(operands[0], 0);
  if (op === Op.SampledImage) return variableBehind(operands[half], half);
  if (op !== Op.Load) unsupported('a choice between textures');
  return producedBy(operands[0], Op.Variable) ?? unsupported('arrays of textures or samplers');
}

function compares({ op }: Instruction): boolean {
  return op === Op.SampleDref || op === Op.SampleDrefLod || op === Op.GatherDref;
}

function textureFor(original: Instruction, uses: readonly Instruction[], builder: Builder): Instruction {
  const { element } = original.type;
  const image = element.kind === 'image' ? element : element.element;
  const shape = { ...(image.image as ImageShape), depth: Number(uses.some(compares)) };
  if (shape.dim === 'SubpassData') unsupported('input attachments');
  if (!/^(.D|Cube)$/.test(shape.dim)) unsupported(`${shape.dim} images`);
  const access: Decoration[] = [];
  if (shape.sampled === 2) {
    if (shape.format === 'Unknown') unsupported('a storage image without a format');
    if (!uses.some(({ op }) => op === Op.ImageRead) && !hasDecoration(original, 'NonWritable'))
      access.push(decoration('NonReadable'));
    else if (!uses.some(({ op }) => op === Op.ImageWrite)) access.push(decoration('NonWritable'));
  }
  const variable = builder.before(original).variable('handle', imageOf(image.element, shape), original.name);
  variable.decorations = [...bindingOf(original, 0), ...access];
  return variable;
}

function samplerFor(original: Instruction, uses: readonly Instruction[], builder: Builder): Instruction {
  if (uses.some(compares) && !uses.every(compares)) unsupported('a sampler that both compares and filters');
  const isCombined = original.type.element !== SAMPLER;
  const name = isCombined ? `${original.name ?? 'texture'}_sampler` : original.name;
  const variable = builder.before(original).variable('handle', SAMPLER, name);
  const binding = bindingOf(original, isCombined ? SAMPLER_BINDING_OFFSET : 0);
  variable.decorations = [...binding, ...(compares(uses[0]) ? [decoration(Wgsl.Comparison)] : [])];
  return variable;
}

function bindingOf(variable: Instruction, offset: number): Decoration[] {
  return [
    decoration('DescriptorSet', decorationNumber(variable, 'DescriptorSet') ?? 0),
    decoration('Binding', (decorationNumber(variable, 'Binding') ?? 0) + offset),
  ];
}

/** WGSL's texels have four lanes, and its loads no offset. */
function fitTexelAccess(inst: Instruction, builder: Builder): void {
  const { operands, type } = inst;
  const widened = (value: Value, lanes: number): Value => {
    const zeros = new Array<Value>(lanes - value.type.lanes).fill(builder.constants.zero(value.type.scalar));
    return zeros.length === 0 ? value : builder.construct(vectorOf(value.type.scalar, lanes), [value, ...zeros]);
  };
  const at = Op.imageOperandIndex(inst, ConstOffset) ?? Op.imageOperandIndex(inst, Offset);
  if (at !== undefined) {
    const moved = builder.emit(Op.IAdd, [operands[1], widened(operands[at], operands[1].type.lanes)]);
    inst.setOperands(operands.with(1, moved).toSpliced(at, 1));
    inst.literals = [inst.literals[0] & ~(Offset | ConstOffset)];
  }
  if (inst.op === Op.ImageWrite) inst.setOperand(2, widened(operands[2], 4));
  else if (type.lanes < 4) {
    const texel = builder.emitAs(vectorOf(type.scalar, 4), inst.op, [...inst.operands], inst.literals);
    const lanes = [0, 1, 2].slice(0, type.lanes);
    inst.replaceWith(type.isScalar ? builder.extract(texel, lanes) : builder.emit(Op.Shuffle, [texel, texel], lanes));
  }
}
