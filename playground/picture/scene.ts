/** All that it takes to draw a fragment shader and its optimized form over the whole picture, as plain data. */

/** In pixels, both ways. WebGPU copies rows of a multiple of 256 bytes. */
export const SIZE = 256;

export type Scalar = 'f32' | 'f16' | 'i32' | 'u32';

/** A scalar, vector or matrix that needs a value. */
export interface Uniform {
  readonly name: string;
  readonly scalar: Scalar;
  readonly rows: number;
  readonly columns: number;
}

/** A uniform in a buffer. The strides and the offset are in bytes. */
export interface Field extends Uniform {
  readonly offset: number;
  readonly rowStride: number;
  readonly columnStride: number;
}

export interface TextureResource {
  readonly kind: 'texture';
  readonly format: GPUTextureFormat;
  readonly view: GPUTextureViewDimension;
}

export interface Binding {
  readonly name: string;
  readonly group: number;
  readonly layout: Omit<GPUBindGroupLayoutEntry, 'visibility'>;
  readonly resource:
    | TextureResource
    | { readonly kind: 'buffer'; readonly size: number; readonly fields: readonly Field[] }
    | { readonly kind: 'sampler'; readonly descriptor: GPUSamplerDescriptor };
}

export interface WebGpuSetup {
  readonly api: 'WebGPU';
  readonly vertex: string;
  readonly entryPoint: string;
  readonly constants: Record<string, number>;
  readonly bindings: readonly Binding[];
  /** The output that is shown. */
  readonly target: { readonly location: number; readonly format: GPUTextureFormat; readonly channels: number };
}

/** WebGL itself says what uniforms there are. */
export interface WebGlSetup {
  readonly api: 'WebGL' | 'WebGL 2';
  readonly vertex: string;
}

export interface Scene {
  readonly shaders: Readonly<Record<Side, string>>;
  readonly setup: WebGpuSetup | WebGlSetup;
  /** Then it may never end. */
  readonly hasLoops: boolean;
}

export type Side = 'input' | 'output';

/** RGBA, from the top row down. */
export type Pixels = Uint8ClampedArray<ArrayBuffer>;

/** A GPU that is set up for one scene. What it throws is a sentence for the user. */
export interface Painter {
  readonly uniforms: readonly Uniform[];
  paint(side: Side, time: number): Promise<Pixels>;
  close(): void;
}

export const LOST = 'The GPU gave up on the picture, as it does when a shader runs too long.';

export function refusal(side: Side, log: string): Error {
  return new Error(`The browser cannot draw the ${side}: ${log.trim().split('\n')[0]}`);
}
