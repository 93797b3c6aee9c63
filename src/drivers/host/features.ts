/** Turns on all that a device offers to shaders, except robust access, whose bounds checks would be counted. */
import koffi from 'koffi';
import type { Dispatchable, Vulkan } from './vulkan.ts';

export const STATISTICS = 'VK_KHR_pipeline_executable_properties';
const LIBRARIES = 'VK_EXT_graphics_pipeline_library';
const MESHES = 'VK_EXT_mesh_shader';
const RAY_QUERIES = 'VK_KHR_ray_query';

/** Each with the `sType` of its features, if it has any. */
const EXTENSIONS: ReadonlyMap<string, number | undefined> = new Map([
  [STATISTICS, 1000269000],
  ['VK_KHR_pipeline_library', undefined],
  [LIBRARIES, 1000320000],
  [MESHES, 1000328000],
  ['VK_KHR_deferred_host_operations', undefined],
  ['VK_KHR_acceleration_structure', 1000150013],
  [RAY_QUERIES, 1000348013],
  ['VK_KHR_cooperative_matrix', 1000506000],
  ['VK_KHR_compute_shader_derivatives', 1000201000],
  ['VK_KHR_fragment_shader_barycentric', 1000203000],
  ['VK_KHR_shader_clock', 1000181000],
  ['VK_KHR_workgroup_memory_explicit_layout', 1000336000],
  ['VK_EXT_fragment_shader_interlock', 1000251000],
  ['VK_EXT_shader_atomic_float', 1000260000],
]);

const [VULKAN_1_0, VULKAN_1_1, VULKAN_1_2, VULKAN_1_3] = [1000059000, 49, 51, 53];

/** Every structure of features is a header and then booleans, so one layout serves all. */
const HEADER = koffi.struct({ sType: 'uint32', pNext: 'void *' });
const MOST_FEATURES = 64;

/** Places among the booleans. */
const [ROBUST_ACCESS, GEOMETRY, TESSELLATION] = [0, 4, 5];
const [TASK, MESH] = [0, 1];

export class Features {
  readonly extensions: readonly string[];
  /** The `pNext` of a `VkDeviceCreateInfo`. */
  readonly chain: unknown;
  private readonly booleans = new Map<number | undefined, Uint32Array>();

  constructor(vulkan: Vulkan, gpu: Dispatchable, minorVersion: number, offered: readonly string[]) {
    this.extensions = offered.filter((name) => EXTENSIONS.has(name));
    const sTypes = [
      ...this.extensions.flatMap((name) => EXTENSIONS.get(name) ?? []),
      ...(minorVersion >= 3 ? [VULKAN_1_3] : []),
      ...(minorVersion >= 2 ? [VULKAN_1_2, VULKAN_1_1] : []),
      VULKAN_1_0,
    ];
    this.chain = sTypes.reduce<unknown>((pNext, sType) => this.link(sType, pNext), null);
    vulkan.call('GetPhysicalDeviceFeatures2', gpu, this.chain);
    for (const sType of [VULKAN_1_0, VULKAN_1_3]) this.booleans.get(sType)?.fill(0, ROBUST_ACCESS, ROBUST_ACCESS + 1);
    // The rest depend on extensions that are not asked for, or add code that counts primitives.
    this.booleans.get(EXTENSIONS.get(MESHES))?.fill(0, MESH + 1);
  }

  get hasLibraries(): boolean {
    return this.has(EXTENSIONS.get(LIBRARIES), 0);
  }

  /** Of the capabilities, only those on which drivers do not refuse but crash. */
  get lacks(): string[] {
    const has = {
      TessellationControl: this.has(VULKAN_1_0, TESSELLATION),
      TessellationEvaluation: this.has(VULKAN_1_0, TESSELLATION),
      Geometry: this.has(VULKAN_1_0, GEOMETRY),
      TaskEXT: this.has(EXTENSIONS.get(MESHES), TASK),
      MeshEXT: this.has(EXTENSIONS.get(MESHES), MESH),
      RayQueryKHR: this.has(EXTENSIONS.get(RAY_QUERIES), 0),
      // Such a shader takes no pipeline layout.
      DescriptorHeapEXT: false,
    };
    return Object.entries(has).flatMap(([name, isThere]) => (isThere ? [] : name));
  }

  private has(sType: number | undefined, place: number): boolean {
    return Boolean(this.booleans.get(sType)?.[place]);
  }

  private link(sType: number, pNext: unknown): Buffer {
    const memory = Buffer.alloc(koffi.sizeof(HEADER) + MOST_FEATURES * Uint32Array.BYTES_PER_ELEMENT);
    koffi.encode(memory, HEADER, { sType, pNext });
    this.booleans.set(sType, new Uint32Array(memory.buffer, koffi.sizeof(HEADER)));
    return memory;
  }
}
