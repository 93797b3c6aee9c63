/**
 * What Burnish and the process that hosts a driver say to each other, as lines of JSON. Requests go to the host's
 * standard input. Replies come on its error stream, behind a mark, so that they stay in order with what the driver prints.
 */

export const REPLY_MARK = '\u001eburnish ';

/** `VkShaderStageFlagBits`, in pipeline order, for the stages that have statistics. */
export const STAGE_BITS = {
  Vertex: 0x1,
  TessellationControl: 0x2,
  TessellationEvaluation: 0x4,
  Geometry: 0x8,
  TaskEXT: 0x40,
  MeshEXT: 0x80,
  Fragment: 0x10,
  GLCompute: 0x20,
} as const;

export type PipelineStage = keyof typeof STAGE_BITS;

/** Of every patch that is tessellated. */
export const PATCH_POINTS = 3;

/** The host's one argument. */
export interface Settings {
  /** A driver's own library. Without one, the system's Vulkan loader is asked. */
  readonly library?: string;
  /** A part of the name of the GPU to take, where there are several. */
  readonly deviceName?: string;
  /** Of CPU time, for one pipeline. */
  readonly seconds: number;
  readonly megabytes: number;
}

/** The first reply. */
export interface Identity {
  /** The GPU, the driver and its version, in the driver's words. */
  readonly description: string;
  /** Differs between builds that compile differently. */
  readonly cacheId: string;
  /** Whether a graphics stage can be compiled with no other. */
  readonly hasLibraries: boolean;
  /** Stages and SPIR-V capabilities that it is known not to take. */
  readonly lacks: readonly string[];
}

export interface Request {
  readonly stages: readonly StageCode[];
  readonly bindings: readonly Binding[];
  readonly attributes: readonly Port[];
  readonly colours: readonly Port[];
  readonly inputAttachments: number;
  /** A `VkPrimitiveTopology`. */
  readonly topology: number;
  readonly wantsAssembly: boolean;
}

export interface StageCode {
  readonly stage: PipelineStage;
  readonly entry: string;
  /** SPIR-V, in base 64. */
  readonly code: string;
}

export interface Binding {
  readonly set: number;
  readonly binding: number;
  /** A `VkDescriptorType`. */
  readonly type: number;
  readonly count: number;
}

/** A vertex attribute or a colour attachment. */
export interface Port {
  readonly location: number;
  /** A `VkFormat`. */
  readonly format: number;
}

/** One program of a pipeline. A driver may make several of a stage, or one of several stages. */
export interface Executable {
  readonly name: string;
  readonly stages: readonly PipelineStage[];
  readonly statistics: Readonly<Record<string, number>>;
  /** With `wantsAssembly`. */
  readonly listings?: readonly { readonly name: string; readonly text: string }[];
}

export interface Reply {
  readonly identity?: Identity;
  readonly executables?: readonly Executable[];
  /** What went wrong. The host ends after it. */
  readonly fault?: string;
  /** The host has kept so much memory that the next shader would be blamed for it. */
  readonly isSpent?: boolean;
}
