/** Picks a GPU that gives statistics, and keeps track of the objects that are made on it. */
import type { Identity, Settings } from '../protocol.ts';
import { Features, STATISTICS } from './features.ts';
import * as Vk from './structures.ts';
import { type Dispatchable, type Handle, Vulkan } from './vulkan.ts';

const DISCRETE_GPU = 2;
const MOST_GPUS = 64;

type Kind = 'ShaderModule' | 'DescriptorSetLayout' | 'PipelineLayout' | 'RenderPass';

interface Gpu extends Vk.DeviceProperties {
  readonly handle: Dispatchable;
  readonly driverInfo: string;
  readonly extensions: readonly string[];
}

export class Device {
  readonly vulkan: Vulkan;
  readonly handle: Dispatchable;
  readonly identity: Identity;
  readonly maxPushConstantsSize: number;
  private readonly objects: [Kind | 'Pipeline', Handle][] = [];

  constructor({ library, deviceName }: Settings) {
    this.vulkan = new Vulkan(library);
    const gpu = choose(gpusOf(this.vulkan), deviceName);
    const features = new Features(this.vulkan, gpu.handle, (gpu.apiVersion >> 12) & 0x3ff, gpu.extensions);
    const info = Vk.DeviceCreateInfo.of({
      pNext: features.chain,
      queueCreateInfoCount: 1,
      pQueueCreateInfos: Vk.DeviceQueueCreateInfo.of({ queueCount: 1, pQueuePriorities: [1] }),
      enabledExtensionCount: features.extensions.length,
      ppEnabledExtensionNames: features.extensions,
    });
    const created = [0n];
    this.vulkan.call('CreateDevice', gpu.handle, info, null, created);
    [this.handle] = created;
    this.maxPushConstantsSize = gpu.maxPushConstantsSize;
    this.identity = {
      description: `${gpu.deviceName.trim()}, ${gpu.driverInfo || `driver ${gpu.driverVersion}`}`,
      cacheId: Buffer.from(gpu.pipelineCacheUUID).toString('hex'),
      hasLibraries: features.hasLibraries,
      lacks: features.lacks,
    };
  }

  create(kind: Kind, info: unknown): Handle {
    const created = new BigUint64Array(1);
    this.vulkan.call(`Create${kind}`, this.handle, info, null, created);
    this.objects.push([kind, created[0]]);
    return created[0];
  }

  /** This is where a driver compiles. */
  async createPipeline(kind: 'Graphics' | 'Compute', info: unknown): Promise<Handle> {
    const created = new BigUint64Array(1);
    await this.vulkan.callAside(`Create${kind}Pipelines`, this.handle, 0, 1, info, null, created);
    this.objects.push(['Pipeline', created[0]]);
    return created[0];
  }

  destroyObjects(): void {
    for (const [kind, object] of this.objects.splice(0).reverse())
      this.vulkan.call(`Destroy${kind}`, this.handle, object, null);
  }
}

function gpusOf(vulkan: Vulkan): Gpu[] {
  const [count, handles] = [Uint32Array.of(MOST_GPUS), new BigUint64Array(MOST_GPUS)];
  vulkan.call('EnumeratePhysicalDevices', vulkan.instance, count, handles);
  return Array.from(handles.subarray(0, count[0]), (handle) => {
    const driver = Vk.DriverProperties.buffer([{}]);
    const properties = Vk.PhysicalDeviceProperties.buffer([{ pNext: driver }]);
    vulkan.call('GetPhysicalDeviceProperties2', handle, properties);
    const extensions = vulkan.list(Vk.ExtensionProperties, 'EnumerateDeviceExtensionProperties', handle, null);
    return {
      ...Vk.PhysicalDeviceProperties.read(properties),
      handle,
      driverInfo: Vk.DriverProperties.read(driver).driverInfo,
      extensions: extensions.map(({ extensionName }) => extensionName),
    };
  });
}

function choose(gpus: readonly Gpu[], name = ''): Gpu {
  const namesOf = (some: readonly Gpu[]): string => some.map(({ deviceName }) => deviceName).join('; ');
  if (gpus.length === 0) throw new Error('no GPU was found');
  const named = gpus.filter(({ deviceName }) => deviceName.toLowerCase().includes(name.toLowerCase()));
  if (named.length === 0) throw new Error(`no GPU has '${name}' in its name: ${namesOf(gpus)}`);
  const able = named.filter(({ extensions }) => extensions.includes(STATISTICS));
  if (able.length === 0) throw new Error(`${namesOf(named)} gives no statistics: it lacks ${STATISTICS}`);
  return able.find(({ deviceType }) => deviceType === DISCRETE_GPU) ?? able[0];
}
