/** Dawn, Chrome's WebGPU, as the independent judge of WGSL. */
import { expect } from 'vitest';
import { create, globals } from 'webgpu';

const { GPUBufferUsage, GPUMapMode } = globals as typeof globalThis;

/** Dawn aborts the process if one of these is collected. */
const instances: unknown[] = [];
const devices = new Map<string, Promise<GPUDevice>>();

/** The null backend checks everything and needs no driver, but computes nothing. */
function deviceOn(backend: 'null' | 'driver', isExperimental = false): Promise<GPUDevice> {
  const key = `${backend} ${isExperimental}`;
  const open = async () => {
    const gpu = create([
      ...(backend === 'null' ? ['backend=null'] : []),
      ...(isExperimental ? ['enable-dawn-features=allow_unsafe_apis'] : []),
    ]);
    const adapter = await gpu.requestAdapter();
    if (adapter === null) throw new Error('Dawn found no driver: install micromamba, or set VK_ICD_FILENAMES');
    instances.push(gpu, adapter);
    return adapter.requestDevice({ requiredFeatures: [...adapter.features] as GPUFeatureName[] });
  };
  if (!devices.has(key)) devices.set(key, open());
  return devices.get(key) as Promise<GPUDevice>;
}

/** An open device keeps the process alive. */
export async function closeDawn() {
  for (const device of devices.values()) (await device).destroy();
  devices.clear();
}

/** What Dawn finds wrong with a shader when it makes a module of it, each as `line:column: message`. */
export async function dawnErrors(code: string, { isExperimental = false } = {}): Promise<string[]> {
  const device = await deviceOn('null', isExperimental);
  device.pushErrorScope('validation');
  const { messages } = await device.createShaderModule({ code }).getCompilationInfo();
  await device.popErrorScope();
  return messages.filter(({ type }) => type === 'error').map((m) => `${m.lineNum}:${m.linePos}: ${m.message}`);
}

export async function expectValidWgsl(code: string) {
  expect(await dawnErrors(code), code).toEqual([]);
}

export interface DawnDispatch {
  readonly entry?: string;
  /** By name, or by `@id` where there is one. */
  readonly constants?: Record<string, number>;
}

/** Runs one workgroup on buffers that are bound in order in group 0, and gives their words afterwards. */
export async function dawnDispatch(
  code: string,
  buffers: readonly ArrayLike<number>[],
  { entry, constants = {} }: DawnDispatch = {},
): Promise<number[][]> {
  const device = await deviceOn('driver');
  device.pushErrorScope('validation');
  const compute = { module: device.createShaderModule({ code }), constants, ...(entry && { entryPoint: entry }) };
  const pipeline = device.createComputePipeline({ layout: 'auto', compute });
  const { STORAGE, UNIFORM, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
  const pairs = buffers.map((words) => {
    const size = 4 * words.length;
    const buffer = device.createBuffer({ size, usage: STORAGE | UNIFORM | COPY_SRC | COPY_DST });
    device.queue.writeBuffer(buffer, 0, Uint32Array.from(words));
    return { buffer, result: device.createBuffer({ size, usage: MAP_READ | COPY_DST }) };
  });
  const entries = pairs.map(({ buffer }, binding) => ({ binding, resource: { buffer } }));

  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
  pass.dispatchWorkgroups(1);
  pass.end();
  for (const { buffer, result } of pairs) encoder.copyBufferToBuffer(buffer, 0, result, 0, buffer.size);
  device.queue.submit([encoder.finish()]);
  const error = await device.popErrorScope();
  if (error !== null) throw new Error(`Dawn: ${error.message}\n${code}`);

  await Promise.all(pairs.map(({ result }) => result.mapAsync(GPUMapMode.READ)));
  return pairs.map(({ result }) => [...new Uint32Array(result.getMappedRange())]);
}
