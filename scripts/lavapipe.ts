/** Installs Mesa's software Vulkan driver, on which the tests run WGSL in Dawn. Debian's is too old for Dawn. */
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const PREFIX = fileURLToPath(new URL('../.tools/lavapipe', import.meta.url));
const DRIVERS = join(PREFIX, 'share/vulkan/icd.d');
/** Holds Vulkan's loader alone, so that the library path need not take in all of the prefix. */
const LOADER = join(PREFIX, 'loader');

/** Points Vulkan's loader at lavapipe, unless the caller has chosen a driver. Without it, Dawn takes the machine's GPU. */
export function setup(): void {
  if (process.env.VK_ICD_FILENAMES !== undefined) return;
  if (!existsSync(DRIVERS)) {
    const packages = ['mesa-lavapipe>=25', 'libvulkan-loader'];
    const args = ['create', '-qy', '-p', PREFIX, '--override-channels', '-c', 'conda-forge', ...packages];
    spawnSync('micromamba', args, { stdio: ['ignore', 'inherit', 'inherit'] });
  }
  if (!existsSync(DRIVERS)) {
    console.warn('micromamba could not install lavapipe, so the tests that run WGSL need a GPU.');
    return;
  }
  if (mkdirSync(LOADER, { recursive: true }) !== undefined)
    symlinkSync('../lib/libvulkan.so.1', join(LOADER, 'libvulkan.so.1'));
  process.env.VK_ICD_FILENAMES = join(DRIVERS, readdirSync(DRIVERS)[0]);
  process.env.XDG_RUNTIME_DIR ??= PREFIX;
  process.env.LD_LIBRARY_PATH = [process.env.LD_LIBRARY_PATH, LOADER].filter(Boolean).join(':');
}
