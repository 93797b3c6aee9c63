/** What a pipeline must declare for a shader. An application knows that; here it is read from the shader. */
import { geometryOf } from '../analysis/execution-modes.ts';
import { leavesByCell, locationOf, varyingsOf } from '../analysis/varyings.ts';
import { readShader } from '../compile/compile.ts';
import { SPIRV_KIT } from '../compile/kits/spirv.ts';
import { decorationNumber, hasDecoration } from '../ir/decorations.ts';
import { partsOf } from '../ir/extent.ts';
import type { Instruction } from '../ir/instruction.ts';
import type { EntryPoint, Module } from '../ir/module.ts';
import type { ShaderStage } from '../ir/stages.ts';
import type { Type } from '../ir/types.ts';
import type { Value } from '../ir/value.ts';
import { calleesFirst, walk } from '../ir/walk.ts';
import { stageLabels } from '../stats/stages.ts';
import { type Neighbours, neighboursOf } from './neighbours.ts';
import type { Binding, Port } from './protocol.ts';

/** Plain data, which can leave a worker. */
export interface Entry {
  readonly name: string;
  readonly stage: ShaderStage;
  /** As a run file has it. */
  readonly label: string;
  readonly capabilities: readonly string[];
  readonly bindings: readonly Binding[];
  readonly attributes: readonly Port[];
  readonly colours: readonly Port[];
  readonly inputAttachments: number;
  /** How many vertices a geometry shader takes. */
  readonly verticesIn: number | undefined;
  readonly neighbours: Neighbours;
}

/** `VkDescriptorType`. */
const Descriptor = {
  Sampler: 0,
  CombinedImageSampler: 1,
  SampledImage: 2,
  StorageImage: 3,
  UniformTexelBuffer: 4,
  StorageTexelBuffer: 5,
  UniformBuffer: 6,
  StorageBuffer: 7,
  InputAttachment: 10,
  AccelerationStructure: 1000150000,
} as const;

/** `VkFormat`, with four channels of 32 bits. */
export const Format = { Unsigned: 107, Signed: 108, Float: 109 } as const;

/** For an array whose length the application chooses. */
const UNBOUNDED_DESCRIPTORS = 16;

/** With specialization constants at their defaults, as the driver will have them. */
export function entriesOf(spirv: Uint8Array, file: string): Entry[] {
  const module = readShader(SPIRV_KIT, spirv, { file, freezeSpecConstants: true });
  const labels = stageLabels(module.entryPoints);
  return module.entryPoints.map((entry, index) => {
    const { name, stage } = entry;
    const resources = resourcesOf(module, entry);
    const attachmentIndices = resources.map((variable) => decorationNumber(variable, 'InputAttachmentIndex') ?? -1);
    return {
      name,
      stage,
      label: labels[index],
      capabilities: [...module.capabilities],
      bindings: mergedBindings(resources.map(bindingOf)),
      attributes: stage === 'Vertex' ? portsOf(module, entry, 'in') : [],
      colours: stage === 'Fragment' ? portsOf(module, entry, 'out') : [],
      inputAttachments: Math.max(-1, ...attachmentIndices) + 1,
      verticesIn: geometryOf(entry)?.verticesIn,
      neighbours: neighboursOf(module, entry),
    };
  });
}

/** In order, with one for each place. Of two there the later counts, unless they are HLSL's texture and its sampler. */
export function mergedBindings(bindings: readonly Binding[]): Binding[] {
  const byPlace = new Map<string, Binding>();
  for (const next of bindings) {
    const place = `${next.set} ${next.binding}`;
    const { type = next.type } = byPlace.get(place) ?? {};
    const isPair = type !== next.type && Math.max(type, next.type) <= Descriptor.SampledImage;
    byPlace.set(place, isPair ? { ...next, type: Descriptor.CombinedImageSampler } : next);
  }
  return [...byPlace.values()].sort((a, b) => a.set - b.set || a.binding - b.binding);
}

/** All of the module's, as a layout would have them. Those that the entry point uses come last, and so prevail. */
function resourcesOf(module: Module, entry: EntryPoint): Instruction[] {
  const used = new Set<Value>();
  for (const { body } of calleesFirst([entry.func])) {
    walk(body, ({ operands }) => {
      for (const operand of operands) if (operand.type.kind === 'pointer') used.add(operand);
    });
  }
  const resources = module.variables().filter((variable) => hasDecoration(variable, 'Binding'));
  return resources.sort((a, b) => Number(used.has(a)) - Number(used.has(b)));
}

function bindingOf(variable: Instruction): Binding {
  let { element } = variable.type;
  let count = 1;
  for (; element.kind === 'array'; element = element.element)
    count *= element.isRuntimeArray ? UNBOUNDED_DESCRIPTORS : partsOf(element);
  return {
    set: decorationNumber(variable, 'DescriptorSet') ?? 0,
    binding: decorationNumber(variable, 'Binding') ?? 0,
    type: descriptorType(variable, element),
    count,
  };
}

function descriptorType({ type: { mode } }: Instruction, element: Type): number {
  if (mode === 'ubo') return Descriptor.UniformBuffer;
  if (mode === 'ssbo') return Descriptor.StorageBuffer;
  if (element.kind === 'sampler') return Descriptor.Sampler;
  const { image } = element.kind === 'sampled_image' ? element.element : element;
  if (image === undefined) return Descriptor.AccelerationStructure;
  const isStorage = image.sampled === 2;
  if (image.dim === 'SubpassData') return Descriptor.InputAttachment;
  if (image.dim === 'Buffer') return isStorage ? Descriptor.StorageTexelBuffer : Descriptor.UniformTexelBuffer;
  if (element.kind === 'sampled_image') return Descriptor.CombinedImageSampler;
  return isStorage ? Descriptor.StorageImage : Descriptor.SampledImage;
}

function portsOf(module: Module, entry: EntryPoint, mode: 'in' | 'out'): Port[] {
  const formats = new Map<number, number>();
  for (const [cell, { type }] of leavesByCell(varyingsOf(module, mode, entry)))
    formats.set(locationOf(cell), formatOf(type.scalar));
  return Array.from(formats, ([location, format]) => ({ location, format }));
}

function formatOf({ kind, signed }: Type): number {
  if (kind === 'float') return Format.Float;
  return signed ? Format.Signed : Format.Unsigned;
}
