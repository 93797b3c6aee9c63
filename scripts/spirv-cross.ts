import { spawnSync } from 'node:child_process';
import { install } from './install.ts';

/** Sees to it that SPIRV-Cross is on this process's PATH, or throws. */
export function setup(): void {
  if (isOnPath()) return;
  install({ name: 'spirv-cross', programs: ['spirv-cross'], debianPackages: ['spirv-cross'] });
  if (!isOnPath())
    throw new Error('SPIRV-Cross is missing, and apt-get could not fetch it. Put it on PATH (the Vulkan SDK has it).');
}

function isOnPath(): boolean {
  return spawnSync('spirv-cross', ['--revision']).error === undefined;
}
