/** Installs Mesa's software Vulkan driver, on which the tests run WGSL in Dawn. Debian's is too old for Dawn. */
import { existsSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fromCondaForge, TOOLS } from './install.ts';

const PREFIX = join(TOOLS, 'lavapipe');
const DRIVERS = join(PREFIX, 'share/vulkan/icd.d');
/** Holds Vulkan's loader alone, so that the library path need not take in all of the prefix. */
const LOADER = join(PREFIX, 'loader');

/** Points Vulkan's loader at lavapipe, unless the caller has chosen a driver. Without it, Dawn takes the machine's GPU. */
export function setup(): void {
  if (process.env.VK_ICD_FILENAMES !== undefined) return;
  if (!existsSync(DRIVERS)) fromCondaForge(['mesa-lavapipe>=25', 'libvulkan-loader'], PREFIX);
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
