import { bufferOf, depthsOf, textureOf } from './made-up.ts';
import {
  type Binding,
  LOST,
  type Painter,
  type Pixels,
  refusal,
  type Scene,
  SIZE,
  type Side,
  type TextureResource,
  type Uniform,
  type WebGpuSetup,
} from './scene.ts';

/** As many as a cube has. */
const LAYERS = 6;

export async function openWebGpu(shaders: Scene['shaders'], setup: WebGpuSetup): Promise<Painter> {
  const adapter = await navigator.gpu?.requestAdapter();
  if (!adapter) throw new Error('This browser has no WebGPU here, so it cannot draw WGSL.');
  const device = await adapter.requestDevice({ requiredFeatures: [...adapter.features] as GPUFeatureName[] });
  return new WebGpuPainter(device, shaders, setup);
}

interface Group {
  readonly bindings: readonly Binding[];
  readonly layout: GPUBindGroupLayout;
}

class WebGpuPainter implements Painter {
  readonly uniforms: readonly Uniform[];
  private readonly device: GPUDevice;
  private readonly shaders: Scene['shaders'];
  private readonly setup: WebGpuSetup;
  private readonly pipelines: Partial<Record<Side, GPURenderPipeline>> = {};
  private readonly images = new Map<Binding, GPUTextureView>();
  private groups: readonly Group[] | undefined;
  /** What one draw made. */
  private readonly spent: (GPUBuffer | GPUTexture)[] = [];

  constructor(device: GPUDevice, shaders: Scene['shaders'], setup: WebGpuSetup) {
    this.device = device;
    this.shaders = shaders;
    this.setup = setup;
    this.uniforms = setup.bindings.flatMap(({ resource }) => (resource.kind === 'buffer' ? resource.fields : []));
  }

  async paint(side: Side, time: number): Promise<Pixels> {
    const { device } = this;
    device.pushErrorScope('validation');
    this.groups ??= this.makeGroups();
    this.pipelines[side] ??= this.makePipeline(side, this.groups);
    const result = this.draw(this.pipelines[side], this.groups, time);
    const error = await device.popErrorScope();
    if (error !== null) throw refusal(side, error.message);
    await result.mapAsync(GPUMapMode.READ).catch((cause) => Promise.reject(new Error(LOST, { cause })));
    const pixels = withFourChannels(new Uint8Array(result.getMappedRange()), this.setup.target.channels);
    for (const resource of this.spent.splice(0)) resource.destroy();
    return pixels;
  }

  close(): void {
    this.device.destroy();
  }

  private makeGroups(): Group[] {
    const count = Math.max(0, ...this.setup.bindings.map(({ group }) => group + 1));
    if (count > this.device.limits.maxBindGroups) throw refusal('input', `it has no group ${count - 1}`);
    return Array.from({ length: count }, (_, index) => {
      const bindings = this.setup.bindings.filter(({ group }) => group === index);
      const entries = bindings.map(({ layout }) => ({ ...layout, visibility: GPUShaderStage.FRAGMENT }));
      return { bindings, layout: this.device.createBindGroupLayout({ entries }) };
    });
  }

  private makePipeline(side: Side, groups: readonly Group[]): GPURenderPipeline {
    const { device } = this;
    const { vertex, entryPoint, constants, target } = this.setup;
    return device.createRenderPipeline({
      layout: device.createPipelineLayout({ bindGroupLayouts: groups.map(({ layout }) => layout) }),
      vertex: { module: device.createShaderModule({ code: vertex }) },
      fragment: {
        module: device.createShaderModule({ code: this.shaders[side] }),
        entryPoint,
        constants,
        targets: this.atTarget({ format: target.format }),
      },
      // A shader may write depth only if there is some.
      depthStencil: { format: 'depth16unorm', depthWriteEnabled: false },
    });
  }

