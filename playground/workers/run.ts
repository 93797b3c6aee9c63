import type { Shader } from '../../src/index.ts';
import type { OutputFormat } from '../session/languages.ts';
import type { Settings } from '../session/session.ts';

/** A run of the optimizer, with enough to verify it in another worker. */
export interface Run {
  /** SPIR-V, if the source is Vulkan's GLSL. */
  readonly input: Shader;
  /** The library tells WGSL with no entry point by its name alone. */
  readonly file: string;
  readonly settings: Settings<OutputFormat>;
  readonly output: Shader;
}
