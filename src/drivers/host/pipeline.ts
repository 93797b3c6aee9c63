/**
 * Makes a pipeline around the stages of a request, in the plainest state: no blending, one sample, a depth test.
 * Stages that are not a whole pipeline become a pipeline library, so the driver keeps all of their interface.
 */
import { PATCH_POINTS, type PipelineStage, type Request, STAGE_BITS, type StageCode } from '../protocol.ts';
import type { Device } from './device.ts';
import * as Vk from './structures.ts';
import type { Handle } from './vulkan.ts';

const Create = { Statistics: 0x40, InternalRepresentations: 0x80, Library: 0x800 } as const;
const Part = { VertexInput: 0x1, PreRasterization: 0x2, FragmentShader: 0x4, FragmentOutput: 0x8 } as const;
const Format = { Rgba32Float: 109, Depth32Float: 126 } as const;
const GENERAL_LAYOUT = 1;
const COMPARE_LESS = 1;
const ALL_CHANNELS = 0xf;
const PUSH_CONSTANT_BYTES = 256;
const ATTRIBUTE_BYTES = 16;
const VERTEX_BYTES = 32 * ATTRIBUTE_BYTES;
const SCREEN = { width: 64, height: 64 };

export function createPipeline(device: Device, request: Request): Promise<Handle> {
  const flags = Create.Statistics | (request.wantsAssembly ? Create.InternalRepresentations : 0);
  const stages = request.stages.map((stage) => createStage(device, stage));
  const layout = createLayout(device, request);
  if (has(request, 'GLCompute')) {
    const stage = Vk.ShaderStage.value(stages[0]);
    return device.createPipeline('Compute', Vk.ComputePipelineCreateInfo.of({ flags, stage, layout }));
  }
  const parts = libraryParts(request);
  const info = Vk.GraphicsPipelineCreateInfo.of({
    pNext: parts === undefined ? null : Vk.PipelineLibraryCreateInfo.of({ flags: parts }),
    flags: flags | (parts === undefined ? 0 : Create.Library),
    stageCount: stages.length,
    pStages: Vk.ShaderStage.of(...stages),
    ...geometryState(request),
    ...fragmentState(request),
    layout,
    renderPass: createRenderPass(device, request),
  });
  return device.createPipeline('Graphics', info);
}

function has({ stages }: Request, wanted: PipelineStage): boolean {
  return stages.some(({ stage }) => stage === wanted);
}

/** Undefined for a whole pipeline. */
function libraryParts(request: Request): number | undefined {
  if (!has(request, 'Fragment')) return Part.PreRasterization | (has(request, 'Vertex') ? Part.VertexInput : 0);
  return request.stages.length === 1 ? Part.FragmentShader | Part.FragmentOutput : undefined;
}

function createStage(device: Device, { stage, entry, code }: StageCode) {
  // A copy, for the sake of its alignment.
  const pCode = new Uint8Array(Buffer.from(code, 'base64'));
  const module = device.create('ShaderModule', Vk.ShaderModuleCreateInfo.of({ codeSize: pCode.length, pCode }));
  return { stage: STAGE_BITS[stage], module, pName: entry };
}

function createLayout(device: Device, { stages, bindings }: Request): Handle {
  const stageFlags = stages.reduce((bits, { stage }) => bits | STAGE_BITS[stage], 0);
  const sets = Array.from({ length: Math.max(0, ...bindings.map(({ set }) => set + 1)) }, (_, index) => {
    const own = bindings
      .filter(({ set }) => set === index)
      .map(({ binding, type, count }) => ({ binding, descriptorType: type, descriptorCount: count, stageFlags }));
    const info = Vk.SetLayoutCreateInfo.of({ bindingCount: own.length, pBindings: Vk.SetLayoutBinding.of(...own) });
    return device.create('DescriptorSetLayout', info);
  });
  const size = Math.min(PUSH_CONSTANT_BYTES, device.maxPushConstantsSize);
  const info = Vk.PipelineLayoutCreateInfo.of({
    setLayoutCount: sets.length,
    pSetLayouts: sets,
    pushConstantRangeCount: 1,
    pPushConstantRanges: Vk.PushConstantRange.of({ stageFlags, size }),
  });
  return device.create('PipelineLayout', info);
}

function geometryState(request: Request) {
  const attributes = request.attributes.map((port) => ({ ...port, offset: port.location * ATTRIBUTE_BYTES }));
  const isTessellated = has(request, 'TessellationControl');
  return {
    pVertexInputState: Vk.VertexInputState.of({
      vertexBindingDescriptionCount: 1,
      pVertexBindingDescriptions: Vk.VertexBinding.of({ stride: VERTEX_BYTES }),
      vertexAttributeDescriptionCount: attributes.length,
      pVertexAttributeDescriptions: Vk.VertexAttribute.of(...attributes),
    }),
    pInputAssemblyState: Vk.InputAssemblyState.of({ topology: request.topology }),
    pTessellationState: isTessellated ? Vk.TessellationState.of({ patchControlPoints: PATCH_POINTS }) : null,
    pViewportState: Vk.ViewportState.of({
      viewportCount: 1,
      pViewports: Vk.Viewport.of({ ...SCREEN, maxDepth: 1 }),
      scissorCount: 1,
      pScissors: Vk.Rect2D.of(SCREEN),
    }),
    pRasterizationState: Vk.RasterizationState.of({ lineWidth: 1 }),
  };
}

function fragmentState(request: Request) {
  const blends = colourFormats(request).map(() => ({ colorWriteMask: ALL_CHANNELS }));
  return {
    pMultisampleState: Vk.MultisampleState.of({ rasterizationSamples: 1 }),
    pDepthStencilState: Vk.DepthStencilState.of({
      depthTestEnable: 1,
      depthWriteEnable: 1,
      depthCompareOp: COMPARE_LESS,
    }),
    pColorBlendState: Vk.ColorBlendState.of({
      attachmentCount: blends.length,
      pAttachments: Vk.ColorBlendAttachment.of(...blends),
    }),
  };
}

/** By location, with none left out. */
function colourFormats({ colours }: Request): number[] {
  const length = Math.max(0, ...colours.map(({ location }) => location + 1));
  return Array.from(
    { length },
    (_, at) => colours.find(({ location }) => location === at)?.format ?? Format.Rgba32Float,
  );
}

function createRenderPass(device: Device, request: Request): Handle {
  const colours = colourFormats(request);
  const formats = [...colours, ...Array(request.inputAttachments).fill(Format.Rgba32Float), Format.Depth32Float];
  const references = formats.map((_, attachment) => ({ attachment, layout: GENERAL_LAYOUT }));
  const info = Vk.RenderPassCreateInfo.of({
    attachmentCount: formats.length,
    pAttachments: Vk.AttachmentDescription.of(
      ...formats.map((format) => ({ format, samples: 1, initialLayout: GENERAL_LAYOUT, finalLayout: GENERAL_LAYOUT })),
    ),
    subpassCount: 1,
    pSubpasses: Vk.SubpassDescription.of({
      colorAttachmentCount: colours.length,
      pColorAttachments: Vk.AttachmentReference.of(...references.slice(0, colours.length)),
      inputAttachmentCount: request.inputAttachments,
      pInputAttachments: Vk.AttachmentReference.of(...references.slice(colours.length, -1)),
      pDepthStencilAttachment: Vk.AttachmentReference.of(...references.slice(-1)),
    }),
  });
  return device.create('RenderPass', info);
}