  /** Gives the buffer that the picture will be in. */
  private draw(pipeline: GPURenderPipeline, groups: readonly Group[], time: number): GPUBuffer {
    const { device } = this;
    const { format, channels } = this.setup.target;
    const size = [SIZE, SIZE];
    const usage = GPUTextureUsage.RENDER_ATTACHMENT;
    const texture = this.forOneDraw(device.createTexture({ size, format, usage: usage | GPUTextureUsage.COPY_SRC }));
    const depth = this.forOneDraw(device.createTexture({ size, format: 'depth16unorm', usage }));
    const buffer = this.forOneDraw(
      device.createBuffer({ size: SIZE * SIZE * channels, usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ }),
    );
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginRenderPass({
      colorAttachments: this.atTarget({ view: texture.createView(), loadOp: 'clear', storeOp: 'store' } as const),
      depthStencilAttachment: { view: depth.createView(), depthReadOnly: true },
    });
    pass.setPipeline(pipeline);
    for (const [index, { bindings, layout }] of groups.entries()) {
      const entries = bindings.map((it) => ({ binding: it.layout.binding, resource: this.resourceFor(it, time) }));
      pass.setBindGroup(index, device.createBindGroup({ layout, entries }));
    }
    pass.draw(3);
    pass.end();
    encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow: SIZE * channels }, size);
    device.queue.submit([encoder.finish()]);
    return buffer;
  }

  /** What the shader can write is made anew for each draw. */
  private resourceFor(binding: Binding, time: number): GPUBindingResource {
    const { device } = this;
    const { resource, layout } = binding;
    if (resource.kind === 'sampler') return device.createSampler(resource.descriptor);
    if (resource.kind === 'buffer') {
      const usage = GPUBufferUsage.UNIFORM | GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST;
      const buffer = this.forOneDraw(device.createBuffer({ size: resource.size, usage }));
      device.queue.writeBuffer(buffer, 0, bufferOf(resource.size, resource.fields, time));
      return { buffer };
    }
    const dimension = resource.view;
    if (layout.storageTexture !== undefined)
      return this.forOneDraw(this.makeTexture(resource, GPUTextureUsage.STORAGE_BINDING)).createView({ dimension });
    if (!this.images.has(binding))
      this.images.set(binding, this.makeImage(binding, resource).createView({ dimension }));
    return this.images.get(binding) as GPUTextureView;
  }

  /** A multisampled one cannot be uploaded to, and stays black. */
  private makeImage({ name, layout }: Binding, resource: TextureResource): GPUTexture {
    const { TEXTURE_BINDING, RENDER_ATTACHMENT, COPY_DST } = GPUTextureUsage;
    if (layout.texture?.multisampled) return this.makeTexture(resource, TEXTURE_BINDING | RENDER_ATTACHMENT, 4);
    const texture = this.makeTexture(resource, TEXTURE_BINDING | COPY_DST);
    const { width, height, depthOrArrayLayers: layers } = texture;
    const texels = resource.format === 'depth16unorm' ? depthsOf(name, layers) : textureOf(name, layers);
    const shape = { bytesPerRow: texels.byteLength / layers / SIZE, rowsPerImage: SIZE };
    this.device.queue.writeTexture({ texture }, texels, shape, [width, height, layers]);
    return texture;
  }

  private makeTexture({ format, view }: TextureResource, usage: number, sampleCount = 1): GPUTexture {
    const size = view === '1d' ? [SIZE] : [SIZE, SIZE, view === '2d' ? 1 : LAYERS];
    const dimension = view === '1d' || view === '3d' ? view : '2d';
    return this.device.createTexture({ size, format, usage, dimension, sampleCount });
  }

  private atTarget<T>(item: T): (T | null)[] {
    return [...new Array<null>(this.setup.target.location).fill(null), item];
  }

  private forOneDraw<Resource extends GPUBuffer | GPUTexture>(resource: Resource): Resource {
    this.spent.push(resource);
    return resource;
  }
}

function withFourChannels(bytes: Uint8Array, channels: number): Pixels {
  if (channels === 4) return new Uint8ClampedArray(bytes);
  return new Uint8ClampedArray(4 * SIZE * SIZE).map((_, at) =>
    at % 4 < channels ? bytes[(at >> 2) * channels + (at % 4)] : 0,
  );
}
