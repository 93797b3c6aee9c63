/** The GPUs whose drivers Debian packages together with a stand-in for the kernel, so that they run with no GPU. */

/** A driver's statistic by name, or a figure that is made of several. */
export type Reading = string | { readonly sumOf: readonly string[] };

export interface Gpu {
  readonly name: string;
  readonly title: string;
  /** As in `libvulkan_radeon.so`. */
  readonly driver: string;
  /** As in `libamdgpu_noop_drm_shim.so`. */
  readonly shims: readonly string[];
  /** Debian builds its driver only for this processor, so on another it is emulated. */
  readonly architecture?: 'arm64';
  /** The variable by which the shim takes a chip, and the chip to take unless another is named. */
  readonly chip?: readonly [variable: string, usual: string];
  readonly environment?: Readonly<Record<string, string>>;
  /** By the names that run files give them. */
  readonly metrics: Readonly<Record<string, Reading>>;
  /** It cuts a stage into executables that all run, and whose instructions add up. */
  readonly splitsStages?: boolean;
}

export const GPUS: readonly Gpu[] = [
  {
    name: 'radeon',
    title: 'AMD Radeon RX 6800 (RADV)',
    driver: 'radeon',
    shims: ['amdgpu'],
    chip: ['AMDGPU_GPU_ID', 'navi21'],
    // Code that culls triangles would be counted as the vertex shader's.
    environment: { RADV_DEBUG: 'nonggc' },
    metrics: {
      instructions: 'Instructions',
      // `VGPRs` is rounded up to what the occupancy allows.
      regs: 'Pre-Sched VGPRs',
      spills: 'Spilled VGPRs',
      scratch: 'Scratch size',
      waves: 'Subgroups per SIMD',
      cycles: 'Latency',
      bytes: 'Code size',
    },
  },
  {
    name: 'intel',
    title: 'Intel Skylake (ANV)',
    driver: 'intel',
    shims: ['i915'],
    metrics: {
      instructions: 'Instructions',
      regs: 'Max live registers',
      spills: 'Spills',
      scratch: 'Scratch Memory Size',
      width: 'Max dispatch width',
      cycles: 'Cycles',
      sends: 'SENDs',
      loops: 'Loops',
    },
  },
  {
    name: 'adreno',
    title: 'Qualcomm Adreno 630 (Turnip)',
    driver: 'freedreno',
    shims: ['freedreno'],
    chip: ['FD_GPU_ID', '630'],
    metrics: {
      // Its own total wraps at 65,536.
      instructions: { sumOf: Array.from({ length: 8 }, (_, category) => `cat${category} instructions`) },
      regs: 'Registers used',
      spills: 'STP Count',
      waves: 'Max Waves Per Core',
      nops: 'NOPs Count',
      preamble: 'Preamble Instruction Count',
      loops: 'Loops',
    },
  },
  {
    name: 'apple',
    title: 'Apple M1 (Honeykrisp)',
    driver: 'asahi',
    shims: ['asahi'],
    metrics: {
      instructions: 'Instructions',
      regs: 'GPRs',
      spills: 'Spills',
      scratch: 'Scratch',
      threads: 'Threads',
      bytes: 'Code size',
      preamble: 'Preamble instructions',
      loops: 'Loops',
    },
  },
  {
    name: 'nvidia',
    title: 'NVIDIA Ampere (NVK)',
    driver: 'nouveau',
    shims: ['nouveau'],
    chip: ['NOUVEAU_CHIPSET', '172'],
    metrics: {
      instructions: 'Instruction count',
      regs: 'Number of GPRs',
      spills: 'Spills to memory',
      scratch: 'SLM size',
      warps: 'Max warps/SM',
      cycles: 'Static cycle count',
    },
  },
  {
    name: 'v3d',
    title: 'Broadcom VideoCore VI (V3DV)',
    driver: 'broadcom',
    shims: ['primary-node', 'v3d'],
    architecture: 'arm64',
    chip: ['V3D_GPU_ID', '42'],
    // It gives most of its figures only in a line for shader-db, and none for a shader that it remembers.
    environment: { V3D_DEBUG: 'shaderdb', V3DV_ENABLE_PIPELINE_CACHE: 'off' },
    metrics: {
      instructions: 'Instruction Count',
      regs: 'max-temps',
      threads: 'Thread Count',
      spills: 'spills',
      uniforms: 'uniforms',
      'sfu-stalls': 'sfu-stalls',
      nops: 'nops',
      loops: 'loops',
    },
  },
  {
    name: 'mali',
    title: 'Arm Mali-G610 (PanVK)',
    driver: 'panfrost',
    shims: ['panfrost'],
    architecture: 'arm64',
    chip: ['PAN_GPU_ID', 'a867'],
    metrics: {
      instructions: 'Instructions',
      regs: 'Registers used',
      spills: 'Spills',
      threads: 'Threads',
      loops: 'Loops',
    },
    splitsStages: true,
  },
];
