import { BurnishError } from '../ir/error.ts';
import { versionName } from '../ir/module.ts';

/** The environments as Khronos's tools name them, each with the newest SPIR-V that it takes. */
export const TARGET_ENVS = {
  'vulkan1.0': 0x10000,
  'vulkan1.1': 0x10300,
  'vulkan1.1spv1.4': 0x10400,
  'vulkan1.2': 0x10500,
  'vulkan1.3': 0x10600,
  'vulkan1.4': 0x10600,
  'spv1.0': 0x10000,
  'spv1.1': 0x10100,
  'spv1.2': 0x10200,
  'spv1.3': 0x10300,
  'spv1.4': 0x10400,
  'spv1.5': 0x10500,
  'spv1.6': 0x10600,
  'opengl4.0': 0x10000,
  'opengl4.1': 0x10000,
  'opengl4.2': 0x10000,
  'opengl4.3': 0x10000,
  'opengl4.5': 0x10000,
} as const;

export type TargetEnv = keyof typeof TARGET_ENVS;

/** Output keeps the version of its input and needs nothing new, so an input that fits gives an output that does. */
export function checkVersion(version: number, env: TargetEnv, file: string | undefined): void {
  const newest = TARGET_ENVS[env];
  if (version <= newest) return;
  const reason = `the shader is SPIR-V ${versionName(version)}, and ${env} takes at most ${versionName(newest)}`;
  throw new BurnishError(reason, undefined, file);
}
