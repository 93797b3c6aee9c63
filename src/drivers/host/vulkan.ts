/** Vulkan's commands, by way of the system's loader or of one driver's own library. */
import { promisify } from 'node:util';
import koffi from 'koffi';
import * as Vk from './structures.ts';

/** A `VkInstance`, `VkPhysicalDevice` or `VkDevice`. */
export type Dispatchable = bigint;
/** Any other object. */
export type Handle = bigint;

const CREATE = 'int (void *, void *, void *, void *)';
const CREATE_PIPELINES = 'int (void *, uint64, uint32, void *, void *, void *)';
const DESTROY = 'void (void *, uint64, void *)';
const LIST = 'int (void *, void *, void *, void *)';

const SIGNATURES = {
  EnumerateInstanceExtensionProperties: 'int (void *, void *, void *)',
  CreateInstance: 'int (void *, void *, _Out_ void **)',
  CreateDebugUtilsMessengerEXT: CREATE,
  EnumeratePhysicalDevices: 'int (void *, void *, void *)',
  EnumerateDeviceExtensionProperties: LIST,
  GetPhysicalDeviceProperties2: 'void (void *, void *)',
  GetPhysicalDeviceFeatures2: 'void (void *, void *)',
  CreateDevice: 'int (void *, void *, void *, _Out_ void **)',
  CreateShaderModule: CREATE,
  CreateDescriptorSetLayout: CREATE,
  CreatePipelineLayout: CREATE,
  CreateRenderPass: CREATE,
  CreateGraphicsPipelines: CREATE_PIPELINES,
  CreateComputePipelines: CREATE_PIPELINES,
  DestroyShaderModule: DESTROY,
  DestroyDescriptorSetLayout: DESTROY,
  DestroyPipelineLayout: DESTROY,
  DestroyRenderPass: DESTROY,
  DestroyPipeline: DESTROY,
  GetPipelineExecutablePropertiesKHR: LIST,
  GetPipelineExecutableStatisticsKHR: LIST,
  GetPipelineExecutableInternalRepresentationsKHR: LIST,
};

type Command = keyof typeof SIGNATURES;
type Native = ReturnType<ReturnType<typeof koffi.load>['func']>;

const LOADERS: Partial<Record<NodeJS.Platform, string>> = { win32: 'vulkan-1.dll', darwin: 'libvulkan.1.dylib' };
/** Of the interface between a loader and a driver: from this on, a driver takes any version of Vulkan. */
const LOADER_INTERFACE = 5;
const VULKAN_1_3 = (1 << 22) | (3 << 12);
const DEBUG_UTILS = 'VK_EXT_debug_utils';
const WARNINGS_AND_ERRORS = 0x1100;
const ALL_MESSAGE_TYPES = 0x7;

const RESULTS: Readonly<Record<number, string>> = {
  [-1]: 'out of host memory',
  [-2]: 'out of device memory',
  [-3]: 'initialization failed',
  [-4]: 'device lost',
  [-7]: 'extension not present',
  [-8]: 'feature not present',
  [-9]: 'no compatible driver',
  [-13]: 'unknown error',
};

export class Vulkan {
  readonly instance: Dispatchable;
  private readonly lookUp: Native;
  private readonly commands = new Map<Command, Native>();

  constructor(driverLibrary: string | undefined) {
    this.lookUp = driverLibrary === undefined ? entryOfLoader() : entryOfDriver(driverLibrary);
    const offered = this.list(Vk.ExtensionProperties, 'EnumerateInstanceExtensionProperties', null);
    const extensions = offered.map(({ extensionName }) => extensionName).filter((name) => name === DEBUG_UTILS);
    const info = Vk.InstanceCreateInfo.of({
      pApplicationInfo: Vk.ApplicationInfo.of({ apiVersion: VULKAN_1_3 }),
      enabledExtensionCount: extensions.length,
      ppEnabledExtensionNames: extensions,
    });
    const created = [0n];
    this.call('CreateInstance', info, null, created);
    [this.instance] = created;
    if (extensions.length > 0) this.printComplaints();
  }

  /** Throws if the result is an error. */
  call(command: Command, ...args: unknown[]): void {
    check(command, this.native(command)(...args));
  }

  /** On another thread, which leaves this one free to watch it. */
  async callAside(command: Command, ...args: unknown[]): Promise<void> {
    check(command, (await promisify(this.native(command).async)(...args)) as number);
  }

  /** For a command that ends in a count and an array: asks for the one, and then for the other. */
  list<Read>(structure: Vk.Output<Read>, command: Command, ...args: unknown[]): Read[] {
    const count = new Uint32Array(1);
    this.call(command, ...args, count, null);
    if (count[0] === 0) return [];
    const memory = structure.buffer(Array.from({ length: count[0] }, () => ({})));
    this.call(command, ...args, count, memory);
    return Array.from({ length: count[0] }, (_, index) => structure.read(memory, index));
  }

  private native(command: Command): Native {
    if (!this.commands.has(command)) {
      const address = this.lookUp(this.instance ?? null, `vk${command}`);
      if (!address) throw new Error(`the driver has no vk${command}`);
      this.commands.set(command, koffi.decode(address, koffi.proto(SIGNATURES[command])));
    }
    return this.commands.get(command) as Native;
  }

  /** Mesa says what is wrong with a shader only this way. */
  private printComplaints(): void {
    const print = (_severity: number, _type: number, data: unknown): number => {
      process.stderr.write(`${Vk.MessengerCallbackData.read(data).pMessage}\n`);
      return 0;
    };
    const info = Vk.MessengerCreateInfo.of({
      messageSeverity: WARNINGS_AND_ERRORS,
      messageType: ALL_MESSAGE_TYPES,
      pfnUserCallback: koffi.register(print, koffi.pointer(koffi.proto('uint32 (uint32, uint32, void *, void *)'))),
    });
    this.call('CreateDebugUtilsMessengerEXT', this.instance, info, null, new BigUint64Array(1));
  }
}

function entryOfLoader(): Native {
  const name = LOADERS[process.platform] ?? 'libvulkan.so.1';
  return load(name, "Vulkan's loader").func('void *vkGetInstanceProcAddr(void *, const char *)');
}

function entryOfDriver(path: string): Native {
  const library = load(path, 'the driver');
  library.func('int vk_icdNegotiateLoaderICDInterfaceVersion(void *)')(Uint32Array.of(LOADER_INTERFACE));
  return library.func('void *vk_icdGetInstanceProcAddr(void *, const char *)');
}

function load(path: string, what: string): ReturnType<typeof koffi.load> {
  try {
    return koffi.load(path);
  } catch (error) {
    throw new Error(
      `cannot load ${what}, ${path}: ${(error as Error).message.replace(/^Failed to load shared library: /, '')}`,
    );
  }
}

function check(command: Command, result: number | undefined): void {
  if (result !== undefined && result < 0) throw new Error(`vk${command} failed: ${RESULTS[result] ?? result}`);
}
