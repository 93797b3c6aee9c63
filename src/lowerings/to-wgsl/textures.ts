/**
 * Gives textures and samplers WGSL's types: a combined image-sampler becomes two variables, and what is used in a
 * depth comparison becomes a depth texture or a comparison sampler.
 */
import type { Builder } from '../../ir/builder.ts';
import { type Decoration, decoration, decorationNumber, hasDecoration } from '../../ir/decorations.ts';
import { addToGroup } from '../../ir/groups.ts';
import { type Instruction, producedBy } from '../../ir/instruction.ts';
import type { Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import { type ImageShape, imageOf, SAMPLER } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import { walkModule } from '../../ir/walk.ts';
import { unsupported, Wgsl } from '../../ir/wgsl.ts';
import { Calculator } from '../calculator.ts';
import { compares, fitLookup } from './lookups.ts';

/** A sampler that shares a binding with a texture moves by this much. WebGPU's bindings end at 1,000. */
const SAMPLER_BINDING_OFFSET = 500;

interface Lookup {
  readonly inst: Instruction;
  readonly image: Instruction;
  readonly sampler: Instruction | undefined;
}

export function splitTextures(module: Module): void {
  const builder = new Calculator(module);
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
  const places = new Set(
    module
      .variables()
      .filter(({ type }) => type.element.image !== undefined)
      .map(placeOf),
  );
  for (const [image, uses] of usesByVariable(lookups, 'image')) textures.set(image, textureFor(image, uses, builder));
  for (const [sampler, uses] of usesByVariable(lookups, 'sampler'))
    samplers.set(sampler, samplerFor(sampler, uses, places.has(placeOf(sampler)), builder));
  for (const { inst, image, sampler } of lookups) {
    const texture = builder.before(inst).load(textures.get(image) as Instruction);
    const own = samplers.get(sampler);
    inst.setOperand(0, own === undefined ? texture : builder.emit(Op.SampledImage, [texture, builder.load(own)]));
    fitLookup(inst, texture, builder);
  }
}

function usesByVariable(lookups: readonly Lookup[], key: 'image' | 'sampler'): Map<Instruction, Instruction[]> {
  const groups = new Map<Instruction, Instruction[]>();
  for (const { inst, [key]: variable } of lookups) if (variable !== undefined) addToGroup(groups, variable, inst);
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

function textureFor(original: Instruction, uses: readonly Instruction[], builder: Builder): Instruction {
  const { element } = original.type;
  const image = element.kind === 'image' ? element : element.element;
  const shape = { ...(image.image as ImageShape), depth: Number(uses.some(compares)) };
  if (shape.dim === 'SubpassData') unsupported('input attachments');
  if (!/^(.D|Cube)$/.test(shape.dim)) unsupported(`${shape.dim} images`);
  const access: Decoration[] = [];
  if (shape.sampled === 2) {
    if (shape.format === 'Unknown') unsupported('a storage image without a format');
    const [isRead, isWritten] = [Op.ImageRead, Op.ImageWrite].map((op) => uses.some((use) => use.op === op));
    if (!isWritten && (isRead || !hasDecoration(original, 'NonReadable'))) access.push(decoration('NonWritable'));
    else if (!isRead) access.push(decoration('NonReadable'));
  }
  const variable = builder.before(original).variable('handle', imageOf(image.element, shape), original.name);
  variable.decorations = [...bindingOf(original, 0), ...access];
  return variable;
}

function samplerFor(
  original: Instruction,
  uses: readonly Instruction[],
  isBesideTexture: boolean,
  builder: Builder,
): Instruction {
  if (uses.some(compares) && !uses.every(compares)) unsupported('a sampler that both compares and filters');
  const isCombined = original.type.element !== SAMPLER;
  const name = isCombined ? `${original.name ?? 'texture'}_sampler` : original.name;
  const variable = builder.before(original).variable('handle', SAMPLER, name);
  const binding = bindingOf(original, isBesideTexture ? SAMPLER_BINDING_OFFSET : 0);
  variable.decorations = [...binding, ...(compares(uses[0]) ? [decoration(Wgsl.Comparison)] : [])];
  return variable;
}

function bindingOf(variable: Instruction, offset: number): Decoration[] {
  return [
    decoration('DescriptorSet', decorationNumber(variable, 'DescriptorSet') ?? 0),
    decoration('Binding', (decorationNumber(variable, 'Binding') ?? 0) + offset),
  ];
}

function placeOf(variable: Instruction): string {
  return JSON.stringify(bindingOf(variable, 0));
}
