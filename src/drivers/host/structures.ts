/** The structures of Vulkan that compiling a pipeline takes, member for member as in `vulkan_core.h`. */
import koffi, { type TypeObject } from 'koffi';

type Members = Record<string, string | TypeObject>;
type Values<Of> = { readonly [Name in keyof Of]?: unknown };

const U32 = 'uint32';
const F32 = 'float';
const POINTER = 'void *';
const HANDLE = 'uint64';
const TEXT = koffi.array('char', 256, 'String');

/** A member that is given no value is zero. */
class Structure<Of extends Members, Read = never> {
  readonly type: TypeObject;
  private readonly pointer: TypeObject;
  private readonly sType: number | undefined;

  /** With an `sType`, that and `pNext` come before the members. */
  constructor(sType: number | undefined, members: Of) {
    this.sType = sType;
    this.type = koffi.struct(sType === undefined ? members : { sType: U32, pNext: POINTER, ...members });
    this.pointer = koffi.pointer(this.type);
  }

  value(values: Values<Of & { pNext: never }>): object {
    return { sType: this.sType, ...values };
  }

  /** A pointer to an array of them, for as long as a call lasts. */
  of(...all: readonly Values<Of & { pNext: never }>[]): unknown {
    const array = all.map((values) => this.value(values));
    return array.length === 0 ? null : koffi.as(array, this.pointer);
  }

  /** Memory for a driver to fill. Pointers among `all` must outlive the call. */
  buffer(all: readonly Values<Of & { pNext: never }>[]): Buffer {
    const size = koffi.sizeof(this.type);
    const memory = Buffer.alloc(size * all.length);
    for (const [index, values] of all.entries()) koffi.encode(memory, index * size, this.type, this.value(values));
    return memory;
  }

  read(memory: unknown, index = 0): Read {
    return koffi.decode(memory, index * koffi.sizeof(this.type), this.type);
  }
}

function input<Of extends Members>(sType: number | undefined, members: Of): Structure<Of> {
  return new Structure(sType, members);
}

/** One that a driver fills. `Read` has the members that Burnish looks at. */
export type Output<Read> = Structure<Members, Read>;

function output<Read>(sType: number | undefined, members: Members): Output<Read> {
  return new Structure(sType, members);
}

function all<Name extends string>(type: string, ...names: Name[]): Record<Name, string> {
  return Object.fromEntries(names.map((name) => [name, type])) as Record<Name, string>;
}

/** Members that Burnish leaves at zero, or does not read. */
function words(count: number): TypeObject {
  return koffi.array(U32, count);
}

const LAYERS_AND_EXTENSIONS = {
  enabledLayerCount: U32,
  ppEnabledLayerNames: POINTER,
  enabledExtensionCount: U32,
  ppEnabledExtensionNames: 'const char **',
};

export const ApplicationInfo = input(0, {
  pApplicationName: 'str',
  applicationVersion: U32,
  pEngineName: 'str',
  ...all(U32, 'engineVersion', 'apiVersion'),
});
export const InstanceCreateInfo = input(1, { flags: U32, pApplicationInfo: POINTER, ...LAYERS_AND_EXTENSIONS });
export const ExtensionProperties = output<{ extensionName: string }>(undefined, {
  extensionName: TEXT,
  specVersion: U32,
});
export const MessengerCreateInfo = input(1000128004, {
  ...all(U32, 'flags', 'messageSeverity', 'messageType'),
  ...all(POINTER, 'pfnUserCallback', 'pUserData'),
});
/** Only its start. */
export const MessengerCallbackData = output<{ pMessage: string }>(1000128003, {
  flags: U32,
  pMessageIdName: POINTER,
  messageIdNumber: U32,
  pMessage: 'str',
});

export interface DeviceProperties {
  readonly apiVersion: number;
  readonly driverVersion: number;
  readonly deviceType: number;
  readonly deviceName: string;
  readonly pipelineCacheUUID: Uint8Array;
  readonly maxPushConstantsSize: number;
}

export const PhysicalDeviceProperties = output<DeviceProperties>(1000059001, {
  ...all(U32, 'apiVersion', 'driverVersion', 'vendorID', 'deviceID', 'deviceType'),
  deviceName: TEXT,
  pipelineCacheUUID: koffi.array('uint8', 16),
  paddingAndEarlierLimits: words(9),
  maxPushConstantsSize: U32,
  laterLimits: words(123),
});
export const DriverProperties = output<{ driverInfo: string }>(1000196000, {
  driverID: U32,
  driverName: TEXT,
  driverInfo: TEXT,
  conformanceVersion: U32,
});
export const DeviceQueueCreateInfo = input(2, {
  ...all(U32, 'flags', 'queueFamilyIndex', 'queueCount'),
  pQueuePriorities: 'const float *',
});
export const DeviceCreateInfo = input(3, {
  ...all(U32, 'flags', 'queueCreateInfoCount'),
  pQueueCreateInfos: POINTER,
  ...LAYERS_AND_EXTENSIONS,
  pEnabledFeatures: POINTER,
});

export const ShaderModuleCreateInfo = input(16, { flags: U32, codeSize: 'size_t', pCode: POINTER });
export const ShaderStage = input(18, {
  ...all(U32, 'flags', 'stage'),
  module: HANDLE,
  pName: 'str',
  pSpecializationInfo: POINTER,
});

export const SetLayoutBinding = input(undefined, {
  ...all(U32, 'binding', 'descriptorType', 'descriptorCount', 'stageFlags'),
  pImmutableSamplers: POINTER,
});
export const SetLayoutCreateInfo = input(32, { ...all(U32, 'flags', 'bindingCount'), pBindings: POINTER });
export const PushConstantRange = input(undefined, all(U32, 'stageFlags', 'offset', 'size'));
export const PipelineLayoutCreateInfo = input(30, {
  ...all(U32, 'flags', 'setLayoutCount'),
  pSetLayouts: 'const uint64 *',
  pushConstantRangeCount: U32,
  pPushConstantRanges: POINTER,
});

export const AttachmentDescription = input(undefined, {
  ...all(U32, 'flags', 'format', 'samples'),
  loadAndStoreOps: words(4),
  ...all(U32, 'initialLayout', 'finalLayout'),
});
export const AttachmentReference = input(undefined, all(U32, 'attachment', 'layout'));
export const SubpassDescription = input(undefined, {
  ...all(U32, 'flags', 'pipelineBindPoint', 'inputAttachmentCount'),
  pInputAttachments: POINTER,
  colorAttachmentCount: U32,
  ...all(POINTER, 'pColorAttachments', 'pResolveAttachments', 'pDepthStencilAttachment'),
  preserveAttachmentCount: U32,
  pPreserveAttachments: POINTER,
});
export const RenderPassCreateInfo = input(38, {
  ...all(U32, 'flags', 'attachmentCount'),
  pAttachments: POINTER,
  subpassCount: U32,
  pSubpasses: POINTER,
  dependencyCount: U32,
  pDependencies: POINTER,
});

export const VertexBinding = input(undefined, all(U32, 'binding', 'stride', 'inputRate'));
export const VertexAttribute = input(undefined, all(U32, 'location', 'binding', 'format', 'offset'));
export const VertexInputState = input(19, {
  ...all(U32, 'flags', 'vertexBindingDescriptionCount'),
  pVertexBindingDescriptions: POINTER,
  vertexAttributeDescriptionCount: U32,
  pVertexAttributeDescriptions: POINTER,
});
export const InputAssemblyState = input(20, all(U32, 'flags', 'topology', 'primitiveRestartEnable'));
export const TessellationState = input(21, all(U32, 'flags', 'patchControlPoints'));
export const Viewport = input(undefined, all(F32, 'x', 'y', 'width', 'height', 'minDepth', 'maxDepth'));
export const Rect2D = input(undefined, all(U32, 'x', 'y', 'width', 'height'));
export const ViewportState = input(22, {
  ...all(U32, 'flags', 'viewportCount'),
  pViewports: POINTER,
  scissorCount: U32,
  pScissors: POINTER,
});
export const RasterizationState = input(23, { flags: U32, modesAndDepthBias: words(9), lineWidth: F32 });
export const MultisampleState = input(24, {
  ...all(U32, 'flags', 'rasterizationSamples', 'sampleShadingEnable'),
  minSampleShading: F32,
  pSampleMask: POINTER,
  ...all(U32, 'alphaToCoverageEnable', 'alphaToOneEnable'),
});
export const DepthStencilState = input(25, {
  ...all(U32, 'flags', 'depthTestEnable', 'depthWriteEnable', 'depthCompareOp'),
  boundsAndStencil: words(18),
});
export const ColorBlendAttachment = input(undefined, { blending: words(7), colorWriteMask: U32 });
export const ColorBlendState = input(26, {
  ...all(U32, 'flags', 'logicOpEnable', 'logicOp', 'attachmentCount'),
  pAttachments: POINTER,
  blendConstants: words(4),
});
export const PipelineLibraryCreateInfo = input(1000320002, { flags: U32 });
export const GraphicsPipelineCreateInfo = input(28, {
  ...all(U32, 'flags', 'stageCount'),
  ...all(POINTER, 'pStages', 'pVertexInputState', 'pInputAssemblyState', 'pTessellationState', 'pViewportState'),
  ...all(POINTER, 'pRasterizationState', 'pMultisampleState', 'pDepthStencilState', 'pColorBlendState'),
  pDynamicState: POINTER,
  ...all(HANDLE, 'layout', 'renderPass'),
  subpass: U32,
  basePipelineHandle: HANDLE,
  basePipelineIndex: U32,
});
export const ComputePipelineCreateInfo = input(29, {
  flags: U32,
  stage: ShaderStage.type,
  ...all(HANDLE, 'layout', 'basePipelineHandle'),
  basePipelineIndex: U32,
});

export const PipelineInfo = input(1000269001, { pipeline: HANDLE });
export const ExecutableProperties = output<{ stages: number; name: string }>(1000269002, {
  stages: U32,
  name: TEXT,
  description: TEXT,
  subgroupSize: U32,
});
export const ExecutableInfo = input(1000269003, { pipeline: HANDLE, executableIndex: U32 });
/** `value` is a union, given as its bits. */
export const ExecutableStatistic = output<{ name: string; format: number; value: number | bigint }>(1000269004, {
  name: TEXT,
  description: TEXT,
  format: U32,
  value: 'uint64',
});
export const InternalRepresentation = output<{ name: string; isText: number; dataSize: number }>(1000269005, {
  name: TEXT,
  description: TEXT,
  isText: U32,
  dataSize: 'size_t',
  pData: POINTER,
});
